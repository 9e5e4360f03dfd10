package dev.ladle.sqoop.tools;

import dev.ladle.connector.Flag;
import dev.ladle.connector.ImportRequest;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.TableImporter;
import dev.ladle.connector.Tool;
import dev.ladle.engine.error.LadleException;
import dev.ladle.sqoop.arguments.SqoopFlagRules;
import dev.ladle.sqoop.options.ImportFlags;
import dev.ladle.sqoop.tables.JobCursorName;
import dev.ladle.sqoop.tables.TableChoice;
import dev.ladle.sqoop.tables.TableModeChooser;
import dev.ladle.sqoop.tables.TableSelection;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.sqlsource.DatabaseTableSource;
import dev.ladle.transfer.verify.ImportVerifier;
import dev.ladle.transfer.verify.TransferVerificationResult;
import dev.ladle.transfer.work.UserErrors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Compares the destination of an import with its source, table by table. */
public final class VerifyTool {
    private final ToolInvocation call;
    private final Optional<String> cursor;
    private final int listed;

    /** It lists up to {@code listed} keys for each kind of difference. */
    public VerifyTool(NamedImport found, int listed) {
        SqoopCommand command = found.call().command();
        if (!command.runs(Tool.IMPORT) && !command.runs(Tool.IMPORT_ALL_TABLES)) {
            throw new LadleException("Only an import can be verified, and this job runs " + command.tool());
        }
        SqoopFlagRules.check(command, found.call().connectors());
        this.call = found.call().loggingIn();
        this.cursor = found.cursor();
        this.listed = listed;
    }

    /** Verifies, after a repair if asked. */
    public List<VerifiedTable> run(boolean repair) throws IOException {
        boolean wholeTables = call.command().runs(Tool.IMPORT_ALL_TABLES) || ImportFlags.followsLog(call.command());
        if (wholeTables && repair) {
            throw new LadleException("This job has nothing to repair by a check column. Run it again instead."
                    + " After 'ladle cursors reset JOB#TABLE', that run reloads the table.");
        }
        try (TableImporter importer = call.importer()) {
            return wholeTables
                    ? verifyEach(importer)
                    : List.of(new VerifiedTable(
                            Optional.empty(), false, Optional.of(verifyOne(importer, repair)), Optional.empty()));
        }
    }

    private TransferVerificationResult verifyOne(TableImporter importer, boolean repair) throws IOException {
        ImportRequest request = call.importRequest(call.connection(), call.environment());
        ImportVerifier verifier = verifierOf(importer, request);
        DatabaseTableSource source = request.sqlSource();
        Optional<String> own = source.identify(verifier.traits()).cursor();
        // With another cursor, it would find no row to be due.
        if (cursor.isPresent() && !cursor.equals(own)) {
            throw new LadleException(
                    "The cursor " + cursor.get() + " belongs to an import with another URL, table, query, " + Flag.WHERE
                            + " or " + Flag.CHECK_COLUMN + ". Give that import's after a lone --");
        }
        if (repair && own.isEmpty()) {
            throw new LadleException("Only an incremental import can be repaired. Run this job again instead.");
        }
        if (repair) {
            new UnknownTimeZoneGuard(call).beforeImport(request);
            long rows = verifier.repair(
                    source.reading(DatabaseTableSource.Rows.NEW_AND_ALL_LATE),
                    source.reading(DatabaseTableSource.Rows.DELIVERED));
            call.workplace().monitor().info("Retrieved " + rows + " records.");
        }
        return verifier.verify(source.reading(DatabaseTableSource.Rows.PASSED), listed);
    }

    /** A table that cannot be compared does not stop the others. */
    private List<VerifiedTable> verifyEach(TableImporter importer) {
        ConnectionOptions connection = call.connection();
        List<TableChoice> choices;
        try (Database database = Database.connect(connection, call.transferContext())) {
            choices = new TableModeChooser(call).choose(new TableSelection(call).commands(database), database);
        }
        if (choices.isEmpty()) {
            throw new LadleException(connection.address() + " has no table to verify");
        }
        String job = cursor.orElseGet(() -> JobCursorName.of(call, call.tracking(), connection));
        boolean several = call.command().runs(Tool.IMPORT_ALL_TABLES);
        List<VerifiedTable> verified = new ArrayList<>();
        for (TableChoice choice : choices) {
            Optional<String> name = Optional.of(choice.table()).filter(any -> several);
            try {
                TransferVerificationResult result =
                        UserErrors.explained(() -> verify(importer, requestOf(choice, importer, connection, job)));
                verified.add(new VerifiedTable(name, !choice.onlyAdds(), Optional.of(result), Optional.empty()));
            } catch (LadleException e) {
                call.workplace().cancellation().throwIfRequested();
                if (!several) {
                    throw e;
                }
                String error = call.workplace().mask(String.valueOf(e.getMessage()));
                verified.add(new VerifiedTable(name, true, Optional.empty(), Optional.of(error)));
            }
        }
        return verified;
    }

    /** All rows are due, unless they are only added by a check column. */
    private ImportRequest requestOf(
            TableChoice choice, TableImporter importer, ConnectionOptions connection, String job) {
        SqoopCommand whole = choice.command().without(Flag.INCREMENTAL, Flag.CHECK_COLUMN);
        if (!choice.key().isEmpty()) {
            whole = whole.with(Flag.MERGE_KEY, String.join(",", choice.key()));
        }
        ImportRequest request = call.with(whole).importRequest(connection, call.environment());
        if (!choice.onlyAdds()) {
            return request;
        }
        if (choice.checkColumn().isEmpty()) {
            throw new LadleException("With " + Flag.APPEND
                    + " the destination holds changes and not the table's rows, so it cannot be verified");
        }
        return new AutoTableImport(call, importer, new TableModeChooser(call).replacingFlag(), job, choice)
                .continuing(request);
    }

    private TransferVerificationResult verify(TableImporter importer, ImportRequest request) throws IOException {
        return verifierOf(importer, request)
                .verify(request.sqlSource().reading(DatabaseTableSource.Rows.PASSED), listed);
    }

    private static ImportVerifier verifierOf(TableImporter importer, ImportRequest request) throws IOException {
        return importer.verifier(request)
                .orElseThrow(() -> new LadleException(
                        "Only an import into a directory, an Iceberg table or a database can be verified"));
    }
}
