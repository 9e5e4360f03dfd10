package dev.ladle.app.runs;

import dev.ladle.app.terminal.ProgressDisplay;
import dev.ladle.app.terminal.Subcommand;
import dev.ladle.app.terminal.TerminalFormat;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunReport;
import dev.ladle.engine.run.Step;
import dev.ladle.metastore.runs.Run;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A command that shows a run: live while it goes, then as a summary or as JSON. */
abstract class RunReportingCommand extends Subcommand {
    /** Drives a run with live progress, prints it, and returns the exit code. */
    int follow(Function<RunListener, RunReport> drive) {
        return watch(drive).succeeded() ? 0 : 1;
    }

    RunReport watch(Function<RunListener, RunReport> drive) {
        RunReport report;
        try (ProgressDisplay progress = invocation().progress()) {
            report = drive.apply(new RunProgressPrinter(progress));
        }
        print(report, false);
        return report;
    }

    void print(RunReport report, boolean everyStep) {
        ReportedCauses causes = ReportedCauses.of(report, ladle().inspector());
        if (wantsJson()) {
            invocation().print(RunJson.of(report, causes));
        } else {
            RunSummaryPrinter.print(report, causes, everyStep, invocation().out());
        }
    }

    /** Tells what a run is doing while it does it. */
    private static final class RunProgressPrinter implements RunListener {
        private final ProgressDisplay progress;
        private final AtomicReference<@Nullable String> first = new AtomicReference<>();

        RunProgressPrinter(ProgressDisplay progress) {
            this.progress = progress;
        }

        @Override
        public void runStarted(Run run) {
            first.compareAndSet(null, run.id());
            progress.line(run.kind().name().toLowerCase(Locale.ROOT) + " " + run.name() + " runs as " + run.id());
        }

        @Override
        public void stepStarted(String runId, Step step) {
            progress.begin(label(runId, step.name()));
            logged(runId, step.name(), step.attempt() > 1 ? "started, attempt " + step.attempt() : "started");
        }

        @Override
        public void stepEnded(String runId, Step step) {
            progress.end(label(runId, step.name()));
            if (!step.control()) {
                String rows = step.rows().isPresent()
                        ? ", " + TerminalFormat.count(step.rows().getAsLong(), "row")
                        : "";
                logged(
                        runId,
                        step.name(),
                        step.status() + rows + step.message().map(": "::concat).orElse(""));
            }
        }

        @Override
        public void logged(String runId, String step, String line) {
            progress.logged(label(runId, step), line);
        }

        @Override
        public void moved(String runId, String step, long rows) {
            progress.moved(label(runId, step), rows);
        }

        /** The steps of runs below the first carry their run's number. */
        private String label(String runId, String step) {
            return (runId.equals(first.get()) ? step : "[" + RunSummaryPrinter.number(runId) + "] " + step).strip();
        }
    }
}
