package dev.ladle.app.console.workflow;

import dev.ladle.app.console.logs.LogExcerpt;
import dev.ladle.app.console.page.PageLink;
import dev.ladle.app.console.page.RequestParameters;
import dev.ladle.app.console.page.StatusBadge;
import dev.ladle.app.console.summary.LiveRowCounts;
import dev.ladle.app.console.summary.NodeAttempts;
import dev.ladle.app.console.summary.RunHeaderFactory;
import dev.ladle.app.http.HttpException;
import dev.ladle.engine.RunInspector;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.workflow.AttemptSteps;
import dev.ladle.metastore.runs.AttemptOutcome;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.schema.workflow.Workflow;
import dev.ladle.schema.workflow.WorkflowNode;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Gathers a workflow's page. */
public final class WorkflowPage {

    private static final int LOG_BYTES = 32 * 1024;
    private static final int LOG_LINES = 200;

    private final RunInspector inspector;
    private final RunHeaderFactory headers;
    private final LiveRowCounts liveRows;
    private final Clock clock;

    public WorkflowPage(RunInspector inspector, RunHeaderFactory headers, LiveRowCounts liveRows, Clock clock) {
        this.inspector = inspector;
        this.headers = headers;
        this.liveRows = liveRows;
        this.clock = clock;
    }

    public WorkflowView view(Run run, RequestParameters query) {
        Workflow workflow = inspector.graph(run.id());
        List<NodeAttempt> attempts = inspector.attempts(run.id());
        List<AttemptView> efforts =
                attempts.stream().map(attempt -> effort(run, attempt)).toList();
        Map<String, AttemptView> current = new HashMap<>();
        AttemptSteps.current(attempts).forEach((node, attempt) -> current.put(node, efforts.get(attempt.position())));
        String chosen = query.text("node").orElseGet(() -> mostTelling(run, attempts));
        return new WorkflowView(
                headers.of(run),
                query.keep(PageLink.run(run.id()), "errors"),
                NodeAttempts.failures(attempts),
                progress(current.values()),
                WorkflowGraphView.of(workflow, current, query.text("errors").isPresent()),
                panel(run, workflow, chosen, efforts, query.number("attempt")),
                ActionTimeline.of(efforts));
    }

    private AttemptView effort(Run run, NodeAttempt attempt) {
        ActionResult result = inspector.result(attempt);
        return new AttemptView(
                attempt,
                Duration.between(
                        attempt.started(),
                        attempt.outcome().map(AttemptOutcome::ended).orElseGet(clock::instant)),
                attempt.outcome().isPresent() ? result.rows() : liveRows.of(run.id(), attempt.node()),
                result.cursor());
    }

    /** The node that someone who opens the page wants to see. */
    private static String mostTelling(Run run, List<NodeAttempt> attempts) {
        Stream<NodeAttempt> failed =
                run.status() == RunStatus.SUCCEEDED ? Stream.of() : NodeAttempts.failures(attempts).stream();
        return Stream.concat(failed, NodeAttempts.unfinished(attempts).stream())
                .findFirst()
                .or(() -> attempts.stream().filter(AttemptSteps::isAction).reduce((earlier, later) -> later))
                .map(NodeAttempt::node)
                .orElse(WorkflowNode.Start.NAME);
    }

    private static WorkflowView.Progress progress(Collection<AttemptView> current) {
        return new WorkflowView.Progress(
                current.stream()
                        .filter(effort ->
                                AttemptSteps.isAction(effort.attempt()) && effort.state() == StatusBadge.SUCCEEDED)
                        .count(),
                current.stream().flatMapToLong(effort -> effort.rows().stream()).reduce(Long::sum));
    }

    private NodePanel panel(Run run, Workflow workflow, String name, List<AttemptView> efforts, Optional<Long> number) {
        Optional<WorkflowNode> node = Optional.ofNullable(workflow.nodes().get(name));
        List<AttemptView> own = efforts.stream()
                .filter(effort -> effort.attempt().node().equals(name))
                .toList();
        Optional<AttemptView> shown = own.stream()
                .filter(effort -> number.map(
                                wanted -> wanted == effort.attempt().number())
                        .orElse(true))
                .reduce((earlier, later) -> later);
        if (shown.isEmpty() && (node.isEmpty() || number.isPresent())) {
            throw new HttpException(404, "Run " + run.id() + " has no such node or attempt.");
        }
        return new NodePanel(
                name,
                node,
                own,
                shown,
                shown.map(AttemptView::attempt)
                        .filter(AttemptSteps::isAction)
                        .map(attempt -> LogExcerpt.read(
                                inspector.log(run.id(), attempt), Long.MAX_VALUE, LOG_BYTES, LOG_LINES)));
    }
}
