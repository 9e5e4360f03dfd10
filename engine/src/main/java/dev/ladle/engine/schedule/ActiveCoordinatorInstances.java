package dev.ladle.engine.schedule;

import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.metastore.schedules.CoordinatorInstanceStatus;
import dev.ladle.metastore.schedules.CoordinatorInstanceStore;
import dev.ladle.schema.coordinator.CoordinatorControls;
import java.util.List;
import java.util.stream.Stream;

/**
 * The instances of a coordinator that have not ended.
 *
 * @param ready in the order of their turns, and at most {@link #BACKLOG} of them
 */
record ActiveCoordinatorInstances(
        List<CoordinatorInstance> waiting, List<CoordinatorInstance> ready, List<CoordinatorInstance> running) {
    static final int BACKLOG = 100;

    static ActiveCoordinatorInstances in(CoordinatorInstanceStore store, CoordinatorControls controls) {
        return new ActiveCoordinatorInstances(
                store.oldest(CoordinatorInstanceStatus.WAITING, Integer.MAX_VALUE),
                controls.execution() == CoordinatorControls.Execution.LIFO
                        ? store.newest(CoordinatorInstanceStatus.READY, BACKLOG)
                        : store.oldest(CoordinatorInstanceStatus.READY, BACKLOG),
                store.oldest(CoordinatorInstanceStatus.RUNNING, Integer.MAX_VALUE));
    }

    List<CoordinatorInstance> all() {
        return Stream.of(waiting, ready, running).flatMap(List::stream).toList();
    }
}
