package dev.ladle.app.runs;

import dev.ladle.app.terminal.CliInvocation;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunReport;
import dev.ladle.metastore.runs.RunStatus;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "rerun",
        description = {
            "Run again what did not succeed in a workflow, coordinator or bundle.",
            "A workflow is read anew, with the stored properties. Exits 0 only if the run then SUCCEEDED, or is a coordinator that goes on with no failed instance."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  ladle rerun 12",
            "  ladle rerun 12 --from export -D table=orders_2",
            "  ladle rerun 7 --action 3,8-11"
        })
public final class RerunCommand implements Callable<Integer> {
    private final CliInvocation invocation;

    @Mixin
    private RunIdParameter id = new RunIdParameter();

    @Mixin
    private ReportOptions report = new ReportOptions();

    @Option(
            names = "--from",
            paramLabel = "NODE",
            description = "Also run this node of a workflow again, and all after it.")
    private @Nullable String from;

    @Option(
            names = "--all",
            description = "Run everything again. A coordinator's instances lose their output directories first.")
    private boolean all;

    @Option(names = "-D", paramLabel = "NAME=VALUE", description = "Set a property, over the stored one.")
    private Map<String, String> properties = new LinkedHashMap<>();

    @Option(
            names = "--action",
            paramLabel = "NUMBERS",
            description = "Only these instances of a coordinator, as in 3,8-11.")
    private @Nullable String numbers;

    @Option(
            names = "--date",
            paramLabel = "TIMES",
            description = "The instances at these nominal times, as in 2024-01-01T00:00Z::2024-01-07T00:00Z.")
    private @Nullable String dates;

    @Option(names = "--refresh", description = "Let coord:latest and coord:future choose anew.")
    private boolean refresh;

    @Option(
            names = {"--no-cleanup", "--nocleanup"},
            description = "With --all, keep the instances' output directories.")
    private boolean keepOutput;

    public RerunCommand(CliInvocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        if (all && from != null) {
            throw new LadleException("give either --from or --all, not both");
        }
        Rerun rerun = new Rerun(
                all,
                Optional.ofNullable(from),
                new Rerun.Instances(Optional.ofNullable(numbers), Optional.ofNullable(dates), refresh, keepOutput),
                properties);
        RunReport after =
                report.watch(invocation, listener -> invocation.ladle().rerun(id.value(), rerun, listener));
        boolean goesOnWell =
                after.status() == RunStatus.RUNNING && !after.run().abandoned() && !after.hasFailedInstances();
        return after.succeeded() || goesOnWell ? 0 : 1;
    }
}
