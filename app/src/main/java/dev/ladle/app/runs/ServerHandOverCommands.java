package dev.ladle.app.runs;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.terminal.ApplicationOptions;
import dev.ladle.app.terminal.Subcommand;
import dev.ladle.app.terminal.UnifiedDiff;
import dev.ladle.engine.Ladle;
import dev.ladle.engine.application.Request;
import dev.ladle.engine.run.Deployment;
import dev.ladle.engine.run.Deployment.Outcome;
import dev.ladle.engine.run.RunReport;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that hand an application to the server, through the metastore. */
public final class ServerHandOverCommands {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration PAUSE = Duration.ofMillis(700);
    private static final String NO_SERVER =
            "No server has taken it yet. It is stored, and starts once 'ladle server' runs on this metastore.";

    private ServerHandOverCommands() {}

    /** Gives a server a few seconds to take the run, and returns the run as it then stands. */
    private static Run awaitServer(RunStore runs, String id) throws InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        Run run = runs.get(id);
        while (run.abandoned() && Instant.now().isBefore(deadline)) {
            Thread.sleep(PAUSE.toMillis());
            run = runs.get(id);
        }
        return run;
    }

    @Command(
            name = "submit",
            description = {
                "Hand a workflow, coordinator or bundle to the server, and print its id.",
                "It goes through the metastore, so it needs no address or token.",
                "A coordinator or bundle is refused while another of its name is live; 'ladle deploy' updates that one."
            },
            footer = {"  ladle submit nightly/job.properties", "  ladle submit examples/workflows/quickstart --wait"})
    public static final class SubmitCommand extends RunReportingCommand implements Callable<Integer> {

        @Mixin
        private ApplicationOptions application = new ApplicationOptions();

        @Option(
                names = "--allow-duplicate",
                description = "Start it although another of its name is live. Both then run.")
        private boolean allowDuplicate;

        @Option(
                names = "--wait",
                description = "Wait until the server has run it to its end, and exit 0 only if it SUCCEEDED.")
        private boolean await;

        @Override
        public Integer call() throws InterruptedException {
            Ladle api = ladle().api();
            Request request = application.request();
            String id = (allowDuplicate ? api.submit(request) : api.submitUnlessLive(request)).id();
            if (!wantsJson()) {
                println(id);
                invocation().out().flush();
            }
            Run run = awaitServer(ladle().runStore(), id);
            if (run.abandoned()) {
                remark(NO_SERVER);
            }
            if (await) {
                RunReport report = api.await(id);
                print(report, false);
                return report.succeeded() ? 0 : 1;
            }
            if (wantsJson()) {
                invocation().print(RunJson.of(run, Optional.empty()));
            }
            return 0;
        }
    }

    @Command(
            name = "deploy",
            description = {
                "Hand a coordinator or bundle to the server, or update the one of that name.",
                "It prints the difference. An update keeps the run's id, and goes on after its last nominal time."
            },
            footer = {
                "  ladle deploy nightly --dry-run",
                "  ladle deploy nightly/job.properties -D end=2030-01-01T00:00Z"
            })
    public static final class DeployCommand extends Subcommand implements Callable<Integer> {

        @Mixin
        private ApplicationOptions application = new ApplicationOptions();

        @Option(names = "--dry-run", description = "Print what would change, and change nothing.")
        private boolean dryRun;

        @Option(
                names = "--allow-duplicate",
                description =
                        "Go ahead although another coordinator of the same name runs, or has run, its nominal times.")
        private boolean allowDuplicate;

        @Override
        public Integer call() throws InterruptedException {
            Deployment.Option[] options = Stream.of(Deployment.Option.values())
                    .filter(option -> switch (option) {
                        case DRY_RUN -> dryRun;
                        case ALLOW_DUPLICATE -> allowDuplicate;
                    })
                    .toArray(Deployment.Option[]::new);
            Deployment deployment = ladle().api().deploy(application.request(), options);
            print(json(deployment), () -> print(deployment));
            invocation().out().flush();
            if (!dryRun) {
                remarkIfUndriven(deployment.id().orElseThrow(), deployment.outcome());
            }
            return 0;
        }

        private void remarkIfUndriven(String id, Outcome outcome) throws InterruptedException {
            RunStore runs = ladle().runStore();
            Run run = outcome == Outcome.UNCHANGED ? runs.get(id) : awaitServer(runs, id);
            if (run.abandoned()) {
                remark(runs.served(id) ? NO_SERVER : "No process drives it. To continue: ladle resume " + id);
            }
        }

        private void print(Deployment deployment) {
            deployment.differences().forEach(difference -> {
                diff(difference).forEach(this::println);
                println("");
            });
            println(heading(lower(deployment.kind()) + " " + deployment.name(), deployment.id(), deployment.outcome()));
            for (Deployment.Schedule coordinator : deployment.coordinators()) {
                String indent = deployment.kind() == RunKind.BUNDLE ? "  " : "";
                if (deployment.kind() == RunKind.BUNDLE) {
                    println(indent + heading(coordinator.name(), coordinator.id(), coordinator.outcome()));
                }
                coordinator.notes().forEach(note -> println(indent + "  " + note));
            }
        }

        private String heading(String name, Optional<String> id, Outcome outcome) {
            return name + id.map(known -> " (" + known + ")").orElse("") + ": "
                    + (outcome == Outcome.UNCHANGED ? "no change" : (dryRun ? "would be " : "") + lower(outcome));
        }

        private ObjectNode json(Deployment deployment) {
            ObjectNode result = JsonNodeFactory.instance.objectNode();
            deployment.id().ifPresent(id -> result.put("id", id));
            result.put("kind", lower(deployment.kind()))
                    .put("name", deployment.name())
                    .put("outcome", deployment.outcome().name())
                    .put("dryRun", dryRun);
            ArrayNode differences = result.putArray("differences");
            deployment
                    .differences()
                    .forEach(difference -> differences
                            .addObject()
                            .put("part", difference.part())
                            .put("diff", String.join("\n", diff(difference))));
            ArrayNode coordinators = result.putArray("coordinators");
            for (Deployment.Schedule coordinator : deployment.coordinators()) {
                ObjectNode entry = coordinators.addObject();
                coordinator.id().ifPresent(id -> entry.put("id", id));
                entry.put("name", coordinator.name())
                        .put("outcome", coordinator.outcome().name());
                coordinator.next().ifPresent(time -> entry.put("nextNominalTime", time.toString()));
                coordinator.notes().forEach(entry.putArray("notes")::add);
            }
            return result;
        }

        private static List<String> diff(Deployment.Difference difference) {
            List<String> lines = UnifiedDiff.lines(difference.part(), difference.before(), difference.after());
            return lines.isEmpty()
                    ? List.of(difference.part() + ": only a password or the ends of lines differ")
                    : lines;
        }

        private static String lower(Enum<?> value) {
            return value.name().toLowerCase(Locale.ROOT);
        }
    }
}
