package dev.ladle.app.console.summary;

import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.Run;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A run as one line of a list.
 *
 * @param failures the nodes whose failure stands, if the run did not succeed
 */
public record RunLine(Run run, List<NodeAttempt> failures, List<Work> working) {

    /** An action that has not ended. */
    public record Work(NodeAttempt attempt, OptionalLong rows) {}

    /** Why the run did not succeed: its first failed node's own words, since a kill node's are often a fixed text. */
    public Optional<String> why() {
        return failures.stream()
                .findFirst()
                .map(attempt -> attempt.node() + ": " + NodeAttempts.error(attempt))
                .or(run::error);
    }
}
