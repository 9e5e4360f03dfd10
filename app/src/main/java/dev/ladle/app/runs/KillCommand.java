package dev.ladle.app.runs;

import dev.ladle.app.terminal.CliInvocation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "kill",
        description = "End a run, with its processes and YARN applications.",
        footerHeading = "%nExample:%n",
        footer = "  ladle kill 12")
public final class KillCommand implements Runnable {
    private final CliInvocation invocation;

    @Mixin
    private RunIdParameter id = new RunIdParameter();

    @Mixin
    private ReportOptions report = new ReportOptions();

    public KillCommand(CliInvocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        report.print(invocation, invocation.ladle().kill(id.value()), false);
    }
}
