package dev.ladle.engine.schedule;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.AuditedChange;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunDescription;
import dev.ladle.engine.run.RunSupervisor;
import dev.ladle.engine.run.StoredJson;
import dev.ladle.engine.run.Submission;
import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.metastore.runs.RunStore;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.metastore.schedules.InstanceStore;
import dev.ladle.schema.coordinator.Coordinator;
import dev.ladle.schema.time.ProcessingZone;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Changes coordinators and bundles, whichever process drives them. One that has ended and gets new work is handed to
 * the servers.
 */
public final class ScheduleChanges {
    private final Metastore metastore;
    private final RunStore runs;
    private final RunSupervisor supervisor;
    private final CoordinatorDriver coordinators;

    /** A coordinator before and after an update. */
    public record Update(RunDescription before, RunDescription after) {}

    public ScheduleChanges(
            Metastore metastore, RunStore runs, RunSupervisor supervisor, CoordinatorDriver coordinators) {
        this.metastore = metastore;
        this.runs = runs;
        this.supervisor = supervisor;
        this.coordinators = coordinators;
    }

    /** Changes a coordinator, or all those of a bundle that were not killed. Either all are changed or none. */
    public Run amend(Run run, ScheduleEdit amendment, AuditedChange audit) {
        return store(run, audit, now -> {
            if (now.kind() != RunKind.BUNDLE) {
                amendCoordinator(requireCoordinator(now), amendment);
                return;
            }
            StoredBundle.of(now.id(), runs).coordinators(Set.of(), runs).stream()
                    .filter(member -> amendment.takeUp() || !stopped(member))
                    .forEach(member -> amendCoordinator(member, amendment));
        });
    }

    /**
     * Reads a coordinator's definition anew. Instances that have not started follow the new one.
     *
     * @param submission makes the new submission from the stored one
     * @param audit empty for a dry run, which changes nothing
     */
    public Update update(Run run, UnaryOperator<Submission> submission, Optional<AuditedChange> audit) {
        if (requireCoordinator(run).status().ended()) {
            throw new LadleException("coordinator " + run.id() + " has ended as " + run.status());
        }
        StoredCoordinator before = StoredCoordinator.of(run.id(), runs);
        StoredCoordinator after = coordinators
                .checked(coordinators.read(submission.apply(before.submission())))
                .knowing(before.secrets());
        requireSameTimes(before.with(MaterializationRange.WHOLE), after);
        audit.ifPresent(entry -> store(run, entry, now -> {
            MaterializationRange course = StoredCoordinator.of(now.id(), runs).course();
            runs.redefine(
                    now.id(),
                    StoredJson.write(after.with(course.with(course.amendments().withoutConcurrency()))));
        }));
        // Each hides the other's passwords too, since a changed value may have stopped being used as one.
        return new Update(before.describe(after.masker()), after.describe(before.masker()));
    }

    /** Marks a coordinator that did not succeed as dealt with, so that it no longer counts against its bundle. */
    public Run ignore(Run run, AuditedChange audit) {
        return store(run, audit, now -> {
            if (!requireCoordinator(now).status().ended() || now.status() == RunStatus.SUCCEEDED) {
                throw new LadleException("coordinator " + now.id() + " is " + now.status()
                        + ". Only one that has ended without success can be ignored");
            }
            runs.restate(now.id(), RunStatus.IGNORED, Optional.empty());
            ScheduleOutcome.renewBundleOf(now, runs);
        });
    }

    /** Reruns instances in the named coordinators of a bundle, or in all if none is named. The bundle need not have ended. */
    public Run rerunMembers(Run bundle, Set<String> names, Rerun rerun, AuditedChange audit) {
        if (bundle.kind() != RunKind.BUNDLE) {
            throw new LadleException("run " + bundle.id() + " is not a bundle");
        }
        List<Run> members = StoredBundle.of(bundle.id(), runs).coordinators(names, runs);
        List<Runnable> reruns = members.stream()
                .flatMap(member -> coordinators.reruns().prepareAnyRerun(member, rerun).stream())
                .toList();
        if (reruns.isEmpty()) {
            throw CoordinatorReruns.nothingToRerun(bundle, rerun);
        }
        return store(bundle, audit, now -> reruns.forEach(Runnable::run));
    }

    private Run store(Run run, AuditedChange audit, Consumer<Run> change) {
        return audit.with(() -> {
            change.accept(runs.get(run.id()));
            Run now = runs.get(run.id());
            if (now.kind() == RunKind.BUNDLE
                    && now.status().ended()
                    && !runs.liveChildren(now.id()).isEmpty()) {
                runs.reopenForServers(now.id());
            }
            supervisor.notice(now);
            return runs.get(run.id());
        });
    }

    private void amendCoordinator(Run run, ScheduleEdit amendment) {
        if (stopped(run) && !amendment.takeUp()) {
            throw new LadleException(
                    "coordinator " + run.id() + " is " + run.status() + ". To take it up again, add status=RUNNING");
        }
        StoredCoordinator before = StoredCoordinator.of(run.id(), runs);
        ProcessingZone zone = before.coordinator(Map.of()).processing();
        MaterializationRange course = before.course()
                .with(before.course().amendments().and(amendment, zone))
                .withHalted(before.course().halted() && !amendment.takeUp());
        Coordinator model = before.with(course).coordinator(Map.of());
        if (model.firstTime().isEmpty()) {
            throw new LadleException("with the end " + zone.format(model.end()) + ", coordinator " + run.id()
                    + " would have no nominal time. Kill it instead");
        }
        InstanceStore instances = new InstanceStore(metastore, run.id());
        instances.dropUnstartedFrom(
                course.amendments().pauseTime().filter(model.end()::isAfter).orElse(model.end()));
        Optional<Instant> last = instances.last().map(CoordinatorInstance::nominalTime);
        last.filter(time -> !time.isBefore(model.end())).ifPresent(time -> {
            throw new LadleException("coordinator " + run.id() + " has already run its instance for "
                    + zone.format(time) + ". The end must be later");
        });
        runs.redefine(run.id(), StoredJson.write(before.with(course)));
        boolean timesLeft = last.isEmpty() || model.timeAfter(last.get()).isPresent();
        if (run.status().ended() && !course.halted() && (timesLeft || stopped(run))) {
            runs.reopenForServers(run.id());
        }
    }

    /** The instances that exist were numbered under these. */
    private static void requireSameTimes(StoredCoordinator before, StoredCoordinator after) {
        Map<String, Function<Coordinator, Object>> fixed = Map.of(
                "name", Coordinator::name,
                "frequency", model -> model.schedule() + " from " + model.firstTime(),
                "start", Coordinator::start,
                "end", Coordinator::end,
                "timezone", Coordinator::zone);
        Coordinator old = before.coordinator(Map.of());
        Coordinator updated = after.coordinator(Map.of());
        List<String> changed = fixed.entrySet().stream()
                .filter(part ->
                        !part.getValue().apply(old).equals(part.getValue().apply(updated)))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        if (!changed.isEmpty() || !before.times().equals(after.times())) {
            throw new LadleException("an update cannot change a coordinator's "
                    + (changed.isEmpty() ? "time settings" : String.join(" or ", changed))
                    + ". Submit a new coordinator; only the end can be changed in place, as endtime");
        }
    }

    private static boolean stopped(Run run) {
        return run.status() == RunStatus.KILLED || run.status() == RunStatus.IGNORED;
    }

    static Run requireCoordinator(Run run) {
        if (run.kind() != RunKind.COORDINATOR) {
            throw new LadleException("run " + run.id() + " is not a coordinator");
        }
        return run;
    }
}
