package dev.ladle.app.runs;

import dev.ladle.app.terminal.ApplicationOptions;
import dev.ladle.app.terminal.CliInvocation;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "run",
        description = {"Run a workflow, coordinator or bundle to its end.", "Exits 0 only if it SUCCEEDED."},
        footerHeading = "%nExamples:%n",
        footer = {
            "  ladle run examples/workflows/quickstart",
            "  ladle run nightly/job.properties -D table=orders",
            "  ladle run cluster-app --local-root /tmp/trial"
        })
public final class RunCommand implements Callable<Integer> {
    private final CliInvocation invocation;

    @Mixin
    private ApplicationOptions application = new ApplicationOptions();

    @Mixin
    private ReportOptions report = new ReportOptions();

    public RunCommand(CliInvocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        return report.follow(invocation, listener -> invocation.ladle().run(application.request(), listener));
    }
}
