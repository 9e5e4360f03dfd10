package dev.ladle.engine.schedule;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.RunDriver;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.schema.xml.DefinitionException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Uses the seconds before an instance is due to read and check its workflow, so that little is left for the moment
 * when many fall due together. The start reads the file again, and so never runs one that is out of date.
 */
final class DefinitionPrefetcher {
    private static final Duration SHORTEST = Duration.ofSeconds(5);

    /** Coordinators that are due together spread their work over this time. */
    private static final Duration SPREAD = Duration.ofSeconds(10);

    private final LoadedCoordinator coordinator;
    private final RunDriver workflows;
    private final InstanceStateWriter ledger;
    private final Duration length;
    private int lastPrepared;

    DefinitionPrefetcher(LoadedCoordinator coordinator, RunDriver workflows, InstanceStateWriter ledger) {
        this.coordinator = coordinator;
        this.workflows = workflows;
        this.ledger = ledger;
        this.length = SHORTEST.plusMillis(Math.floorMod(coordinator.id().hashCode(), SPREAD.toMillis()));
    }

    /** Returns whether the lead-in of an instance, which is to be created at its actual time, is under way. */
    boolean prepare(CoordinatorInstance upcoming, NextWakeUp alarm) {
        Instant due = upcoming.actualTime();
        if (!alarm.reached(due.minus(length)) || alarm.reached(due)) {
            return false;
        }
        if (upcoming.number() != lastPrepared) {
            boolean first = lastPrepared == 0;
            lastPrepared = upcoming.number();
            try {
                Supplier<Run> create = workflows.prepare(
                        coordinator.assumedWorkflow(upcoming), Optional.of(coordinator.parentFor(upcoming)));
                if (first) {
                    // After a restart, the metastore's code and this coordinator's part of its indexes are still to be
                    // loaded.
                    ledger.tryOut(() ->
                            ledger.instances().add(upcoming.running(create.get().id(), due)));
                }
            } catch (DefinitionException | LadleException e) {
                // If the fault is still there at the start, it fails the instance.
            }
        }
        return true;
    }
}
