package dev.ladle.app.console.summary;

import dev.ladle.app.console.page.State;
import dev.ladle.engine.workflow.Steps;
import dev.ladle.metastore.runs.Attempt;
import dev.ladle.metastore.runs.AttemptStatus;
import dev.ladle.metastore.runs.Outcome;
import java.util.Comparator;
import java.util.List;

/** Sorts out a workflow's attempts. */
public final class Nodes {

    private Nodes() {}

    /** The failures that stand, earliest first: later ones are often only handlers that failed in turn. */
    public static List<Attempt> failures(List<Attempt> attempts) {
        return Steps.current(attempts).values().stream()
                .filter(attempt -> State.of(attempt.status()) == State.FAILED)
                .sorted(Comparator.comparing(
                        attempt -> attempt.outcome().orElseThrow().ended()))
                .toList();
    }

    /** The actions that run, or wait for their next try. */
    public static List<Attempt> unfinished(List<Attempt> attempts) {
        return Steps.current(attempts).values().stream()
                .filter(Steps::isAction)
                .filter(attempt ->
                        attempt.status() == AttemptStatus.RUNNING || attempt.status() == AttemptStatus.USER_RETRY)
                .toList();
    }

    public static String error(Attempt attempt) {
        return attempt.failure().map(Outcome.Failure::message).orElse("");
    }
}
