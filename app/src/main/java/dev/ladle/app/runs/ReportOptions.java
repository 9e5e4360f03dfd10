package dev.ladle.app.runs;

import dev.ladle.app.terminal.CliInvocation;
import dev.ladle.app.terminal.ProgressDisplay;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunReport;
import java.util.function.Function;
import picocli.CommandLine.Option;

/** How a command shows a run: live while it goes, then as a summary or as JSON. */
final class ReportOptions {
    @Option(names = "--json", description = "Print the run as one JSON object.")
    private boolean json;

    /** Drives a run with live progress, prints it, and returns the exit code. */
    int follow(CliInvocation invocation, Function<RunListener, RunReport> drive) {
        return watch(invocation, drive).succeeded() ? 0 : 1;
    }

    RunReport watch(CliInvocation invocation, Function<RunListener, RunReport> drive) {
        RunReport report;
        try (ProgressDisplay progress = invocation.progress()) {
            report = drive.apply(new RunProgressPrinter(progress));
        }
        print(invocation, report, false);
        return report;
    }

    void print(CliInvocation invocation, RunReport report, boolean everyStep) {
        if (json) {
            invocation.print(RunJson.of(report));
        } else {
            RunSummary.print(report, everyStep, invocation.out());
        }
    }
}
