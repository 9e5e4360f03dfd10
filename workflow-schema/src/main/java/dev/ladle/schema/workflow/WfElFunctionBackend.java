package dev.ladle.schema.workflow;

import java.util.Map;
import java.util.Optional;

/** The state of a run that the {@code wf:} functions and {@code hadoop:counters} read. */
public interface WfElFunctionBackend {
    String id();

    /** The workflow's name, with its expressions resolved. */
    String name();

    String applicationPath();

    /** 0 at first, and one more with each rerun. */
    int run();

    Optional<String> lastErrorNode();

    /** Empty for a node that has not ended. */
    Optional<NodeFacts> node(String name);

    /**
     * How a node ended. A text that it does not have is empty.
     *
     * @param counters by group, then by name
     */
    record NodeFacts(
            String transition,
            String errorCode,
            String errorMessage,
            Map<String, String> data,
            Map<String, Map<String, Long>> counters,
            String externalId,
            String externalStatus,
            String trackerUri) {
        public NodeFacts {
            data = Map.copyOf(data);
            counters = Map.copyOf(counters);
        }

        @Override
        public String toString() {
            return "transition to " + transition;
        }
    }
}
