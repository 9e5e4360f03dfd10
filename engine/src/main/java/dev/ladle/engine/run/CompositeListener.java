package dev.ladle.engine.run;

import dev.ladle.metastore.runs.Run;

/** Tells two listeners everything. */
record CompositeListener(RunListener first, RunListener second) implements RunListener {
    @Override
    public void runStarted(Run run) {
        first.runStarted(run);
        second.runStarted(run);
    }

    @Override
    public void runEnded(Run run) {
        first.runEnded(run);
        second.runEnded(run);
    }

    @Override
    public void stepStarted(String runId, Step step) {
        first.stepStarted(runId, step);
        second.stepStarted(runId, step);
    }

    @Override
    public void stepEnded(String runId, Step step) {
        first.stepEnded(runId, step);
        second.stepEnded(runId, step);
    }

    @Override
    public void logged(String runId, String step, String line) {
        first.logged(runId, step, line);
        second.logged(runId, step, line);
    }

    @Override
    public void moved(String runId, String step, long rows) {
        first.moved(runId, step, rows);
        second.moved(runId, step, rows);
    }
}
