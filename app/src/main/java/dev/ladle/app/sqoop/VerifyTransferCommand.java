package dev.ladle.app.sqoop;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.ladle.app.terminal.Subcommand;
import dev.ladle.app.terminal.TerminalFormat;
import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.Workplace;
import dev.ladle.sqoop.NamedImportScope;
import dev.ladle.sqoop.Sqoop;
import dev.ladle.sqoop.tools.VerifiedTable;
import dev.ladle.transfer.verify.TransferVerificationResult;
import dev.ladle.transfer.verify.TransferVerificationResult.Difference;
import dev.ladle.transfer.verify.TransferVerificationResult.Findings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description =
                "Compare an import's destination with its source, for each of its tables. Exit 1 if a row is missing, repeated or changed.",
        footer = {
            "  ladle verify orders",
            "  ladle verify orders --repair",
            "  ladle verify inline/orders/1f3a9c0e5b7d2a46",
            "  ladle verify orders -n 1000 --json -- --target-dir /data/orders"
        })
public final class VerifyTransferCommand extends Subcommand implements Callable<Integer> {

    @Parameters(index = "0", paramLabel = "NAME", description = "A saved job, or a name that 'ladle cursors' prints.")
    private String job = "";

    @Parameters(index = "1..*", paramLabel = "FLAG", description = "After --: overrides, as for 'sqoop job --exec'.")
    private List<String> overrides = List.of();

    @Option(names = "--meta-connect", paramLabel = "URL", description = "The job's group.")
    private @Nullable String group;

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "COUNT",
            description = "List at most this many keys of each kind (default: ${DEFAULT-VALUE}).")
    private int limit = 20;

    @Option(names = "--repair", description = "First import the rows that are new or missing, however old they are.")
    private boolean repair;

    @Override
    public Integer call() {
        requireLimit(limit);
        List<String> arguments = new ArrayList<>(List.of(job));
        if (group != null) {
            arguments.addAll(List.of("--meta-connect", group));
        }
        if (!overrides.isEmpty()) {
            arguments.add("--");
            arguments.addAll(overrides);
        }
        List<VerifiedTable> tables = invocation()
                .command(
                        "verify",
                        workplace -> new NamedImportScope(ladle(), job)
                                .run(workplace, (place, action) -> verify(arguments, place, action)));
        VerifiedTable first = tables.get(0);
        if (first.name().isPresent()) {
            printEach(tables);
        } else {
            print(toJson(first), () -> first.result().ifPresent(this::print));
        }
        return tables.stream().allMatch(VerifiedTable::faultless) ? 0 : 1;
    }

    private void printEach(List<VerifiedTable> tables) {
        long faulty = tables.stream().filter(table -> !table.faultless()).count();
        if (wantsJson()) {
            ObjectNode all = JsonNodeFactory.instance.objectNode().put("faultless", faulty == 0);
            all.putArray("tables")
                    .addAll(tables.stream().map(VerifyTransferCommand::toJson).toList());
            invocation().print(all);
            return;
        }
        for (VerifiedTable table : tables) {
            String name = table.name().orElseThrow().replace('\n', ' ');
            table.error().ifPresent(error -> println(name + ": NOT VERIFIED. " + error.replace('\n', ' ')));
            table.result().ifPresent(result -> {
                println(name + (table.faultless() ? ": ok. " : ": DIFFERS. ") + counts(result));
                printFindings(result, "  ");
            });
        }
        println(TerminalFormat.count(tables.size() - faulty) + " of " + TerminalFormat.count(tables.size(), "table")
                + " ok.");
    }

    private List<VerifiedTable> verify(List<String> arguments, Workplace workplace, Optional<ActionContext> action) {
        return new Sqoop(workplace, new SqoopLauncher.Terminal(invocation())).verify(arguments, action, limit, repair);
    }

    private void print(TransferVerificationResult result) {

        println(counts(result) + " " + TerminalFormat.count(result.differingRanges()) + " of "
                + TerminalFormat.count(result.ranges(), "range") + " of (" + String.join(", ", result.key())
                + ") differ.");
        printFindings(result, "");
    }

    private static String counts(TransferVerificationResult result) {
        return TerminalFormat.count(result.sourceRows(), "row") + " due from the source, "
                + TerminalFormat.count(result.destinationRows()) + " in the destination.";
    }

    private void printFindings(TransferVerificationResult result, String indent) {
        for (Difference difference : Difference.values()) {
            Findings found = result.findings().get(difference);
            if (found != null) {
                println(indent + label(difference, result) + ": " + TerminalFormat.count(found.rows(), "row"));
                found.keys()
                        .forEach(key -> println(
                                indent + "  " + TerminalFormat.printable(key).replace('\n', ' ')));
            }
        }
    }

    private static String label(Difference difference, TransferVerificationResult result) {
        return switch (difference) {
            case MISSING -> "Missing";
            case REPEATED -> "Repeated";
            case CHANGED -> "Changed";
            case ONLY_IN_DESTINATION -> "Only in the destination (deleted from the source, or changed there since)";
            case OLDER_THAN_COLUMN ->
                "Imported before the source had " + TerminalFormat.printable(String.join(" or ", result.addedColumns()))
                        + " (NULL here, a value there)";
        };
    }

    private static ObjectNode toJson(VerifiedTable table) {
        ObjectNode node = JsonNodeFactory.instance.objectNode();
        table.name().ifPresent(name -> node.put("table", name));
        node.put("faultless", table.faultless());
        table.error().ifPresent(error -> node.put("error", error));
        table.result().ifPresent(result -> fill(node, result));
        return node;
    }

    private static void fill(ObjectNode node, TransferVerificationResult result) {
        node.put("sourceRows", result.sourceRows())
                .put("destinationRows", result.destinationRows())
                .put("ranges", result.ranges())
                .put("differingRanges", result.differingRanges());
        result.key().forEach(node.putArray("key")::add);
        result.addedColumns().forEach(node.putArray("addedColumns")::add);
        for (Difference difference : Difference.values()) {
            Findings found = result.findings().getOrDefault(difference, new Findings(0, List.of()));
            String name = switch (difference) {
                case ONLY_IN_DESTINATION -> "onlyInDestination";
                case OLDER_THAN_COLUMN -> "olderThanColumn";
                default -> difference.name().toLowerCase(Locale.ROOT);
            };
            found.keys().forEach(node.putObject(name).put("rows", found.rows()).putArray("keys")::add);
        }
    }
}
