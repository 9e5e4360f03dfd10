package dev.ladle.app.definitions;

import dev.ladle.app.terminal.ApplicationOptions;
import dev.ladle.app.terminal.CliInvocation;
import dev.ladle.app.terminal.TerminalFormat;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "plan",
        description = "Print what 'run' would do: instances, nodes and resolved arguments.",
        footerHeading = "%nExample:%n",
        footer = "  ladle plan nightly/job.properties -D table=orders")
public final class PlanCommand implements Runnable {
    private final CliInvocation invocation;

    @Mixin
    private ApplicationOptions application = new ApplicationOptions();

    public PlanCommand(CliInvocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        invocation
                .ladle()
                .explain(application.request())
                .lines()
                .forEach(line -> invocation.out().println(TerminalFormat.printable(line)));
    }
}
