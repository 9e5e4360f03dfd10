package dev.ladle.sqoop.tools;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.sqoop.host.Transfers;
import dev.ladle.sqoop.options.FormatFlags;
import dev.ladle.sqoop.options.TableFlags;
import dev.ladle.transfer.format.TypeMode;
import dev.ladle.transfer.load.ExportPlan;
import dev.ladle.transfer.load.ExportResult;
import dev.ladle.transfer.load.Exporter;
import dev.ladle.transfer.load.Supply;
import dev.ladle.transfer.load.TargetTable;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.Workers;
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
        ExportPlan plan = new ExportPlan(
                call.connection(),
                TableFlags.target(command),
                directory,
                RecordFormats.input(call),
                transfers.inputChecks(),
                command.has(Flag.VALIDATE));
        new TimeZoneCheck(call).beforeExport(plan.connection(), plan.target(), directory);
        prepare(plan);
        return transfers.reading(directory, () -> load(plan));
    }

    /** Exports records that come from elsewhere than files. */
    public ActionResult run(Supply supply, TargetTable target) throws IOException {
        ExportPlan plan =
                new ExportPlan(call.connection(), target, supply, call.command().has(Flag.VALIDATE));
        prepare(plan);
        return load(plan);
    }

    private void prepare(ExportPlan plan) {
        SandboxWriteGuard.permit(
                plan.connection(),
                call.workplace(),
                "export to " + plan.target().name());
        call.prepare().run();
    }

    private ActionResult load(ExportPlan plan) throws IOException {
        Workers workers = transfers.workers("export " + plan.target().name());
        boolean rounds = FormatFlags.types(call.command(), call.workplace().settings()) == TypeMode.SQOOP;
        ExportResult result =
                new Exporter(transfers.context(), workers, transfers.journal()).run(plan.withRounding(rounds));
        // Scripts take their row counts from these words of Sqoop's.
        call.workplace().monitor().info("Exported " + result.records() + " records.");
        result.rows()
                .ifPresent(rows -> call.workplace()
                        .monitor()
                        .info("Rows inserted: " + rows.inserted() + ", updated: " + rows.updated()
                                + ". Records superseded: " + rows.superseded() + "."));
        return ToolResults.ofExport(result);
    }
}
