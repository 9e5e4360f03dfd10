package dev.ladle.schema.coordinator;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Whether an instance's inputs are there. */
public sealed interface InputDatasetAvailability {
    /**
     * All inputs exist.
     *
     * @param found the instances of each {@code <data-in>} that uses latest or future; the others need no record
     */
    record Ready(Map<String, List<Instant>> found) implements InputDatasetAvailability {
        public Ready {
            found = Map.copyOf(found);
        }
    }

    /** At least one input is missing. */
    record Waiting(String reason) implements InputDatasetAvailability {}
}
