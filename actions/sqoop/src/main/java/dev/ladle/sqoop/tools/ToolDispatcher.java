package dev.ladle.sqoop.tools;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.connector.TransferConnector;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.task.Monitor;
import dev.ladle.sqoop.arguments.SqoopFlagRules;
import dev.ladle.sqoop.arguments.UnsupportedFeatures;
import dev.ladle.sqoop.connections.DatabaseSessionDemand;
import dev.ladle.sqoop.connections.DatabaseSessionReservation;
import dev.ladle.sqoop.connections.NamedConnection;
import dev.ladle.sqoop.connections.NamedConnectionStore;
import dev.ladle.sqoop.options.ArgumentSecrets;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.load.AbandonedExportRegistry;
import dev.ladle.transfer.pipeline.Compactor;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.work.UserErrors;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Hands a command to its tool. */
public final class ToolDispatcher {
    private ToolDispatcher() {}

    /** Every error that a user can fix is thrown as a {@link LadleException}. */
    public static ActionResult run(ToolInvocation call) {
        return StandaloneImportAlerts.around(call, () -> runTool(call));
    }

    private static ActionResult runTool(ToolInvocation call) {
        try {
            return UserErrors.explained(() -> dispatch(call, false));
        } catch (DriftStop e) {
            throw e.forCall(call);
        }
    }

    /** Whether the files of an import that succeeded are still as it left them. Other tools have none to lose. */
    public static boolean outputIntact(ToolInvocation call) {
        return UserErrors.explained(() -> {
            if (call.command().has(Flag.EXEC)) {
                SavedJobExecTool job = new SavedJobExecTool(call);
                // A later node may have deleted the job, and then it cannot be run again anyway.
                return !job.exists() || outputIntact(job.resolved());
            }
            if (call.command().has(Flag.CONNECTION)) {
                return outputIntact(call.loggingIn());
            }
            Tool tool = call.command().tool();
            if (tool.kind() != Tool.Kind.IMPORTS && !tool.equals(Tool.IMPORT_ALL_TABLES)) {
                return true;
            }
            Optional<TransferConnector> connector = call.connector();
            return connector.isPresent()
                    ? connector.get().outputIntact(call)
                    : new DirectoryImporter(call).outputIntact();
        });
    }

    /** Runs {@code compact}, and returns what it would print. */
    public static List<Compactor.Result> compact(ToolInvocation call) {
        return UserErrors.explained(() -> {
            SqoopFlagRules.check(call.command(), call.connectors());
            return new CompactTool(call).compact();
        });
    }

    /** Ends the transaction of an export whose process is gone, over the call's connection. */
    public static void settleExport(ToolInvocation call, String commit) {
        UserErrors.explained(() -> {
            SqoopFlagRules.check(call.command(), call.connectors());
            new AbandonedExportRegistry(call.environment())
                    .settle(commit, call.loggingIn().connection());
            return commit;
        });
    }

    /** @param reserved whether the sessions of the command's named connections have been reserved */
    private static ActionResult dispatch(ToolInvocation call, boolean reserved) throws IOException {
        SqoopCommand command = call.command();
        if (command.has(Flag.HELP)) {
            new HelpTool(call.console(), call.connectors()).describe(command.tool());
            return ActionResult.NONE;
        }
        if (command.has(Flag.QUIET)) {
            call.console().hideProgress();
        }
        List<String> warnings = SqoopFlagRules.check(command, call.connectors());
        command.number(Flag.MAX_CONNECTIONS)
                .ifPresent(limit -> DatabaseSessionDemand.of(command, call.workplace())
                        .requireWithin(limit, Flag.MAX_CONNECTIONS.toString()));
        if (!reserved && (command.has(Flag.CONNECTION) || command.has(Flag.TARGET_CONNECTION))) {
            return dispatchWithinLimit(call);
        }
        if (command.has(Flag.CONNECT)) {
            UnsupportedFeatures.refuseAny(
                    UnsupportedFeatures.in(call.workplace().settings().asMap()));
        }
        Monitor monitor = call.workplace().monitor();
        warnings.forEach(monitor::warn);
        if (command.has(Flag.VERBOSE)) {
            ArgumentSecrets.describe(command).forEach(monitor::info);
        }
        if (command.has(Flag.EXEC)) {
            SavedJobExecTool job = new SavedJobExecTool(call);
            return job.recorded(() -> runTool(job.resolved()));
        }
        if (command.tool().kind() != Tool.Kind.OTHER || command.runs(Tool.IMPORT_ALL_TABLES)) {
            ToolInvocation transfer = call.with(
                    call.connector().map(own -> own.withImpliedFlags(command)).orElse(command));
            return command.tool().kind() == Tool.Kind.EXPORTS ? ExportTool.run(transfer) : ImportTool.run(transfer);
        }
        return switch (command.tool().name()) {
            case "eval" -> new EvalTool(call).run();
            case "compact" -> new CompactTool(call).run();
            case "merge" -> new MergeTool(call).run();
            default -> runWithoutRows(call);
        };
    }

    private static ActionResult dispatchWithinLimit(ToolInvocation call) throws IOException {
        SqoopCommand command = call.command();
        NamedConnectionStore store = new NamedConnectionStore(call.workplace());
        Function<Flag, Optional<NamedConnection>> named =
                flag -> command.text(flag).map(store::get).map(NamedConnection::requireEnabled);
        Optional<NamedConnection> connection = named.apply(Flag.CONNECTION);
        TransferEnvironment environment = call.environment();
        try (DatabaseSessionReservation share = DatabaseSessionReservation.take(
                connection,
                DatabaseSessionDemand.of(command, call.workplace()),
                named.apply(Flag.TARGET_CONNECTION),
                environment.log(),
                environment.context())) {
            SqoopCommand loggingIn =
                    connection.map(found -> found.access().applyTo(command)).orElse(command);
            return dispatch(call.with(share.applyTo(loggingIn)), true);
        }
    }

    private static ActionResult runWithoutRows(ToolInvocation call) throws IOException {
        call.prepare().run();
        switch (call.command().tool().name()) {
            case "job" -> {
                if (call.command().has(Flag.UPDATE)) {
                    new SavedJobUpdateTool(call).run();
                } else {
                    new SavedJobTool(call).manage();
                }
            }
            case "metastore" -> new SavedJobTool(call).metastore();
            case "codegen" -> new CodegenTool(call).run();
            case "list-tables" -> list(call, Database::tables);
            case "list-databases" -> list(call, Database::databases);
            case "version" -> new HelpTool(call.console(), call.connectors()).version();
            case "help" ->
                new HelpTool(call.console(), call.connectors())
                        .help(call.command().trailing());
            default ->
                throw new LadleException(
                        "The connector's tool " + call.command().tool() + " must import, export or create a table");
        }
        return SqoopActionOutputs.NO_ROWS;
    }

    private static void list(ToolInvocation call, Function<Database, List<String>> names) {
        try (Database database = Database.connect(call.connection(), call.transferContext())) {
            names.apply(database).forEach(call.console()::println);
        }
    }
}
