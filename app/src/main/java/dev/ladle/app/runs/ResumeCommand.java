package dev.ladle.app.runs;

import dev.ladle.app.terminal.CliInvocation;
import dev.ladle.engine.run.RunReport;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "resume",
        description = {
            "Continue a run that is suspended, or whose process died.",
            "If no process drives the run, this one does, and exits 0 only if it SUCCEEDED."
        },
        footerHeading = "%nExample:%n",
        footer = "  ladle resume 12")
public final class ResumeCommand implements Callable<Integer> {
    private final CliInvocation invocation;

    @Mixin
    private RunIdParameter id = new RunIdParameter();

    @Mixin
    private ReportOptions report = new ReportOptions();

    public ResumeCommand(CliInvocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        RunReport resumed =
                report.watch(invocation, listener -> invocation.ladle().resume(id.value(), listener));
        boolean goesOnElsewhere = !resumed.status().ended() && !resumed.run().abandoned();
        return resumed.succeeded() || goesOnElsewhere ? 0 : 1;
    }
}
