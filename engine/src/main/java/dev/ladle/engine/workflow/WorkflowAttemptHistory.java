package dev.ladle.engine.workflow;

import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.schema.workflow.WorkflowNode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** All attempts of a workflow run. Nothing else is needed to tell where the run stands. Immutable. */
final class WorkflowAttemptHistory {
    static final WorkflowAttemptHistory EMPTY = new WorkflowAttemptHistory(List.of());

    private final List<NodeAttempt> attempts;
    private final Map<String, NodeAttempt> latest = new HashMap<>();

    WorkflowAttemptHistory(List<NodeAttempt> attempts) {
        this.attempts = List.copyOf(attempts);
        attempts.forEach(attempt -> latest.put(attempt.node(), attempt));
    }

    List<NodeAttempt> attempts() {
        return attempts;
    }

    /** The node's latest attempt, unless a rerun has superseded it. */
    Optional<NodeAttempt> current(String node) {
        return Optional.ofNullable(latest.get(node)).filter(attempt -> !attempt.superseded());
    }

    boolean succeeded(String node) {
        return current(node)
                .filter(attempt -> attempt.status() == AttemptStatus.OK)
                .isPresent();
    }

    Stream<NodeAttempt> at(String node) {
        return attempts.stream().filter(attempt -> attempt.node().equals(node));
    }

    Optional<NodeAttempt> lastError() {
        return latest.values().stream()
                .filter(attempt -> !attempt.superseded() && attempt.status() == AttemptStatus.ERROR)
                .max(Comparator.comparing((NodeAttempt attempt) ->
                                attempt.outcome().orElseThrow().ended())
                        .thenComparing(NodeAttempt::position));
    }

    /** The next attempt at a node, which is not yet part of this history. */
    NodeAttempt next(WorkflowNode node, Instant now) {
        int number = at(node.name()).mapToInt(NodeAttempt::number).max().orElse(0) + 1;
        int retries = current(node.name())
                .map(last -> last.retries() + (last.status() == AttemptStatus.USER_RETRY ? 1 : 0))
                .orElse(0);
        String type = WorkflowReportSteps.typeOf(node);
        return new NodeAttempt(
                attempts.size(), node.name(), type, number, retries, false, now, Optional.empty(), Optional.empty());
    }

    /** This history with a new attempt, or with the new state of one in it. */
    WorkflowAttemptHistory with(NodeAttempt attempt) {
        List<NodeAttempt> changed = new ArrayList<>(attempts);
        if (attempt.position() == changed.size()) {
            changed.add(attempt);
        } else {
            changed.set(attempt.position(), attempt);
        }
        return new WorkflowAttemptHistory(changed);
    }

    List<NodeAttempt> changesSince(WorkflowAttemptHistory earlier) {
        return attempts.stream()
                .filter(attempt -> attempt.position() >= earlier.attempts.size()
                        || !attempt.equals(earlier.attempts.get(attempt.position())))
                .toList();
    }
}
