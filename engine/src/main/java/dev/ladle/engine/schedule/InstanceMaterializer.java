package dev.ladle.engine.schedule;

import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.metastore.schedules.InstanceStatus;
import dev.ladle.schema.coordinator.CoordinatorControls;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Creates the instances whose time has come, in order, as far as the throttle allows. */
final class InstanceMaterializer {
    private static final int BATCH = 500;

    private final LoadedCoordinator coordinator;

    private int lastNumber;
    private Optional<Instant> next;

    /** The next time always follows from the last instance stored, so a crash can neither lose nor repeat one. */
    InstanceMaterializer(LoadedCoordinator coordinator, InstanceStateWriter ledger) {
        this.coordinator = coordinator;

        Optional<CoordinatorInstance> last = ledger.instances().last();
        this.lastNumber = last.map(CoordinatorInstance::number).orElse(0);
        this.next = coordinator.timeAfter(last);
    }

    /** Whether the schedule has times that have no instance. */
    boolean timesLeft() {
        return next.isPresent();
    }

    /** When the next instance is to be created, if one is. */
    Optional<Instant> nextDue() {
        MaterializationRange course = coordinator.stored().course();
        return next.filter(time -> !course.halted() && !course.amendments().paused(time))
                .map(course::due);
    }

    /** The next instance, as it is if it is created on time. */
    Optional<CoordinatorInstance> upcoming() {
        return nextDue().map(due -> CoordinatorInstance.first(lastNumber + 1, next.orElseThrow(), due));
    }

    boolean done() {
        return next.isEmpty() || coordinator.stored().course().halted();
    }

    /** The new instances, which the caller must store. */
    List<CoordinatorInstance> create(OpenInstances open, NextWakeUp alarm) {
        CoordinatorControls controls = coordinator.model().controls();
        boolean hasInputs = !coordinator.model().inputs().isEmpty();
        // Last in, first out needs every due instance. For the other orders a short queue is as good as a long one.
        int queue = controls.execution() == CoordinatorControls.Execution.LIFO
                ? BATCH
                : OpenInstances.BACKLOG - open.ready().size();
        int room =
                Math.min(queue, hasInputs ? controls.throttle() - open.waiting().size() : BATCH);
        List<CoordinatorInstance> created = new ArrayList<>();
        while (room > 0
                && created.size() < BATCH
                && nextDue().filter(alarm::reached).isPresent()) {
            CoordinatorInstance instance = CoordinatorInstance.first(++lastNumber, next.orElseThrow(), alarm.now());
            if (coordinator.skipTime(instance).filter(alarm::reached).isPresent()) {
                created.add(instance.endedAs(InstanceStatus.SKIPPED, alarm.now(), Optional.empty()));
            } else {
                created.add(hasInputs ? instance : instance.ready());
                room--;
            }
            next = coordinator.timeAfter(Optional.of(instance));
        }
        return created;
    }
}
