package dev.ladle.app.console.workflow;

import dev.ladle.app.console.logs.LogExcerpt;
import dev.ladle.app.console.page.Address;
import dev.ladle.app.console.page.Parameters;
import dev.ladle.app.console.page.State;
import dev.ladle.app.console.summary.Headers;
import dev.ladle.app.console.summary.LiveRows;
import dev.ladle.app.console.summary.Nodes;
import dev.ladle.app.http.Refusal;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.inspection.Inspector;
import dev.ladle.engine.workflow.Steps;
import dev.ladle.metastore.runs.Attempt;
import dev.ladle.metastore.runs.Outcome;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.schema.workflow.Node;
import dev.ladle.schema.workflow.Workflow;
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

    private final Inspector inspector;
    private final Headers headers;
    private final LiveRows liveRows;
    private final Clock clock;

    public WorkflowPage(Inspector inspector, Headers headers, LiveRows liveRows, Clock clock) {
        this.inspector = inspector;
        this.headers = headers;
        this.liveRows = liveRows;
        this.clock = clock;
    }

    public WorkflowView view(Run run, Parameters query) {
        Workflow workflow = inspector.graph(run.id());
        List<Attempt> attempts = inspector.attempts(run.id());
        List<Effort> efforts =
                attempts.stream().map(attempt -> effort(run, attempt)).toList();
        Map<String, Effort> current = new HashMap<>();
        Steps.current(attempts).forEach((node, attempt) -> current.put(node, efforts.get(attempt.position())));
        String chosen = query.text("node").orElseGet(() -> mostTelling(run, attempts));
        return new WorkflowView(
                headers.of(run),
                query.keep(Address.run(run.id()), "errors"),
                Nodes.failures(attempts),
                progress(current.values()),
                Graph.of(workflow, current, query.text("errors").isPresent()),
                panel(run, workflow, chosen, efforts, query.number("attempt")),
                Timeline.of(efforts));
    }

    private Effort effort(Run run, Attempt attempt) {
        ActionResult result = inspector.result(attempt);
        return new Effort(
                attempt,
                Duration.between(
                        attempt.started(), attempt.outcome().map(Outcome::ended).orElseGet(clock::instant)),
                attempt.outcome().isPresent() ? result.rows() : liveRows.of(run.id(), attempt.node()),
                result.cursor());
    }

    /** The node that someone who opens the page wants to see. */
    private static String mostTelling(Run run, List<Attempt> attempts) {
        Stream<Attempt> failed = run.status() == RunStatus.SUCCEEDED ? Stream.of() : Nodes.failures(attempts).stream();
        return Stream.concat(failed, Nodes.unfinished(attempts).stream())
                .findFirst()
                .or(() -> attempts.stream().filter(Steps::isAction).reduce((earlier, later) -> later))
                .map(Attempt::node)
                .orElse(Node.Start.NAME);
    }

    private static WorkflowView.Progress progress(Collection<Effort> current) {
        return new WorkflowView.Progress(
                current.stream()
                        .filter(effort -> Steps.isAction(effort.attempt()) && effort.state() == State.SUCCEEDED)
                        .count(),
                current.stream().flatMapToLong(effort -> effort.rows().stream()).reduce(Long::sum));
    }

    private NodePanel panel(Run run, Workflow workflow, String name, List<Effort> efforts, Optional<Long> number) {
        Optional<Node> node = Optional.ofNullable(workflow.nodes().get(name));
        List<Effort> own = efforts.stream()
                .filter(effort -> effort.attempt().node().equals(name))
                .toList();
        Optional<Effort> shown = own.stream()
                .filter(effort -> number.map(
                                wanted -> wanted == effort.attempt().number())
                        .orElse(true))
                .reduce((earlier, later) -> later);
        if (shown.isEmpty() && (node.isEmpty() || number.isPresent())) {
            throw new Refusal(404, "Run " + run.id() + " has no such node or attempt.");
        }
        return new NodePanel(
                name,
                node,
                own,
                shown,
                shown.map(Effort::attempt)
                        .filter(Steps::isAction)
                        .map(attempt -> LogExcerpt.read(
                                inspector.log(run.id(), attempt), Long.MAX_VALUE, LOG_BYTES, LOG_LINES)));
    }
}
