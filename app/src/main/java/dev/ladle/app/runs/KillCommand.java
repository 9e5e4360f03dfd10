package dev.ladle.app.runs;

import dev.ladle.app.terminal.Invocation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "kill",
        description = "End a run, with its processes and YARN applications.",
        footerHeading = "%nExample:%n",
        footer = "  ladle kill 12")
public final class KillCommand implements Runnable {
    private final Invocation invocation;

    @Mixin
    private RunId id = new RunId();

    @Mixin
    private ReportOptions report = new ReportOptions();

    public KillCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        report.print(invocation, invocation.ladle().kill(id.value()), false);
    }
}
