package dev.ladle.engine.workflow;

import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.sla.SlaMonitor;
import dev.ladle.metastore.runs.AttemptOutcome;
import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.sla.Sla;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Holds a workflow and its actions to their {@code <sla:info>}. */
final class WorkflowSlas {
    private final Run run;
    private final Clock clock;
    private final Map<String, Sla> slas;
    private final SlaMonitor watch;

    WorkflowSlas(ActionExecutor host, Run run, ExpressionEvaluator evaluator, RunListener listener) {
        LoadedWorkflow workflow = host.workflow();
        this.run = run;
        this.clock = host.installation().clock();
        this.slas = workflow.deadlines(evaluator);
        this.watch = new SlaMonitor(host.installation(), run.id(), workflow.settings(), workflow.scope(), listener);
    }

    /** Returns when to check again. */
    Optional<Instant> check(AttemptHistory history, Optional<WorkflowOutcome> ending) {
        List<Optional<Instant>> next = new ArrayList<>();
        slas.forEach((node, sla) ->
                next.add(node.isEmpty() ? checkRun(sla, ending) : checkAction(node, sla, history, ending)));
        return next.stream().flatMap(Optional::stream).min(Comparator.naturalOrder());
    }

    private Optional<Instant> checkRun(Sla sla, Optional<WorkflowOutcome> ending) {
        boolean failed =
                ending.filter(end -> end.status() != RunStatus.SUCCEEDED).isPresent();
        return watch.check("", sla, Optional.of(run.started()), ending.map(end -> clock.instant()), failed);
    }

    private Optional<Instant> checkAction(
            String node, Sla sla, AttemptHistory history, Optional<WorkflowOutcome> ending) {
        Optional<Instant> started = history.at(node).map(NodeAttempt::started).findFirst();
        if (started.isEmpty() && ending.isPresent()) {
            // The run went another way.
            return Optional.empty();
        }
        Optional<AttemptOutcome> outcome = history.current(node)
                .flatMap(NodeAttempt::outcome)
                .filter(end -> ending.isPresent() || end.transition().isPresent());
        boolean failed = outcome.filter(end -> end.status() != AttemptStatus.OK).isPresent();
        return watch.check(node, sla, started, outcome.map(AttemptOutcome::ended), failed);
    }
}
