package dev.ladle.engine.run;

import dev.ladle.metastore.runs.Run;

/**
 * Follows a run and those that it starts. Any thread may call it. Passwords are masked. What it throws is
 * logged, and does not affect the run.
 */
public interface RunListener {
    RunListener SILENT = new RunListener() {};

    default void runStarted(Run run) {}

    default void runEnded(Run run) {}

    default void stepStarted(String runId, Step step) {}

    default void stepEnded(String runId, Step step) {}

    /** A line of a step's log. The step's name is empty for news of the run itself. */
    default void logged(String runId, String step, String line) {}

    /** The rows that the step's running attempt has moved so far. */
    default void moved(String runId, String step, long rows) {}

    /** Tells this listener, and then the other. */
    default RunListener and(RunListener other) {
        return new CompositeListener(this, other);
    }
}
