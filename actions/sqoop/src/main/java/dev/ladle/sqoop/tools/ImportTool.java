package dev.ladle.sqoop.tools;

import dev.ladle.connector.Flag;
import dev.ladle.connector.ImportRequest;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.TableImporter;
import dev.ladle.connector.Tool;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.metastore.jobs.SavedJobExecution;
import dev.ladle.sqoop.options.ImportFlags;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.sqlsource.IncrementalCursorOwner;
import dev.ladle.transfer.work.UserErrors;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** {@code import}, {@code import-all-tables}, and the connectors' tools that import or create a table. */
final class ImportTool {
    private ImportTool() {}

    static ActionResult run(ToolInvocation given) throws IOException {
        SqoopCommand command = given.command();
        // A log is read by one process, and only that has its changes.
        ToolInvocation call = ImportFlags.followsLog(command) ? given.inThisProcess() : given;
        if (command.has(Flag.DRY_RUN)) {
            return new TableChoicePrinter(call).dryRun();
        }
        try (TableImporter importer = call.importer()) {
            ConnectionOptions connection = call.connection();
            new CursorCommandStore(call.workplace()).recordIfTablesHaveCursors(call, connection);
            if (ImportFlags.followsLog(command)) {
                return new LogImport(call, connection, importer).run();
            }
            if (command.runs(Tool.IMPORT_ALL_TABLES)) {
                try (TableImporter recording = new RecordingTableImporter(call, connection, importer)) {
                    return new AllTablesImport(call, connection, recording).run();
                }
            }
            ImportRequest request = call.importRequest(connection, call.environment());
            TransferResult result = command.tool().kind() == Tool.Kind.CREATES_TABLE
                    ? importer.run(request)
                    : importTable(call, importer, request);
            if (ImportFlags.usesCheckColumn(command) && call.tracking() instanceof IncrementalCursorOwner.AdHoc) {
                call.console().println("To continue from here, run the import with:");
                call.console().println("  --incremental " + command.required(Flag.INCREMENTAL));
                call.console().println("  --check-column " + command.required(Flag.CHECK_COLUMN));
                result.lastValue().ifPresent(value -> call.console().println("  --last-value " + value));
            }
            return SqoopActionOutputs.ofImports(List.of(result));
        }
    }

    static TransferResult importTable(ToolInvocation call, TableImporter importer, ImportRequest request)
            throws IOException {
        new UnknownTimeZoneGuard(call).beforeImport(request);
        boolean inline = request.source().incremental().isPresent()
                && !(call.tracking() instanceof IncrementalCursorOwner.Saved);
        TransferResult result = inline ? runRecorded(call, importer, request) : importer.run(request);
        // Scripts take their row counts from these words of Sqoop's.
        String table = call.command().runs(Tool.IMPORT_ALL_TABLES)
                ? " (" + request.context().command().required(Flag.TABLE) + ")"
                : "";
        call.workplace().monitor().info("Retrieved " + result.rows() + " records." + table);
        return result;
    }

    /** Adds the import to the history of its cursor, whose name only the transfer knows. */
    private static TransferResult runRecorded(ToolInvocation call, TableImporter importer, ImportRequest request) {
        Consumer<SavedJobExecution> history =
                execution -> request.environment().log().takeLeasedCursor().ifPresent(cursor -> {
                    call.workplace().jobs().executions().addOfCursor(cursor, execution);
                    if (execution.succeeded() && call.tracking() instanceof IncrementalCursorOwner.AdHoc) {
                        new CursorCommandStore(call.workplace()).record(cursor, call.command());
                    }
                });
        return new ExecutionRecorder(call, history)
                .record(
                        () -> UserErrors.explained(() -> importer.run(request)),
                        result -> OptionalLong.of(result.rows()));
    }
}
