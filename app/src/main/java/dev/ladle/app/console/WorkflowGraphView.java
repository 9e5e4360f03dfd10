package dev.ladle.app.console;

import dev.ladle.app.console.WorkflowPage.AttemptView;
import dev.ladle.app.console.graph.GraphLayout;
import dev.ladle.app.console.graph.PositionedGraph;
import dev.ladle.app.console.graph.PositionedGraph.GraphEdge;
import dev.ladle.app.console.graph.PositionedGraph.NodeShape;
import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.schema.workflow.Workflow;
import dev.ladle.schema.workflow.WorkflowGraphValidator;
import dev.ladle.schema.workflow.WorkflowNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A workflow's graph with the state of each node in a run. Every action has an error transition, and most lead to the same node; drawn
 * all at once they hide the rest. So one that was not taken is drawn only if it is the only way to its target.
 *
 * @param hiddenErrors how many are left out
 */
public record WorkflowGraphView(PositionedGraph drawing, Map<String, GraphNode> nodes, int hiddenErrors) {

    /** A larger drawing is too large to find anything in, and the timeline serves better. */
    public static final int MOST_NODES = 400;

    private static final int WIDEST_TO_SHRINK = 1050;

    static Optional<WorkflowGraphView> of(Workflow workflow, Map<String, AttemptView> current, boolean allErrors) {
        List<WorkflowNode> reachable = WorkflowGraphValidator.reachable(workflow).stream()
                .sorted(Comparator.comparing(node -> !(node instanceof WorkflowNode.Start)))
                .toList();
        if (reachable.size() > MOST_NODES) {
            return Optional.empty();
        }
        Map<String, Long> waysIn = reachable.stream()
                .flatMap(node -> node.targets().stream().distinct())
                .collect(Collectors.groupingBy(target -> target, Collectors.counting()));
        List<GraphEdge> arrows = reachable.stream()
                .flatMap(node -> node.targets().stream()
                        .distinct()
                        .map(target -> arrow(
                                node,
                                target,
                                Optional.ofNullable(current.get(node.name())).map(AttemptView::attempt),
                                allErrors || waysIn.getOrDefault(target, 0L) == 1)))
                .toList();
        Map<String, Integer> hidden = new HashMap<>();
        arrows.stream().filter(arrow -> !arrow.drawn()).forEach(arrow -> hidden.merge(arrow.to(), 1, Integer::sum));

        Map<String, GraphNode> nodes = new LinkedHashMap<>();
        for (WorkflowNode node : reachable) {
            nodes.put(
                    node.name(),
                    GraphNode.of(
                            node, Optional.ofNullable(current.get(node.name())), hidden.getOrDefault(node.name(), 0)));
        }
        return Optional.of(new WorkflowGraphView(
                GraphLayout.of(nodes.values().stream().map(GraphNode::shape).toList(), arrows),
                nodes,
                hidden.values().stream().mapToInt(Integer::intValue).sum()));
    }

    public GraphNode node(PositionedGraph.Box box) {
        return Objects.requireNonNull(nodes.get(box.shape().name()));
    }

    /** Whether it can still be read when shrunk to the width of its pane. */
    public boolean snug() {
        return drawing.width() <= WIDEST_TO_SHRINK;
    }

    private static GraphEdge arrow(
            WorkflowNode node, String target, Optional<NodeAttempt> attempt, boolean alwaysDrawn) {
        boolean taken = attempt.filter(made -> node instanceof WorkflowNode.Fork
                        ? made.status() == AttemptStatus.OK
                        : made.transition().equals(Optional.of(target)))
                .isPresent();
        boolean failed =
                attempt.filter(made -> made.status() == AttemptStatus.ERROR).isPresent();
        boolean error = node instanceof WorkflowNode.Action action
                && action.error().equals(target)
                && (failed || !action.ok().equals(target));
        return new GraphEdge(node.name(), target, error, taken, !error || taken || alwaysDrawn);
    }

    /**
     * A node as the graph shows it.
     *
     * @param label its name, abridged to fit
     * @param detail an action's second line, or the words after a control node's name
     * @param status for those who cannot see the icon
     */
    public record GraphNode(
            String name, String label, String detail, boolean action, StatusBadge state, String status) {

        private static final int ACTION_WIDTH = 208;
        private static final int ACTION_HEIGHT = 50;
        private static final int CONTROL_HEIGHT = 28;
        private static final int CONTROL_PADDING = 44;
        private static final double CHARACTER_WIDTH = 6.8;
        private static final int LONGEST_LABEL = 22;
        private static final int LONGEST_DETAIL = 29;

        /**
         * Describes a node.
         *
         * @param hiddenErrors how many error transitions that lead here are not drawn
         */
        static GraphNode of(WorkflowNode node, Optional<AttemptView> tried, int hiddenErrors) {
            String label =
                    node instanceof WorkflowNode.Start ? "start" : DisplayFormat.abridged(node.name(), LONGEST_LABEL);
            List<String> details = new ArrayList<>();
            if (node instanceof WorkflowNode.Action action) {
                if (tried.filter(made -> made.rows().isPresent()).isEmpty()) {
                    details.add(action.type());
                }
                tried.ifPresent(made -> details.addAll(achieved(made)));
            } else if (!label.equals(kind(node))) {
                details.add(kind(node));
            }
            if (tried.isEmpty() && hiddenErrors > 0) {
                details.add("on " + DisplayFormat.count(hiddenErrors, "error"));
            }
            return new GraphNode(
                    node.name(),
                    label,
                    DisplayFormat.shortened(String.join(" · ", details), LONGEST_DETAIL),
                    node instanceof WorkflowNode.Action,
                    tried.map(AttemptView::state).orElse(StatusBadge.NONE),
                    tried.map(AttemptView::status).orElse("not reached"));
        }

        /** The element's name, or an action's type. */
        static String kind(WorkflowNode node) {
            return node instanceof WorkflowNode.Action action
                    ? action.type()
                    : node.getClass().getSimpleName().toLowerCase(Locale.ROOT);
        }

        NodeShape shape() {
            int characters = label.length() + (detail.isEmpty() ? 0 : detail.length() + 1);
            return action
                    ? new NodeShape(name, ACTION_WIDTH, ACTION_HEIGHT)
                    : new NodeShape(
                            name, CONTROL_PADDING + 2 * (int) (characters * CHARACTER_WIDTH / 2), CONTROL_HEIGHT);
        }

        private static List<String> achieved(AttemptView tried) {
            List<String> parts = new ArrayList<>();
            tried.rows().ifPresent(rows -> parts.add(DisplayFormat.count(rows, "row")));
            parts.add(DisplayFormat.duration(tried.taken()));
            if (tried.attempt().number() > 1) {
                parts.add("try " + tried.attempt().number());
            }
            return parts;
        }
    }
}
