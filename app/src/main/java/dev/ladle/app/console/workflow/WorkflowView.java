package dev.ladle.app.console.workflow;

import dev.ladle.app.console.page.PageLink;
import dev.ladle.app.console.page.PageView;
import dev.ladle.app.console.summary.RunHeader;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.Run;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A workflow run.
 *
 * @param address this page's, without the chosen node
 * @param graph absent if it is too large to draw
 */
public record WorkflowView(
        RunHeader header,
        PageLink address,
        List<NodeAttempt> failures,
        Progress progress,
        Optional<WorkflowGraphView> graph,
        NodePanel panel,
        ActionTimeline timeline)
        implements PageView {

    /** How many of the workflow's actions have succeeded, and the rows that they and the running ones have moved. */
    public record Progress(long succeeded, OptionalLong rows) {}

    public Run run() {
        return header.run();
    }

    public boolean allErrors() {
        return address.parameters().containsKey("errors");
    }

    public String href(String node) {
        return address.with("node", node).href();
    }

    public String href(NodeAttempt attempt) {
        return address.with("node", attempt.node())
                .with("attempt", attempt.number())
                .href();
    }

    @Override
    public String template() {
        return "workflow.jte";
    }
}
