package dev.ladle.engine.schedule;

import dev.ladle.engine.error.FailureMessages;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.Step;
import dev.ladle.engine.workplace.SharedInstallationServices;
import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStore;
import dev.ladle.metastore.schedules.ConcurrentChangeException;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.metastore.schedules.CoordinatorInstanceStatus;
import dev.ladle.metastore.schedules.CoordinatorInstanceStore;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Stores the state changes of a coordinator's instances, tells the listener of them and checks their SLAs. */
final class CoordinatorInstanceUpdater {

    private final LoadedCoordinator coordinator;
    private final int revision;
    private final Metastore metastore;
    private final RunStore runs;
    private final CoordinatorInstanceStore instances;
    private final RunListener listener;
    private final InstanceEvents events;

    /** An attempt before and after a change. */
    record Change(CoordinatorInstance before, CoordinatorInstance after) {}

    /** Loads the coordinator. Its revision is read first, so that no later change goes unnoticed. */
    CoordinatorInstanceUpdater(
            String id, SharedInstallationServices installation, RunStore runs, RunListener listener) {
        Run run = runs.get(id);
        this.revision = run.revision();
        this.coordinator = LoadedCoordinator.of(id, runs, installation);
        this.metastore = installation.metastore();
        this.runs = runs;
        this.events = new InstanceEvents(run, coordinator, installation);
        this.instances = events.instances();
        this.listener = listener;
        installation.alerts().resume(coordinator.stored().submission().scope());
    }

    LoadedCoordinator coordinator() {
        return coordinator;
    }

    CoordinatorInstanceStore instances() {
        return instances;
    }

    /**
     * Does work in one transaction, provided that this process still owns the coordinator, and it is as it was loaded.
     */
    <T> T owned(Function<Run, T> work) {
        return metastore.transaction(session -> work.apply(unchanged()));
    }

    /** As {@link #owned}, and then rolls back all that the work has stored. */
    void tryOut(Runnable work) {
        metastore.update(session -> {
            unchanged();
            session.execute("SAVEPOINT trial");
            work.run();
            session.execute("ROLLBACK TO SAVEPOINT trial");
        });
    }

    /** Stores changes and new attempts together, and returns whether there were any. */
    boolean store(List<Change> changes, List<CoordinatorInstance> added) {
        if (changes.isEmpty() && added.isEmpty()) {
            return false;
        }
        metastore.update(session -> {
            unchanged();
            changes.forEach(change -> instances.change(change.before(), change.after()));
            added.forEach(instances::add);
        });
        changes.forEach(change -> tell(change.after()));
        long skipped = added.stream()
                .filter(instance -> instance.status() == CoordinatorInstanceStatus.SKIPPED)
                .count();
        if (skipped > 0) {
            listener.logged(coordinator.id(), "", "skipped " + skipped + " whose time has passed");
        }
        return true;
    }

    void tell(CoordinatorInstance instance) {
        Step step = CoordinatorReportSteps.of(instance);
        if (instance.status().ended()) {
            listener.stepEnded(coordinator.id(), step);
            events.log(listener);
        } else if (instance.status() == CoordinatorInstanceStatus.RUNNING) {
            listener.stepStarted(coordinator.id(), step);
            log(
                    instance,
                    "nominal time " + coordinator.format(instance.nominalTime())
                            + (coordinator.keepsEarlierDefinition(instance)
                                    ? ", with the definition from before the frequency changed"
                                    : ""));
        } else {
            instance.message().ifPresent(reason -> log(instance, "waits: " + reason));
        }
    }

    void log(CoordinatorInstance instance, String line) {
        listener.logged(coordinator.id(), CoordinatorReportSteps.name(instance), coordinator.mask(line));
    }

    /** Records what an instance has missed by now, and returns when to look again. */
    Optional<Instant> checkSla(CoordinatorInstance instance) {
        Optional<Instant> next = events.checkSla(instance);
        events.log(listener);
        return next;
    }

    /** The instance, failed with an error that the user can fix. */
    CoordinatorInstance failed(CoordinatorInstance instance, Exception fault, Instant now) {
        return instance.endedAs(
                CoordinatorInstanceStatus.FAILED, now, Optional.of(coordinator.mask(FailureMessages.message(fault))));
    }

    private Run unchanged() {
        Run run = runs.owned(coordinator.id());
        if (run.revision() != revision) {
            throw new ConcurrentChangeException("coordinator " + run.id());
        }
        return run;
    }
}
