package dev.ladle.app.runs;

import dev.ladle.app.terminal.CliInvocation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "suspend",
        description = "Let a run's running actions finish, and start no others.",
        footerHeading = "%nExample:%n",
        footer = "  ladle suspend 12")
public final class SuspendCommand implements Runnable {
    private final CliInvocation invocation;

    @Mixin
    private RunIdParameter id = new RunIdParameter();

    @Mixin
    private ReportOptions report = new ReportOptions();

    public SuspendCommand(CliInvocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        report.print(invocation, invocation.ladle().suspend(id.value()), false);
    }
}
