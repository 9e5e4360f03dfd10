package dev.ladle.app.runs;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.ladle.app.terminal.Subcommand;
import dev.ladle.app.terminal.TerminalFormat;
import dev.ladle.app.terminal.TextTable;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.workflow.FailureCauseFinder;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunFilter;
import dev.ladle.metastore.runs.RunStatus;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that list, show and delete stored runs. */
public final class RunHistoryCommands {
    private RunHistoryCommands() {}

    @Command(
            name = "runs",
            description = "List runs, newest first.",
            footer = {"  ladle runs", "  ladle runs --status killed --name orders -n 200"})
    public static final class RunsCommand extends Subcommand implements Runnable {

        @Option(
                names = {"-n", "--limit"},
                paramLabel = "COUNT",
                description = "List at most this many (default: ${DEFAULT-VALUE}).")
        private int limit = 100;

        @Option(names = "--status", paramLabel = "STATUS", description = "Only runs that are ${COMPLETION-CANDIDATES}.")
        private @Nullable RunStatus status;

        @Option(names = "--name", paramLabel = "NAME", description = "Only runs of this name.")
        private @Nullable String name;

        @Override
        public void run() {
            requireLimit(limit);
            List<Run> runs =
                    ladle().api().runs(new RunFilter(Optional.ofNullable(status), Optional.ofNullable(name), limit));
            FailureCauseFinder causes = ladle().inspector().causes();
            if (wantsJson()) {
                ArrayNode list = JsonNodeFactory.instance.arrayNode();
                runs.forEach(run -> list.add(RunJson.of(run, causes.of(run))));
                invocation().print(list);
                return;
            }
            TextTable table = new TextTable("ID", "NAME", "STATUS", "STARTED", "TIME", "STARTED BY", "CAUSE");
            runs.forEach(run -> table.add(
                    run.id(),
                    run.name(),
                    RunSummaryPrinter.status(run),
                    TerminalFormat.time(run.started()),
                    run.ended()
                            .map(end -> TerminalFormat.duration(run.started(), end))
                            .orElse(""),
                    run.parentId().map(RunSummaryPrinter::number).orElse(""),
                    causes.of(run).map(cause -> cause.line(100)).orElse("")));
            print(table);
            if (runs.isEmpty() || runs.size() == limit) {
                remark(runs.isEmpty() ? "No runs." : "These are the newest " + limit + "; -n lists more.");
            }
        }
    }

    @Command(
            name = "logs",
            description = "Print the logs of a run's attempts, and of the runs that it started.",
            footer = {"  ladle logs 12", "  ladle logs 12 export"})
    public static final class LogsCommand extends Subcommand implements Callable<Integer> {

        @Parameters(index = "0", paramLabel = "ID", description = ExistingRunCommand.ID)
        private String id = "";

        @Parameters(index = "1", arity = "0..1", paramLabel = "NODE", description = "Only this step.")
        private @Nullable String node;

        @Override
        public Integer call() throws IOException {
            if (wantsJson()) {
                JsonLogWriter json = new JsonLogWriter(invocation().out());
                readInto(json);
                json.finish();
            } else {
                readInto(invocation().out()::println);
            }
            return 0;
        }

        private void readInto(RunLogReader.Lines lines) {
            Run run = ladle().runStore().get(id);
            RunLogReader log = new RunLogReader(ladle(), (runId, line) -> line, lines);
            if (node == null) {
                log.print(run);
            } else if (!log.print(run, node)) {

                throw new LadleException("run " + run.id() + " has not come to a step " + node + ". 'ladle show " + id
                        + "' lists its steps");
            }
        }
    }

    @Command(
            name = "purge",
            description = "Delete old runs and their logs. Saved jobs and cursors stay.",
            footerHeading = "%nExample:%n",
            footer = "  ladle purge --older-than 90")
    public static final class PurgeCommand extends Subcommand implements Runnable {

        @Option(
                names = "--older-than",
                required = true,
                paramLabel = "DAYS",
                description = "Delete the runs that ended more than DAYS days ago.")
        private int days;

        @Override
        public void run() {
            if (days < 0) {
                throw new LadleException("--older-than cannot be negative");
            }
            int purged = ladle().api().purge(Instant.now().minus(Duration.ofDays(days)));
            ladle().audit(
                            "purge",
                            TerminalFormat.count(purged, "run"),
                            "older than " + TerminalFormat.count(days, "day"));
            print(
                    JsonNodeFactory.instance.objectNode().put("deleted", purged),
                    () -> println("Deleted " + TerminalFormat.count(purged, "run") + "."));
        }
    }
}
