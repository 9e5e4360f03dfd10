package dev.ladle.sqoop.tools;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.task.Monitor;
import dev.ladle.sqoop.host.Transfers;
import dev.ladle.sqoop.options.FormatFlags;
import dev.ladle.sqoop.options.TableFlags;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.directory.FileSource;
import dev.ladle.transfer.format.TypeMode;
import dev.ladle.transfer.load.TableDestination;
import dev.ladle.transfer.load.TargetTable;
import dev.ladle.transfer.pipeline.Source;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.storage.Location;
import java.io.IOException;

/** {@code export}, and the load of any other tool that exports. */
public final class ExportTool {
    private final ToolInvocation call;
    private final Transfers transfers;

    public ExportTool(ToolInvocation call) {
        this.call = call;
        this.transfers = call.transfers();
    }

    ActionResult run() throws IOException {
        SqoopCommand command = call.command();
        Location directory = transfers.locateInput(command.required(Flag.EXPORT_DIR));
        transfers.requireReachable(directory);

        ConnectionOptions connection = call.connection();
        TargetTable target = TableFlags.target(command);
        boolean byPosition = target.procedure().isPresent() || !target.columns().isEmpty();
        FileSource files = new FileSource(
                transfers.environment(), directory, RecordFormats.input(call), byPosition, transfers.inputChecks());
        new TimeZoneCheck(call).beforeExport(connection, target, directory);
        return run(files, connection, target);
    }

    /** Exports the records of any source. */
    public ActionResult run(Source source, ConnectionOptions connection, TargetTable target) {
        SandboxWriteGuard.permit(connection, call.workplace(), "export to " + target.name());
        boolean rounds = FormatFlags.types(call.command(), call.workplace().settings()) == TypeMode.SQOOP;
        TableDestination table = new TableDestination(
                transfers.environment(), connection, target, call.command().has(Flag.VALIDATE), rounds);
        TransferResult result = transfers.run(source, table, call.prepare());
        Monitor monitor = call.workplace().monitor();
        // Scripts take their row counts from these words of Sqoop's.
        monitor.info("Exported " + result.rows() + " records.");
        if (!result.counters().isEmpty()) {
            monitor.info("Rows inserted: " + result.count(TransferResult.INSERTED) + ", updated: "
                    + result.count(TransferResult.UPDATED) + ". Records superseded: "
                    + result.count(TransferResult.SUPERSEDED) + ".");
        }
        return ToolResults.ofExport(result);
    }
}
