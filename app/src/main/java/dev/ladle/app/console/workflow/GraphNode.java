package dev.ladle.app.console.workflow;

import dev.ladle.app.console.graph.NodeShape;
import dev.ladle.app.console.page.DisplayFormat;
import dev.ladle.app.console.page.StatusBadge;
import dev.ladle.schema.workflow.WorkflowNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A node as the graph shows it.
 *
 * @param label its name, abridged to fit
 * @param detail an action's second line, or the words after a control node's name
 * @param status for those who cannot see the icon
 */
public record GraphNode(String name, String label, String detail, boolean action, StatusBadge state, String status) {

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
    static GraphNode of(WorkflowNode node, Optional<AttemptView> effort, int hiddenErrors) {
        String label =
                node instanceof WorkflowNode.Start ? "start" : DisplayFormat.abridged(node.name(), LONGEST_LABEL);
        List<String> details = new ArrayList<>();
        if (node instanceof WorkflowNode.Action action) {
            if (effort.filter(made -> made.rows().isPresent()).isEmpty()) {
                details.add(action.type());
            }
            effort.ifPresent(made -> details.addAll(achieved(made)));
        } else if (!label.equals(kind(node))) {
            details.add(kind(node));
        }
        if (effort.isEmpty() && hiddenErrors > 0) {
            details.add("on " + DisplayFormat.count(hiddenErrors, "error"));
        }
        return new GraphNode(
                node.name(),
                label,
                DisplayFormat.shortened(String.join(" · ", details), LONGEST_DETAIL),
                node instanceof WorkflowNode.Action,
                effort.map(AttemptView::state).orElse(StatusBadge.NONE),
                effort.map(AttemptView::status).orElse("not reached"));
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
                : new NodeShape(name, CONTROL_PADDING + 2 * (int) (characters * CHARACTER_WIDTH / 2), CONTROL_HEIGHT);
    }

    private static List<String> achieved(AttemptView effort) {
        List<String> parts = new ArrayList<>();
        effort.rows().ifPresent(rows -> parts.add(DisplayFormat.count(rows, "row")));
        parts.add(DisplayFormat.duration(effort.taken()));
        if (effort.attempt().number() > 1) {
            parts.add("try " + effort.attempt().number());
        }
        return parts;
    }
}
