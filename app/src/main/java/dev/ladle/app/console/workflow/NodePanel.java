package dev.ladle.app.console.workflow;

import dev.ladle.app.console.logs.LogExcerpt;
import dev.ladle.schema.workflow.WorkflowNode;
import java.util.List;
import java.util.Optional;

/**
 * The chosen node.
 *
 * @param node absent if a rerun's definition no longer has it
 * @param attempts all at this node, oldest first
 * @param shown the attempt whose error and log are shown
 */
public record NodePanel(
        String name,
        Optional<WorkflowNode> node,
        List<AttemptView> attempts,
        Optional<AttemptView> shown,
        Optional<LogExcerpt> log) {

    public String kind() {
        return node.map(GraphNode::kind).orElse("removed");
    }

    public Optional<WorkflowNode.Action> action() {
        return node.filter(WorkflowNode.Action.class::isInstance).map(WorkflowNode.Action.class::cast);
    }
}
