package dev.ladle.sqoop.tools;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.sqoop.host.Transfers;
import dev.ladle.sqoop.options.ConnectionFlags;
import dev.ladle.sqoop.options.ImportFlags;
import dev.ladle.sqoop.options.TableFlags;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.TableCoverage;
import dev.ladle.transfer.directory.DirectoryTarget;
import dev.ladle.transfer.directory.DirectoryVerifier;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.TypeMode;
import dev.ladle.transfer.pipeline.PrepareAction;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.sqlsource.SqlSource;
import dev.ladle.transfer.sqlsource.SqlSourceSpec;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.verify.Verification;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** {@code import} and {@code import-all-tables}. */
public final class ImportTool {
    private final ToolInvocation call;
    private final Transfers transfers;

    public ImportTool(ToolInvocation call) {
        this(call, call.transfers());
    }

    private ImportTool(ToolInvocation call, Transfers transfers) {
        this.call = call;
        this.transfers = transfers;
    }

    ActionResult run() throws IOException {
        return ToolResults.ofImport(call, runImport(plan(call.command(), call.connection()), call.prepare()));
    }

    ActionResult runAll() throws IOException {
        ConnectionOptions connection = call.connection();
        IntoDirectories importer = new IntoDirectories(connection, RecordFormats.output(call));
        return new AllTablesImport(call, connection, importer).run(tableCommands(connection));
    }

    /** No source is opened, so no password is fetched. */
    boolean outputIntact() throws IOException {
        SqoopCommand anonymous = call.command().without(Flag.P, Flag.PASSWORD_FILE, Flag.PASSWORD_ALIAS);
        return isIntact(plan(anonymous, ConnectionFlags.of(anonymous, call.workplace(), call.console())));
    }

    boolean allOutputIntact() throws IOException {
        ConnectionOptions connection = call.connection();
        for (SqoopCommand table : tableCommands(connection)) {
            if (!isIntact(plan(table, connection))) {
                return false;
            }
        }
        return true;
    }

    private boolean isIntact(Plan plan) throws IOException {
        return transfers.outputGuard().isIntact(transfers.source(plan.source()), plan.target());
    }

    Verification verify(int listed, boolean repair) throws IOException {
        Plan plan = plan(call.command(), call.connection());
        SqlSource source = transfers.source(plan.source());
        DirectoryVerifier verifier = new DirectoryVerifier(
                transfers.environment(), plan.target(), plan.format(), source.deliversChangedRows());
        if (repair) {
            transfers.requireReachable(plan.target().directory());
            new TimeZoneCheck(call)
                    .beforeImport(plan.source().connection(), plan.source().rows(), Optional.of(plan.format()));
            long rows = verifier.repair(
                    source.reading(SqlSource.Rows.NEW_AND_ALL_LATE), source.reading(SqlSource.Rows.DELIVERED));
            call.workplace().monitor().info("Retrieved " + rows + " records.");
        }
        return verifier.verify(source.reading(SqlSource.Rows.PASSED), listed);
    }

    private TransferResult runImport(Plan plan, PrepareAction prepare) throws IOException {
        new TimeZoneCheck(call)
                .beforeImport(plan.source().connection(), plan.source().rows(), Optional.of(plan.format()));
        TransferResult result = transfers.run(
                transfers.source(plan.source()),
                transfers.directory(plan.target(), plan.format(), Optional.empty()),
                prepare);
        // Scripts take their row counts from these words of Sqoop's.
        call.workplace().monitor().info("Retrieved " + result.rows() + " records.");
        // An action's directory is thrown away, and its schema file would be too.
        if (plan.format().format().equals(FormatOptions.AVRO) && call.origin().isEmpty()) {
            Path directory = call.localFiles()
                    .forWriting(call.command().text(Flag.OUTDIR).orElse("."));
            AvroSchemaFile.write(plan.target().directory(), directory, transfers.context());
        }
        return result;
    }

    private Plan plan(SqoopCommand command, ConnectionOptions connection) throws IOException {
        DirectoryTarget destination =
                ImportFlags.destination(command, call.workplace().settings(), transfers::locate);
        ImportFlags.requireReplaceable(command, call.workplace().files());
        FormatOptions format = RecordFormats.output(call);
        SqlSourceSpec source = new SqlSourceSpec(
                connection,
                TableFlags.source(command),
                ImportFlags.incremental(command, call.tracking()),
                format.zone(),
                command.has(Flag.VALIDATE));
        return new Plan(source, destination, format);
    }

    /** The import of each table that {@code import-all-tables} reads. No row is part of two of them. */
    public List<SqoopCommand> tableCommands(ConnectionOptions connection) {
        List<TableCoverage> shares;
        List<String> chosen;
        try (Database database = Database.connect(connection, transfers.context())) {
            chosen = withoutExcluded(database.tables());
            shares = database.shares(chosen);
        }
        Set<String> chosenNames = Set.copyOf(chosen);
        List<SqoopCommand> commands = new ArrayList<>();
        for (TableCoverage share : shares) {
            reportIncluded(share, chosenNames);
            SqoopCommand command = call.command().with(Flag.TABLE, share.table());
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

    private void reportIncluded(TableCoverage share, Set<String> chosen) {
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

    private record Plan(SqlSourceSpec source, DirectoryTarget target, FormatOptions format) {}

    private final class IntoDirectories implements AllTablesImport.TableImporter {
        private final ConnectionOptions connection;
        private final FormatOptions format;

        IntoDirectories(ConnectionOptions connection, FormatOptions format) {
            this.connection = connection;
            this.format = format;
        }

        @Override
        public Optional<String> lastingDestination() {
            Location warehouse =
                    transfers.locate(call.command().text(Flag.WAREHOUSE_DIR).orElse("."));
            // A table that arrived without --sqoop-types would be written just the same with it.
            TypeMode types = format.types() == TypeMode.SQOOP ? TypeMode.DEFAULT : format.types();
            return Optional.of(
                    transfers.canonical(warehouse).text() + "\n" + format.withTypes(types, format.avroDecimals()));
        }

        @Override
        public Optional<Location> directory(SqoopCommand table) {
            return Optional.of(ImportFlags.directory(table, transfers::locate));
        }

        @Override
        public TransferResult run(SqoopCommand table, Transfers ofPass, Runnable prepare) throws IOException {
            return new ImportTool(call, ofPass).runImport(plan(table, connection), prepare::run);
        }
    }
}
