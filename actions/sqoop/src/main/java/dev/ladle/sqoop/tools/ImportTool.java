package dev.ladle.sqoop.tools;

import dev.ladle.engine.action.ActionResult;
import dev.ladle.sqoop.arguments.Command;
import dev.ladle.sqoop.arguments.Flag;
import dev.ladle.sqoop.host.Transfers;
import dev.ladle.sqoop.options.ConnectionFlags;
import dev.ladle.sqoop.options.ImportFlags;
import dev.ladle.sqoop.options.TableFlags;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.TableShare;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.importing.Destination;
import dev.ladle.transfer.importing.ImportPlan;
import dev.ladle.transfer.importing.ImportResult;
import dev.ladle.transfer.verify.Verification;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** {@code import} and {@code import-all-tables}. */
public final class ImportTool {
    private final Call call;
    private final Transfers transfers;

    public ImportTool(Call call) {
        this.call = call;
        this.transfers = call.transfers();
    }

    ActionResult run() throws IOException {
        Command command = call.command();
        ImportPlan plan = plan(command, call.connection());
        requireKnownZone(plan);
        ImportResult result = runImport(plan, call.prepare());
        return Results.ofImport(call, result);
    }

    /** Each table is a commit of its own. All plans are made first, so that a fault in one stops all. */
    ActionResult runAll() throws IOException {
        ConnectionOptions connection = call.connection();
        List<ImportPlan> plans = planAll(connection);
        plans.forEach(this::requireKnownZone);
        long rows = 0;
        long bytes = 0;
        Runnable prepare = call.prepare();
        for (ImportPlan plan : plans) {
            call.workplace().monitor().info("Importing " + plan.source().table().orElseThrow());
            ImportResult result = runImport(plan, prepare);
            prepare = () -> {};
            rows += result.rows();
            bytes += result.bytes();
        }
        if (plans.isEmpty()) {
            call.workplace().monitor().warn(connection.address() + " has no table to import");
            prepare.run();
        }
        return Results.ofTransfer(rows, bytes, Optional.empty());
    }

    /** No source is opened, so no password is fetched. */
    boolean outputIntact() throws IOException {
        Command anonymous = call.command().without(Flag.P, Flag.PASSWORD_FILE, Flag.PASSWORD_ALIAS);
        return transfers.outputIntact(plan(anonymous, ConnectionFlags.of(anonymous, call.workplace(), call.console())));
    }

    boolean allOutputIntact() throws IOException {
        return planAll(call.connection()).stream().allMatch(transfers::outputIntact);
    }

    private List<ImportPlan> planAll(ConnectionOptions connection) throws IOException {
        List<ImportPlan> plans = new ArrayList<>();
        for (Command table : tableCommands(connection)) {
            plans.add(plan(table, connection));
        }
        return plans;
    }

    Verification verify(int listed) throws IOException {
        return transfers.verify(plan(call.command(), call.connection()), listed);
    }

    private void requireKnownZone(ImportPlan plan) {
        new ZoneCheck(call).beforeImport(plan.connection(), plan.source(), Optional.of(plan.format()));
    }

    private ImportResult runImport(ImportPlan plan, Runnable prepare) {
        ImportResult result = transfers.runImport(plan, prepare);
        // Scripts take their row counts from these words of Sqoop's.
        call.workplace().monitor().info("Retrieved " + result.rows() + " records.");
        // An action's directory is thrown away, and its schema file would be too.
        if (plan.format().format().equals(FormatOptions.AVRO) && call.origin().isEmpty()) {
            Path directory = call.localFiles()
                    .forWriting(call.command().text(Flag.OUTDIR).orElse("."));
            AvroSchemaFile.write(plan.destination().directory(), directory, transfers.site());
        }
        return result;
    }

    private ImportPlan plan(Command command, ConnectionOptions connection) throws IOException {
        Destination destination =
                ImportFlags.destination(command, call.workplace().settings(), transfers::locate);
        ImportFlags.requireReplaceable(command, call.workplace().files());
        return new ImportPlan(
                connection,
                TableFlags.source(command),
                RecordFormats.output(call),
                destination,
                ImportFlags.incremental(command, call.tracking()),
                command.has(Flag.VALIDATE));
    }

    /** The import of each table that {@code import-all-tables} reads. No row is part of two of them. */
    public List<Command> tableCommands(ConnectionOptions connection) {
        List<TableShare> shares;
        List<String> chosen;
        try (Database database = Database.connect(connection, transfers.site())) {
            chosen = withoutExcluded(database.tables());
            shares = database.shares(chosen);
        }
        Set<String> chosenNames = Set.copyOf(chosen);
        List<Command> commands = new ArrayList<>();
        for (TableShare share : shares) {
            reportIncluded(share, chosenNames);
            Command command = call.command().with(Flag.TABLE, share.table());
            commands.add(share.where().map(sql -> command.with(Flag.WHERE, sql)).orElse(command));
        }
        return commands;
    }

    private List<String> withoutExcluded(List<String> all) {
        List<String> tables = new ArrayList<>(all);
        for (String excluded : call.command().list(Flag.EXCLUDE_TABLES)) {
            // A table that was meant to stay out must not be copied over a difference in case.
            if (!tables.remove(excluded) && !tables.removeIf(excluded::equalsIgnoreCase)) {
                call.workplace().monitor().warn(Flag.EXCLUDE_TABLES + " names " + excluded + ", which is no table");
            }
        }
        return tables;
    }

    private void reportIncluded(TableShare share, Set<String> chosen) {
        if (share.includes().isEmpty()) {
            return;
        }
        call.workplace()
                .monitor()
                .info("The rows of " + String.join(", ", share.includes()) + " are imported with " + share.table());
        List<String> excluded =
                share.includes().stream().filter(name -> !chosen.contains(name)).toList();
        if (!excluded.isEmpty()) {
            call.workplace()
                    .monitor()
                    .warn(Flag.EXCLUDE_TABLES + " names " + String.join(", ", excluded)
                            + ", whose rows are also rows of " + share.table() + ". To leave them out, exclude "
                            + share.table() + " too");
        }
    }
}
