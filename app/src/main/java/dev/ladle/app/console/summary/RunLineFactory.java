package dev.ladle.app.console.summary;

import dev.ladle.engine.RunInspector;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStatus;
import java.util.List;

/** Makes the lines of lists. */
public final class RunLineFactory {

    private final RunInspector inspector;
    private final LiveRowCounts rows;

    public RunLineFactory(RunInspector inspector, LiveRowCounts rows) {
        this.inspector = inspector;
        this.rows = rows;
    }

    public RunLine of(Run run) {
        if (run.kind() != RunKind.WORKFLOW || run.status() == RunStatus.SUCCEEDED) {
            return new RunLine(run, List.of(), List.of());
        }
        List<NodeAttempt> attempts = inspector.attempts(run.id());
        if (run.status().ended()) {
            return new RunLine(run, NodeAttempts.failures(attempts), List.of());
        }
        return new RunLine(
                run,
                List.of(),
                NodeAttempts.unfinished(attempts).stream()
                        .map(attempt -> new RunLine.Work(attempt, rows.of(run.id(), attempt.node())))
                        .toList());
    }
}
