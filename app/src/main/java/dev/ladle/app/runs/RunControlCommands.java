package dev.ladle.app.runs;

import dev.ladle.app.terminal.ApplicationOptions;
import dev.ladle.app.terminal.Subcommand;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.Plan;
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

/** The commands that start, continue and stop runs. */
public final class RunControlCommands {
    private RunControlCommands() {}

    @Command(
            name = "run",
            description = {"Run a workflow, coordinator or bundle to its end.", "Exits 0 only if it SUCCEEDED."},
            footer = {
                "  ladle run examples/workflows/quickstart",
                "  ladle run nightly/job.properties -D table=orders",
                "  ladle run cluster-app --local-root /tmp/trial"
            })
    public static final class RunCommand extends RunReportingCommand implements Callable<Integer> {

        @Mixin
        private ApplicationOptions application = new ApplicationOptions();

        @Override
        public Integer call() {
            return follow(listener -> ladle().api().run(application.request(), listener));
        }
    }

    @Command(
            name = "plan",
            description = "Print what 'run' would do: instances, nodes and resolved arguments.",
            footerHeading = "%nExample:%n",
            footer = "  ladle plan nightly/job.properties -D table=orders")
    public static final class PlanCommand extends Subcommand implements Runnable {

        @Mixin
        private ApplicationOptions application = new ApplicationOptions();

        @Override
        public void run() {
            Plan plan = ladle().api().explain(application.request());
            print(PlanJson.of(plan), () -> plan.lines().forEach(this::println));
        }
    }

    @Command(
            name = "rerun",
            description = {
                "Run again what did not succeed in a workflow, coordinator or bundle.",
                "A workflow is read anew, with the stored properties. Exits 0 only if the run then SUCCEEDED, or is a coordinator that goes on with no failed instance."
            },
            footer = {
                "  ladle rerun 12",
                "  ladle rerun 12 --from export -D table=orders_2",
                "  ladle rerun 7 --action 3,8-11"
            })
    public static final class RerunCommand extends ExistingRunCommand implements Callable<Integer> {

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
            RunReport after = watch(listener -> ladle().api().rerun(id, rerun, listener));
            boolean goesOnWell =
                    after.status() == RunStatus.RUNNING && !after.run().abandoned() && !after.hasFailedInstances();
            return after.succeeded() || goesOnWell ? 0 : 1;
        }
    }

    @Command(
            name = "backfill",
            description = {
                "Run a coordinator's instances for a range in the past, as a run of their own.",
                "The range may lie before the coordinator's start. Exits 0 only if every instance SUCCEEDED."
            },
            footer = {
                "  ladle backfill nightly --start 2024-01-01 --end 2024-02-01",
                "  ladle backfill nightly --start 2024-01-01T06:00Z --end 2024-01-02T00:00Z --plan"
            })
    public static final class BackfillCommand extends RunReportingCommand implements Callable<Integer> {

        @Mixin
        private ApplicationOptions application = new ApplicationOptions();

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

        @Override
        public Integer call() {
            if (plan) {
                Plan range = ladle().api().explainBackfill(application.request(), start, end);
                print(PlanJson.of(range), () -> range.lines().forEach(this::println));
                return 0;
            }
            return follow(listener -> ladle().api().backfill(application.request(), start, end, listener));
        }
    }

    @Command(
            name = "kill",
            description = "End a run, with its processes and YARN applications.",
            footerHeading = "%nExample:%n",
            footer = "  ladle kill 12")
    public static final class KillCommand extends ExistingRunCommand implements Runnable {

        @Override
        public void run() {
            print(ladle().api().kill(id), false);
        }
    }

    @Command(
            name = "suspend",
            description = "Let a run's running actions finish, and start no others.",
            footerHeading = "%nExample:%n",
            footer = "  ladle suspend 12")
    public static final class SuspendCommand extends ExistingRunCommand implements Runnable {

        @Override
        public void run() {
            print(ladle().api().suspend(id), false);
        }
    }

    @Command(
            name = "resume",
            description = {
                "Continue a run that is suspended, or whose process died.",
                "If no process drives the run, this one does, and exits 0 only if it SUCCEEDED."
            },
            footerHeading = "%nExample:%n",
            footer = "  ladle resume 12")
    public static final class ResumeCommand extends ExistingRunCommand implements Callable<Integer> {

        @Override
        public Integer call() {
            RunReport resumed = watch(listener -> ladle().api().resume(id, listener));
            boolean goesOnElsewhere =
                    !resumed.status().ended() && !resumed.run().abandoned();
            return resumed.succeeded() || goesOnElsewhere ? 0 : 1;
        }
    }
}
