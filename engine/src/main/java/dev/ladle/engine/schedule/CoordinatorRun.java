package dev.ladle.engine.schedule;

import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunSupervisor;
import dev.ladle.engine.run.WakeUpSignal;
import dev.ladle.engine.workplace.Installation;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.metastore.runs.RunStore;
import dev.ladle.metastore.schedules.ConcurrentChangeException;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.metastore.schedules.InstanceStatus;
import dev.ladle.metastore.schedules.InstanceStore;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Drives one coordinator. Each round reads the open instances and takes the first step that changes anything; when
 * none does, it sleeps until a workflow ends, an operator rings or a time comes.
 */
final class CoordinatorRun {
    private final LoadedCoordinator coordinator;
    private final RunStore runs;
    private final RunSupervisor supervisor;
    private final WakeUpSignal wakeup;
    private final RunListener listener;
    private final Clock clock;
    private final InstanceStateWriter ledger;
    private final ChildRuns children;
    private final InstanceMaterializer creator;
    private final InstanceAdmission admission;
    private final InstanceLauncher launcher;
    private final DefinitionPrefetcher leadIn;
    private String lastNews = "";

    /** What the last round read, if that was just before an instance fell due and nothing has happened since. */
    private Optional<State> stillCurrent = Optional.empty();

    CoordinatorRun(
            String id,
            ChildRuns children,
            StartLimiter turnstile,
            Installation installation,
            RunStore runs,
            RunSupervisor supervisor,
            WakeUpSignal wakeup,
            RunListener listener) {
        int revision = runs.get(id).revision();
        this.coordinator = LoadedCoordinator.of(id, runs, installation);
        this.runs = runs;
        this.supervisor = supervisor;
        this.wakeup = wakeup;
        this.listener = listener;
        this.clock = installation.clock();
        this.ledger = new InstanceStateWriter(coordinator, revision, installation, runs, listener);
        this.children = children;
        this.creator = new InstanceMaterializer(coordinator, ledger);
        this.admission = new InstanceAdmission(coordinator, ledger);
        this.launcher = new InstanceLauncher(
                coordinator, ledger, supervisor.driver(RunKind.WORKFLOW), runs, children, turnstile);
        this.leadIn = new DefinitionPrefetcher(coordinator, supervisor.driver(RunKind.WORKFLOW), ledger);
    }

    private record State(Run run, OpenInstances open) {}

    /** Returns false if an operator has changed what it had read. The workflows go on, for a new one to take over. */
    boolean drive() {
        try {
            driveUntilEndOrClose();
            return true;
        } catch (ConcurrentChangeException changed) {
            return false;
        }
    }

    private void driveUntilEndOrClose() {
        boolean ended = false;
        while (!ended && !wakeup.closing()) {
            ended = round();
        }
        if (!ended) {
            children.stop();
            launcher.settle(read().open().running(), clock.instant(), unended -> {});
        }
    }

    /** Returns whether the coordinator has ended. */
    private boolean round() {
        if (children.reap()) {
            admission.lookAgain();
        }
        State state = stillCurrent.orElseGet(this::read);
        stillCurrent = Optional.empty();
        OpenInstances open = state.open();
        NextWakeUp alarm = new NextWakeUp(clock.instant());
        boolean killed = state.run().killRequested();
        if (killed) {
            runs.liveChildren(coordinator.id()).stream()
                    .filter(workflow -> !workflow.killRequested())
                    .forEach(workflow -> supervisor.requestKill(workflow.id()));
        }
        if (launcher.settle(open.running(), alarm.now(), children::follow)) {
            return false;
        }
        if (killed ? open.running().isEmpty() : open.all().isEmpty() && creator.done()) {
            return end(killed);
        }
        boolean proceeds = !killed && state.run().status() == RunStatus.RUNNING;
        if (proceeds && advance(open, alarm)) {
            return false;
        }
        open.all().forEach(instance -> ledger.checkSla(instance).ifPresent(alarm::ringAt));
        boolean dueSoon = proceeds
                && creator.upcoming()
                        .filter(instance -> leadIn.prepare(instance, alarm))
                        .isPresent();
        tellOfIdleness(state);
        if (wakeup.await(Duration.between(clock.instant(), alarm.time())) && dueSoon) {
            stillCurrent = Optional.of(state);
        }
        return false;
    }

    private boolean advance(OpenInstances open, NextWakeUp alarm) {
        return new OutputCleanup(coordinator, ledger).run(open.waiting(), alarm.now())
                || admission.review(open, alarm)
                || create(open, alarm)
                || launcher.launchNext(open, alarm.now());
    }

    /** An instance that has nothing to wait for is stored and started in one transaction. */
    private boolean create(OpenInstances open, NextWakeUp alarm) {
        List<CoordinatorInstance> created = creator.create(open, alarm);
        if (created.size() == 1 && open.waiting().isEmpty() && open.ready().isEmpty() && launcher.hasRoom(open)) {
            CoordinatorInstance only = created.get(0);
            CoordinatorInstance looked =
                    only.status() == InstanceStatus.WAITING ? admission.look(only, alarm.now()) : only;
            if (looked.status() == InstanceStatus.READY && launcher.launchNew(looked)) {
                return true;
            }
        }
        return ledger.store(List.of(), created);
    }

    private State read() {
        return ledger.owned(run -> new State(
                run, OpenInstances.in(ledger.instances(), coordinator.model().controls())));
    }

    /** Returns false if a rerun has just added work. */
    private boolean end(boolean killed) {
        InstanceStore instances = ledger.instances();
        return ledger.owned(run -> {
            if (killed) {
                instances.killUnstarted(clock.instant());
            }
            Map<InstanceStatus, Integer> counts = instances.counts();
            if (!counts.keySet().stream().allMatch(InstanceStatus::ended)) {
                return false;
            }
            ScheduleOutcome ending = killed
                    ? ScheduleOutcome.KILLED
                    : creator.timesLeft() ? ScheduleOutcome.HALTED : ScheduleOutcome.ofInstances(counts);
            runs.end(run.id(), ending.status(), ending.error());
            return true;
        });
    }

    private void tellOfIdleness(State state) {
        String news = "";
        if (state.run().status() == RunStatus.SUSPENDED) {
            news = "suspended";
        } else if (state.open().all().isEmpty()) {
            news = creator.nextDue()
                    .map(due -> "the next instance is due at " + coordinator.format(due))
                    .orElse("");
        }
        if (!news.isEmpty() && !news.equals(lastNews)) {
            listener.logged(coordinator.id(), "", news);
        }
        lastNews = news;
    }
}
