package dev.ladle.transfer.mirror;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.DaemonThreadFactory;
import dev.ladle.transfer.changelog.LoggedTable.Coverage;
import dev.ladle.transfer.mirror.TableOutcome.Mode;
import dev.ladle.transfer.mirror.spool.ChangeSpool;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.work.ParallelWork;
import dev.ladle.transfer.work.UserErrors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Brings some tables up to one snapshot. Tables that were altered under it are left for another round. */
final class MirrorRound {
    /** A shorter log holds too little for a warm-up to pay, and until then the code that reads it is being compiled. */
    private static final long WARM_UP_DELAY_MILLIS = 1000;

    private final TransferEnvironment environment;
    private final MirrorSpec spec;
    private final MirrorDestinations destinations;
    private final AlignedSnapshot snapshot;
    private final MirrorRunState state;

    MirrorRound(
            TransferEnvironment environment,
            MirrorSpec spec,
            MirrorDestinations destinations,
            AlignedSnapshot snapshot,
            MirrorRunState state) {
        this.environment = environment;
        this.spec = spec;
        this.destinations = destinations;
        this.snapshot = snapshot;
        this.state = state;
    }

    void run(MirrorProgress progress) throws IOException {
        List<CommitGroup> groups = plan(new CommitGroupPlanner(environment, spec, progress, snapshot));
        Map<Integer, String> after = new HashMap<>();
        groups.stream()
                .flatMap(group -> group.plans().stream())
                .filter(plan -> plan.logged().coverage() != Coverage.NONE)
                .forEach(plan -> after.put(
                        plan.index(), plan.start().orElse(snapshot.range().snapshotPosition())));
        try (ChangeSpool spool = readLog(after, groups)) {
            inParallel(
                    groups,
                    group -> write(group, new CommitGroupWriter(group, snapshot, spool, state.forcedReloads())));
        }
    }

    /** The server decodes its log on one core, and this process mostly waits for it. */
    private ChangeSpool readLog(Map<Integer, String> after, List<CommitGroup> groups) throws IOException {
        ScheduledExecutorService background = DaemonThreadFactory.named("ladle-warm-up");
        Optional<Future<?>> warmUp = groups.stream()
                .filter(group -> group.plans().get(0).start().isPresent())
                .findFirst()
                .map(group -> background.schedule(
                        () -> {
                            group.destination().warmUp();
                            return true;
                        },
                        WARM_UP_DELAY_MILLIS,
                        TimeUnit.MILLISECONDS));
        try {
            return snapshot.spool(after);
        } finally {
            warmUp.ifPresent(work -> work.cancel(false));
            background.shutdown();
        }
    }

    private List<CommitGroup> plan(CommitGroupPlanner planner) {
        Map<String, List<String>> keys = new LinkedHashMap<>();
        snapshot.tables().forEach((index, logged) -> {
            MirroredTable table = spec.tables().get(index);
            keys.put(table.name(), table.appends() ? List.of() : logged.key());
        });
        List<Integer> all = List.copyOf(snapshot.tables().keySet());
        Queue<CommitGroup> groups = new ConcurrentLinkedQueue<>();
        attempt(all, () -> {
            Optional<Destination> shared = all.isEmpty() ? Optional.empty() : destinations.ofAll(keys);
            if (shared.isPresent()) {
                return groups.add(planner.plan(spec.sharedCursor(), shared.get(), true, all));
            }
            inParallel(
                    all,
                    index -> attempt(List.of(index), () -> {
                        String name = spec.tables().get(index).name();
                        Destination own = destinations.of(name, Objects.requireNonNull(keys.get(name)));
                        return groups.add(planner.plan(spec.cursorOf(name), own, false, List.of(index)));
                    }));
            return true;
        });
        return groups.stream()
                .sorted(Comparator.comparing(group -> group.plans().get(0).index()))
                .toList();
    }

    private void write(CommitGroup group, CommitGroupWriter writer) {
        for (TablePlan plan : group.plans()) {
            writer.reloadReason(plan).ifPresent(reason -> {
                environment.context().info("Copying " + plan.name() + ", since " + reason);
                state.reloads(plan.index(), reason);
            });
        }
        attempt(group.plans().stream().map(TablePlan::index).toList(), () -> {
            if (writer.hasWork()) {
                state.committed(group.destination().supervise(() -> writer.commit(environment)));
            }
            for (TablePlan plan : group.plans()) {
                Optional<String> reload = writer.reloadReason(plan);
                state.arrived(
                        plan.index(),
                        new TableOutcome(
                                plan.name(),
                                reload.isPresent() ? Mode.RELOAD : Mode.LOG,
                                reload.orElse(plan.logged().reason()),
                                writer.rows(plan),
                                Optional.of(snapshot.taken()),
                                Optional.empty()),
                        writer.position(plan));
            }
            return true;
        });
    }

    /** A failure is the outcome of these tables, and holds up no others. */
    private void attempt(List<Integer> tables, UserErrors.FileWork<?> work) {
        try {
            UserErrors.explained(work);
        } catch (LadleException e) {
            environment.context().cancellation().throwIfRequested();
            state.failed(tables, e);
        }
    }

    private <T> void inParallel(List<T> items, Consumer<T> work) throws IOException {
        List<UserErrors.FileWork<T>> pieces = new ArrayList<>();
        for (T item : items) {
            pieces.add(() -> {
                environment.context().cancellation().throwIfRequested();
                work.accept(item);
                return item;
            });
        }
        ParallelWork.run(pieces, snapshot.snapshot().readers(), "ladle-mirror");
    }
}
