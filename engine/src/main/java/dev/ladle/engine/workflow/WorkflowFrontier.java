package dev.ladle.engine.workflow;

import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.schema.workflow.Workflow;
import dev.ladle.schema.workflow.WorkflowNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The nodes at which a run stands: those that it has come to, and that have not yet led anywhere.
 *
 * <p>They are found by walking from the start along the transitions that the history records. So no position is stored
 * that a crash or a rerun could leave stale, and the order in which parallel paths ended does not matter.
 */
final class WorkflowFrontier {
    private final Workflow workflow;
    private final AttemptHistory history;
    private final Set<WorkflowNode> nodes = new LinkedHashSet<>();

    /** Error transitions may bring several paths to one fork, which is walked only once. */
    private final Map<String, Optional<WorkflowNode>> joins = new HashMap<>();

    private WorkflowFrontier(Workflow workflow, AttemptHistory history) {
        this.workflow = workflow;
        this.history = history;
    }

    static List<WorkflowNode> of(Workflow workflow, AttemptHistory history) {
        WorkflowFrontier frontier = new WorkflowFrontier(workflow, history);
        Optional<WorkflowNode> next = frontier.walk(workflow.start(), false);
        while (next.isPresent()) {
            // Without the fork checks, a join may have no fork. It then waits for nothing.
            next = frontier.walk(next.get(), true);
        }
        return List.copyOf(frontier.nodes);
    }

    /** Follows one path. Returns the join that it arrives at, or nothing if it stands still before one. */
    private Optional<WorkflowNode> walk(WorkflowNode first, boolean firstIsJoined) {
        WorkflowNode node = first;
        boolean joined = firstIsJoined;
        while (joined || !(node instanceof WorkflowNode.Join)) {
            Optional<NodeAttempt> attempt = history.current(node.name());
            Optional<WorkflowNode> next;
            if (node instanceof WorkflowNode.Fork fork && attempt.isPresent()) {
                next = joinOf(fork);
                joined = true;
            } else {
                next = attempt.flatMap(this::transition).map(workflow::node);
                joined = false;
                if (next.isEmpty()) {
                    nodes.add(node);
                }
            }
            if (next.isEmpty()) {
                return next;
            }
            node = next.get();
        }
        return Optional.of(node);
    }

    /** An action's transition is read from the definition, which may have been mended before a rerun. */
    private Optional<String> transition(NodeAttempt attempt) {
        return workflow.node(attempt.node()) instanceof WorkflowNode.Action action
                ? attempt.transition().map(taken -> attempt.status() == AttemptStatus.OK ? action.ok() : action.error())
                : attempt.transition();
    }

    private Optional<WorkflowNode> joinOf(WorkflowNode.Fork fork) {
        Optional<WorkflowNode> join = joins.get(fork.name());
        if (join == null) {
            List<Optional<WorkflowNode>> arrivals = new ArrayList<>();
            for (String path : fork.paths()) {
                arrivals.add(walk(workflow.node(path), false));
            }
            join = arrivals.stream().allMatch(Optional::isPresent)
                    ? arrivals.get(arrivals.size() - 1)
                    : Optional.empty();
            joins.put(fork.name(), join);
        }
        return join;
    }
}
