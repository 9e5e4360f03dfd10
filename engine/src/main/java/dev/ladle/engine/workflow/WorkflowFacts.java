package dev.ladle.engine.workflow;

import dev.ladle.engine.action.ActionResult;
import dev.ladle.metastore.runs.AttemptOutcome;
import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.Run;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.workflow.RunFacts;
import dev.ladle.schema.workflow.WorkflowExpressions;
import dev.ladle.schema.workflow.WorkflowNode;
import java.time.Clock;
import java.util.Optional;

/** Answers the {@code wf:} functions from a run's history. */
record WorkflowFacts(String id, String name, int run, LoadedWorkflow workflow, AttemptHistory history, Clock clock)
        implements RunFacts {
    static WorkflowFacts of(Run run, LoadedWorkflow workflow, AttemptHistory history, Clock clock) {
        return new WorkflowFacts(run.id(), workflow.stored().name(), run.reruns(), workflow, history, clock);
    }

    ExpressionEvaluator evaluator() {
        return WorkflowExpressions.of(
                workflow.properties(), this, new StoredFileFacts(workflow.files()), clock, workflow.zone());
    }

    @Override
    public String applicationPath() {
        return workflow.directory().toString();
    }

    @Override
    public Optional<String> lastErrorNode() {
        return history.lastError().map(NodeAttempt::node);
    }

    @Override
    public Optional<NodeFacts> node(String node) {
        return history.current(node)
                .filter(attempt -> attempt.outcome().isPresent())
                .map(attempt -> {
                    ActionResult result = AttemptSteps.resultOf(attempt);
                    workflow.masker().concealIn(result.data());
                    return new NodeFacts(
                            attempt.transition().orElse(""),
                            attempt.failure().map(AttemptOutcome.Failure::code).orElse(""),
                            attempt.failure()
                                    .map(AttemptOutcome.Failure::message)
                                    .orElse(""),
                            result.data(),
                            result.counters(),
                            attempt.externalId().orElse(""),
                            attempt.status() == AttemptStatus.OK ? "SUCCEEDED" : "FAILED/KILLED",
                            resourceManager(node));
                });
    }

    private String resourceManager(String node) {
        ExpressionEvaluator known =
                WorkflowExpressions.beforeRun(workflow.properties()).lenient();
        return workflow.graph().nodes().get(node) instanceof WorkflowNode.Action action
                ? workflow.global(known)
                        .under(SharedActionElements.in(known.resolve(action.body())))
                        .resourceManager()
                        .orElse("local")
                : "";
    }
}
