package dev.ladle.app.console;

import dev.ladle.engine.RunInspector;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStatus;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A run as one line of a list.
 *
 * @param failures the nodes whose latest attempt failed, if the run did not succeed
 */
public record RunListRow(Run run, List<NodeAttempt> failures, List<Work> working) {

    /** An action that has not ended. */
    public record Work(NodeAttempt attempt, OptionalLong rows) {}

    /** Why the run did not succeed: the error of its first failed node, since a kill node's message is often a fixed text. */
    public Optional<String> why() {
        return failures.stream()
                .findFirst()
                .map(attempt -> attempt.node() + ": " + NodeAttemptFilters.error(attempt))
                .or(run::error);
    }

    /** Reads the lines of runs. */
    record Factory(RunInspector inspector, LiveRowCounts rows) {

        RunListRow of(Run run) {
            if (run.kind() != RunKind.WORKFLOW || run.status() == RunStatus.SUCCEEDED) {
                return new RunListRow(run, List.of(), List.of());
            }
            List<NodeAttempt> attempts = inspector.attempts(run.id());
            if (run.status().ended()) {
                return new RunListRow(run, NodeAttemptFilters.failures(attempts), List.of());
            }
            return new RunListRow(
                    run,
                    List.of(),
                    NodeAttemptFilters.unfinished(attempts).stream()
                            .map(attempt -> new RunListRow.Work(attempt, rows.of(run.id(), attempt.node())))
                            .toList());
        }
    }

    /** The rows that a running attempt has moved so far, where that is known. */
    interface LiveRowCounts {
        OptionalLong of(String runId, String node);
    }
}
