package dev.ladle.app.runs;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.ladle.app.terminal.CliInvocation;
import dev.ladle.app.terminal.TerminalFormat;
import dev.ladle.app.terminal.TextTable;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunFilter;
import dev.ladle.metastore.runs.RunStatus;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "runs",
        description = "List runs, newest first.",
        footerHeading = "%nExamples:%n",
        footer = {"  ladle runs", "  ladle runs --status killed --name orders -n 200"})
public final class RunsCommand implements Runnable {
    private final CliInvocation invocation;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "COUNT",
            description = "List at most this many (default: ${DEFAULT-VALUE}).")
    private int limit = 100;

    @Option(names = "--status", paramLabel = "STATUS", description = "Only runs that are ${COMPLETION-CANDIDATES}.")
    private @Nullable RunStatus status;

    @Option(names = "--name", paramLabel = "NAME", description = "Only runs of this name.")
    private @Nullable String name;

    @Option(names = "--json", description = "Print a list with one object for each run.")
    private boolean json;

    public RunsCommand(CliInvocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public void run() {
        if (limit < 1) {
            throw new LadleException("--limit must be 1 or more");
        }
        List<Run> runs =
                invocation.ladle().runs(new RunFilter(Optional.ofNullable(status), Optional.ofNullable(name), limit));
        if (json) {
            invocation.print(JsonNodeFactory.instance
                    .arrayNode()
                    .addAll(runs.stream().map(RunJson::of).toList()));
            return;
        }
        TextTable table = new TextTable("ID", "NAME", "STATUS", "STARTED", "TIME", "STARTED BY");
        runs.forEach(run -> table.add(
                run.id(),
                run.name(),
                RunSummary.status(run),
                TerminalFormat.time(run.started()),
                run.ended()
                        .map(end -> TerminalFormat.duration(run.started(), end))
                        .orElse(""),
                run.parentId().map(RunSummary::number).orElse("")));
        table.print(invocation.out());
        if (runs.isEmpty() || runs.size() == limit) {
            invocation
                    .err()
                    .println(runs.isEmpty() ? "No runs." : "These are the newest " + limit + "; -n lists more.");
        }
    }
}
