package dev.ladle.app.runs;

import dev.ladle.app.terminal.CliInvocation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "show",
        description = "Show a run's steps, errors and what it waits for.",
        footerHeading = "%nExamples:%n",
        footer = {"  ladle show 12", "  ladle show 12 --all"})
public final class ShowCommand implements Runnable {
    private final CliInvocation invocation;

    @Mixin
    private RunIdParameter id = new RunIdParameter();

    @Mixin
    private ReportOptions report = new ReportOptions();

    @Option(names = "--all", description = "Also show control nodes and earlier attempts.")
    private boolean everyStep;

    public ShowCommand(CliInvocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        report.print(invocation, invocation.ladle().show(id.value()), everyStep);
    }
}
