package dev.ladle.sqoop.tools;

import dev.ladle.connector.ExportRequest;
import dev.ladle.connector.Flag;
import dev.ladle.connector.TransferConnector;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.task.Monitor;
import dev.ladle.sqoop.options.FormatFlags;
import dev.ladle.sqoop.options.TableFlags;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.format.TypeMode;
import dev.ladle.transfer.load.TableDestination;
import dev.ladle.transfer.load.TargetTable;
import dev.ladle.transfer.pipeline.Transfer;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.storage.Location;
import java.io.IOException;
import java.util.Optional;

/** {@code export}, and the connectors' tools that export. */
final class ExportTool {
    private ExportTool() {}

    static ActionResult run(ToolInvocation call) throws IOException {
        ConnectionOptions connection = call.connection();
        ExportRequest request =
                new ExportRequest(call, call.environment(), connection, TableFlags.target(call.command()));
        Optional<TransferConnector> connector = call.connector();
        ExportRequest.Input input = connector.isPresent() ? connector.get().exportInput(request) : files(call, request);
        TargetTable target = input.target();
        new UnknownTimeZoneGuard(call).beforeExport(connection, target);
        SandboxDatabaseWriteGuard.permit(connection, call.workplace(), "export to " + target.name());
        boolean rounds = FormatFlags.types(call.command(), call.workplace().settings()) == TypeMode.SQOOP;
        TableDestination table = new TableDestination(
                request.environment(), connection, target, call.command().has(Flag.VALIDATE), rounds);
        TransferResult result = Transfer.run(request.environment(), input.source(), table, call.prepare());
        Monitor monitor = call.workplace().monitor();
        // Scripts take their row counts from these words of Sqoop's.
        monitor.info("Exported " + result.rows() + " records.");
        if (!result.counters().isEmpty()) {
            monitor.info("Rows inserted: " + result.count(TransferResult.INSERTED) + ", updated: "
                    + result.count(TransferResult.UPDATED) + ". Records superseded: "
                    + result.count(TransferResult.SUPERSEDED) + ".");
        }
        return SqoopActionOutputs.ofExport(result);
    }

    private static ExportRequest.Input files(ToolInvocation call, ExportRequest request) throws IOException {
        Location directory = call.locateInput(call.command().required(Flag.EXPORT_DIR));
        return new ExportRequest.Input(request.files(directory, FormatOptionsResolver.input(call)), request.target());
    }
}
