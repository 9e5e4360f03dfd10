package dev.ladle.engine.workflow;

import dev.ladle.metastore.runs.AttemptOutcome;
import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.schema.workflow.WorkflowNode;
import java.util.Optional;

/** How a workflow run ends. */
record WorkflowOutcome(RunStatus status, Optional<String> error) {
    static WorkflowOutcome killed(String reason) {
        return new WorkflowOutcome(RunStatus.KILLED, Optional.of(reason));
    }

    /** The end that an attempt at this node brings about, if any. */
    static Optional<WorkflowOutcome> after(WorkflowNode node, NodeAttempt attempt) {
        Optional<String> message = attempt.failure().map(AttemptOutcome.Failure::message);
        if (attempt.status() == AttemptStatus.FAILED) {
            return Optional.of(new WorkflowOutcome(RunStatus.FAILED, message));
        }
        if (node instanceof WorkflowNode.Kill) {
            return Optional.of(new WorkflowOutcome(RunStatus.KILLED, message));
        }
        return node instanceof WorkflowNode.End
                ? Optional.of(new WorkflowOutcome(RunStatus.SUCCEEDED, Optional.empty()))
                : Optional.empty();
    }
}
