package dev.ladle.app.store;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.ladle.app.sqoop.SqoopLauncher;
import dev.ladle.app.terminal.Subcommand;
import dev.ladle.app.terminal.TerminalFormat;
import dev.ladle.app.terminal.TextTable;
import dev.ladle.metastore.jobs.CursorMove;
import dev.ladle.sqoop.LogSubscriptionCommands;
import dev.ladle.sqoop.api.TransferClient;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "cursors",
        description = "List the cursors of incremental imports, show their history, or set or reset one.",
        footer = {
            "  ladle cursors",
            "  ladle cursors history orders",
            "  ladle cursors set orders '2024-02-29 00:00:00'",
            "  ladle cursors reset 'shop#orders'"
        })
public final class CursorsCommand extends Subcommand implements Runnable {
    private static final String NAME = "A cursor's name, or a saved job's.";

    @Override
    public void run() {
        list();
    }

    @Command(name = "list", description = "List each cursor with its last value.")
    void list() {
        print(invocation().transfers().cursors());
    }

    @Command(name = "history", description = "List a cursor's moves, newest first.")
    void history(
            @Parameters(paramLabel = "NAME", description = NAME) String given,
            @Option(
                            names = {"-n", "--limit"},
                            paramLabel = "COUNT",
                            defaultValue = "100",
                            description = "List at most this many (default: ${DEFAULT-VALUE}).")
                    int limit) {
        requireLimit(limit);
        print(invocation().transfers().cursorHistory(given, limit));
    }

    @Command(
            name = "set",
            description = "Move a cursor, up or down. The next import starts there, and reads again whatever it had"
                    + " read above that value.")
    void set(
            @Parameters(paramLabel = "NAME", description = NAME) String given,
            @Parameters(paramLabel = "VALUE", description = "As --last-value would be written.") String value) {
        TransferClient transfers = invocation().transfers();
        String before = transfers.cursor(given).flatMap(CursorMove::lastValue).orElse("its start");
        transfers.setCursor(given, value);
        String name = transfers.cursor(given).orElseThrow().name();
        remark(name + " moved from " + before + " to " + value + ".");
    }

    @Command(
            name = "reset",
            description =
                    "Forget a cursor. Under --incremental auto or log, the next run reloads the table of JOB#TABLE,"
                            + " or all tables of JOB. The latter also drops the job's replication slot and publication.")
    void reset(
            @Parameters(index = "0", paramLabel = "NAME", description = NAME) String given,
            @Parameters(
                            index = "1..*",
                            arity = "0..*",
                            paramLabel = "FLAG",
                            description = "After --: another login to the job's source.")
                    @Nullable
                    List<String> login,
            @Option(
                            names = "--force",
                            description = "Go on if the slot cannot be dropped, and print how to drop it by hand.")
                    boolean force) {
        ladle().installation()
                .jobs()
                .tables()
                .named(given)
                .ifPresent(job -> invocation().command("reset", workplace -> {
                    new LogSubscriptionCommands(ladle(), workplace, new SqoopLauncher.Terminal(invocation()), job.job())
                            .end(Objects.requireNonNullElse(login, List.of()), force);
                    return job;
                }));
        invocation().transfers().resetCursor(given);
        remark(given + " starts anew with its next run.");
    }

    private void print(List<CursorMove> moves) {
        if (wantsJson()) {
            ArrayNode list = JsonNodeFactory.instance.arrayNode();
            moves.forEach(move -> list.addObject()
                    .put("name", move.name())
                    .put("lastValue", move.lastValue().orElse(null))
                    .put("changed", move.changed().toString())
                    .put("rows", move.rows())
                    .put("commit", move.commit().orElse(null))
                    .put("run", move.run().orElse(null))
                    .put("destination", move.destination().orElse(null)));
            invocation().print(list);
            return;
        }
        TextTable table = new TextTable("NAME", "LAST VALUE", "CHANGED", "ROWS", "BY", "DESTINATION");
        moves.forEach(move -> table.add(
                move.name(),
                move.lastValue().orElse("none"),
                TerminalFormat.time(move.changed()),
                move.destination().isPresent() ? TerminalFormat.count(move.rows()) : "",
                move.run().orElse(move.commit().isPresent() ? "sqoop" : "set"),
                move.destination().orElse("")));
        print(table);
        if (moves.isEmpty()) {
            remark("No cursor has moved yet.");
        }
    }
}
