package dev.ladle.app.runs;

import dev.ladle.app.terminal.ApplicationOptions;
import dev.ladle.app.terminal.CliInvocation;
import dev.ladle.app.terminal.TerminalFormat;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "backfill",
        description = {
            "Run a coordinator's instances for a range in the past, as a run of their own.",
            "The range may lie before the coordinator's start. Exits 0 only if every instance SUCCEEDED."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  ladle backfill nightly --start 2024-01-01 --end 2024-02-01",
            "  ladle backfill nightly --start 2024-01-01T06:00Z --end 2024-01-02T00:00Z --plan"
        })
public final class BackfillCommand implements Callable<Integer> {
    private final CliInvocation invocation;

    @Mixin
    private ApplicationOptions application = new ApplicationOptions();

    @Mixin
    private ReportOptions report = new ReportOptions();

    @Option(
            names = "--start",
            required = true,
            paramLabel = "TIME",
            description = "The first time of the range, or a date.")
    private String start = "";

    @Option(
            names = "--end",
            required = true,
            paramLabel = "TIME",
            description = "The first time after the range, or a date.")
    private String end = "";

    @Option(names = "--plan", description = "Print the instances, and run nothing.")
    private boolean plan;

    public BackfillCommand(CliInvocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        if (plan) {
            invocation
                    .ladle()
                    .explainBackfill(application.request(), start, end)
                    .lines()
                    .forEach(line -> invocation.out().println(TerminalFormat.printable(line)));
            return 0;
        }
        return report.follow(
                invocation, listener -> invocation.ladle().backfill(application.request(), start, end, listener));
    }
}
