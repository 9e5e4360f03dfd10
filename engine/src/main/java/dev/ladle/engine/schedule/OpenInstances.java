package dev.ladle.engine.schedule;

import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.metastore.schedules.InstanceStatus;
import dev.ladle.metastore.schedules.InstanceStore;
import dev.ladle.schema.coordinator.CoordinatorControls;
import java.util.List;
import java.util.stream.Stream;

/**
 * The instances of a coordinator that have not ended.
 *
 * @param ready in the order of their turns, and at most {@link #BACKLOG} of them
 */
record OpenInstances(
        List<CoordinatorInstance> waiting, List<CoordinatorInstance> ready, List<CoordinatorInstance> running) {
    static final int BACKLOG = 100;

    static OpenInstances in(InstanceStore store, CoordinatorControls controls) {
        return new OpenInstances(
                store.oldest(InstanceStatus.WAITING, Integer.MAX_VALUE),
                controls.execution() == CoordinatorControls.Execution.LIFO
                        ? store.newest(InstanceStatus.READY, BACKLOG)
                        : store.oldest(InstanceStatus.READY, BACKLOG),
                store.oldest(InstanceStatus.RUNNING, Integer.MAX_VALUE));
    }

    List<CoordinatorInstance> all() {
        return Stream.of(waiting, ready, running).flatMap(List::stream).toList();
    }
}
