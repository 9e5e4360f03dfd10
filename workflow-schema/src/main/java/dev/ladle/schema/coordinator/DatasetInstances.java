package dev.ladle.schema.coordinator;

import java.time.Instant;
import java.util.List;

/** The instances of a dataset that one instance expression, or a start and an end, stand for. */
sealed interface DatasetInstances {
    /** Known from the nominal time alone. */
    record Fixed(List<Instant> instances) implements DatasetInstances {}

    /** Counted among the instances that exist, back from the time of creation: 0 is the newest, -1 the one before. */
    record Latest(int oldest, int newest) implements DatasetInstances {}

    /** Counted among the instances that exist, forward from the nominal time, looking at most {@code limit} ahead. */
    record Future(int first, int last, int limit) implements DatasetInstances {}
}
