package dev.ladle.app.runs;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.ladle.app.terminal.Subcommand;
import dev.ladle.app.terminal.TerminalFormat;
import dev.ladle.app.terminal.TextTable;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.access.AuditEntry;
import dev.ladle.metastore.runs.OpenFailure;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "acknowledge",
        description = {
            "Take failures and kills off the console's overview. The runs keep their status.",
            "A run that fails again after a rerun shows there again."
        },
        footer = {"  ladle acknowledge 12 15", "  ladle acknowledge --all"})
public final class AcknowledgeCommand extends Subcommand implements Runnable {

    @Parameters(paramLabel = "ID", description = "A workflow, or a coordinator or bundle for all its failed instances.")
    private List<String> ids = List.of();

    @Option(names = "--all", description = "Acknowledge every failure and kill.")
    private boolean all;

    @Override
    public void run() {
        if (all != ids.isEmpty()) {
            throw new LadleException("give either the ids of runs or --all");
        }
        List<OpenFailure> open = Stream.of(false, true)
                .flatMap(killed ->
                        ladle().inspector().openFailures().latest(killed, Instant.EPOCH, Integer.MAX_VALUE).stream())
                .toList();
        List<OpenFailure> chosen = all
                ? open
                : ids.stream()
                        .flatMap(id -> ofRun(ladle().runStore().get(id), open).stream())
                        .distinct()
                        .toList();
        ladle().acknowledge(AuditEntry.localCaller(), chosen);

        ArrayNode list = JsonNodeFactory.instance.arrayNode();
        TextTable table = new TextTable("ID", "NAME", "ACKNOWLEDGED");
        for (OpenFailure failure : chosen) {
            String name = ladle().runStore().get(failure.runId()).name();
            list.addObject()
                    .put("id", failure.runId())
                    .put("name", name)
                    .put("count", failure.count())
                    .put("killedOnRequest", failure.killedOnRequest());
            table.add(
                    failure.runId(),
                    name,
                    TerminalFormat.count(failure.count(), failure.killedOnRequest() ? "kill" : "failure"));
        }
        print(list, () -> print(table));
        if (chosen.isEmpty()) {
            remark("There was no failure to acknowledge.");
        }
    }

    private List<OpenFailure> ofRun(Run run, List<OpenFailure> open) {
        if (run.kind() == RunKind.WORKFLOW && run.parentId().isPresent()) {
            throw new LadleException(
                    "the failure of run " + run.id() + " counts as one of the run that started it. Acknowledge "
                            + run.parentId().get());
        }
        Set<String> named = new HashSet<>(Set.of(run.id()));
        if (run.kind() == RunKind.BUNDLE) {
            ladle().inspector().runs().children(run.id(), 0, Integer.MAX_VALUE).forEach(child -> named.add(child.id()));
        }
        return open.stream().filter(failure -> named.contains(failure.runId())).toList();
    }
}
