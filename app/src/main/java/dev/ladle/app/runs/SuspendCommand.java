package dev.ladle.app.runs;

import dev.ladle.app.terminal.Invocation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "suspend",
        description = "Let a run's running actions finish, and start no others.",
        footerHeading = "%nExample:%n",
        footer = "  ladle suspend 12")
public final class SuspendCommand implements Runnable {
    private final Invocation invocation;

    @Mixin
    private RunId id = new RunId();

    @Mixin
    private ReportOptions report = new ReportOptions();

    public SuspendCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        report.print(invocation, invocation.ladle().suspend(id.value()), false);
    }
}
