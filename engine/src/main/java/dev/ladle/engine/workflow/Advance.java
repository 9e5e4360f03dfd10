package dev.ladle.engine.workflow;

import dev.ladle.engine.action.ActionException;
import dev.ladle.engine.error.Failures;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.runs.Attempt;
import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.metastore.runs.Outcome;
import dev.ladle.schema.expression.Evaluator;
import dev.ladle.schema.workflow.Node;
import dev.ladle.schema.xml.DefinitionException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * How far a run can go from where it stands without waiting for anything. Working that out has no effect, so the
 * result can be dropped if the run turns out to be suspended.
 *
 * @param history with the control nodes passed and the new attempts at actions begun
 * @param launches the actions to start
 * @param nextRetry the first time at which a failed action is due again
 */
record Advance(History history, List<Launch> launches, Optional<Ending> ending, Optional<Instant> nextRetry) {
    private static final String EXPRESSION_ERROR = "EL_ERROR";
    private static final String KILL_NODE = "E0729";

    /** An attempt with its action resolved. */
    record Launch(Attempt attempt, ResolvedAction action) {}

    static Advance none(History history) {
        return new Advance(history, List.of(), Optional.empty(), Optional.empty());
    }

    static Advance from(History start, LoadedWorkflow workflow, Function<History, Evaluator> evaluators, Instant now) {
        History history = start;
        while (true) {
            List<Node> frontier = Frontier.of(workflow.graph(), history);
            Optional<Ending> ending = ending(frontier, history);
            if (ending.isPresent()) {
                return new Advance(history, List.of(), ending, Optional.empty());
            }
            // Control nodes first: one of them may end the run, and then no action should have started.
            Optional<Node> control = frontier.stream()
                    .filter(node -> !(node instanceof Node.Action))
                    .findFirst();
            if (control.isEmpty()) {
                return launch(frontier, history, workflow, evaluators.apply(history), now);
            }
            Outcome outcome = pass(control.get(), workflow, evaluators.apply(history), now);
            history = history.with(history.next(control.get(), now).endedWith(outcome));
        }
    }

    private static Optional<Ending> ending(List<Node> frontier, History history) {
        return frontier.stream()
                .flatMap(node -> history.current(node.name()).flatMap(attempt -> Ending.after(node, attempt)).stream())
                .findFirst();
    }

    private static Outcome pass(Node node, LoadedWorkflow workflow, Evaluator evaluator, Instant now) {
        try {
            if (node instanceof Node.Kill kill) {
                String message = workflow.masker().mask(evaluator.evaluate(kill.message(), kill.place()));
                return Outcome.stop(AttemptStatus.OK, now, new Outcome.Failure(KILL_NODE, message));
            }
            Optional<String> next = node instanceof Node.Decision decision
                    ? Optional.of(choose(decision, evaluator))
                    : node.targets().stream().findFirst().filter(target -> !(node instanceof Node.Fork));
            return Outcome.ok(now, next, Optional.empty());
        } catch (DefinitionException | LadleException e) {
            return failed(e, workflow, now);
        }
    }

    private static String choose(Node.Decision decision, Evaluator evaluator) {
        return decision.cases().stream()
                .filter(branch -> evaluator.test(branch.predicate(), branch.place()))
                .map(Node.Case::to)
                .findFirst()
                .orElse(decision.otherwise());
    }

    private static Advance launch(
            List<Node> actions, History before, LoadedWorkflow workflow, Evaluator evaluator, Instant now) {
        History history = before;
        List<Launch> launches = new ArrayList<>();
        List<Instant> retries = new ArrayList<>();
        long room = workflow.mostAtOnce()
                - before.attempts().stream()
                        .filter(attempt -> attempt.outcome().isEmpty())
                        .count();
        for (Node node : actions) {
            Optional<Attempt> last = history.current(node.name());
            Optional<Instant> retry =
                    last.flatMap(Attempt::outcome).flatMap(Outcome::retryAt).filter(now::isBefore);
            retry.ifPresent(retries::add);
            if (launches.size() >= room
                    || retry.isPresent()
                    || last.filter(attempt -> attempt.outcome().isEmpty()).isPresent()) {
                continue;
            }
            try {
                Launch launch =
                        new Launch(history.next(node, now), ResolvedAction.of((Node.Action) node, workflow, evaluator));
                launches.add(launch);
                history = history.with(launch.attempt());
            } catch (DefinitionException | LadleException e) {
                Attempt failed = before.next(node, now).endedWith(failed(e, workflow, now));
                return new Advance(before.with(failed), List.of(), Ending.after(node, failed), Optional.empty());
            }
        }
        return new Advance(history, launches, Optional.empty(), retries.stream().min(Comparator.naturalOrder()));
    }

    private static Outcome failed(RuntimeException cause, LoadedWorkflow workflow, Instant now) {
        String code = cause instanceof ActionException coded ? coded.code() : EXPRESSION_ERROR;
        return Outcome.stop(
                AttemptStatus.FAILED,
                now,
                new Outcome.Failure(code, workflow.masker().mask(Failures.message(cause))));
    }
}
