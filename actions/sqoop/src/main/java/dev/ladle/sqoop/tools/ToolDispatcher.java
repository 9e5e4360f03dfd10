package dev.ladle.sqoop.tools;

import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.task.Monitor;
import dev.ladle.sqoop.arguments.CommandRules;
import dev.ladle.sqoop.arguments.Flag;
import dev.ladle.sqoop.arguments.SqoopCommand;
import dev.ladle.sqoop.arguments.Tool;
import dev.ladle.sqoop.arguments.UnsupportedFeatures;
import dev.ladle.sqoop.connections.ConnectionStore;
import dev.ladle.sqoop.connections.NamedConnection;
import dev.ladle.sqoop.connections.SessionDemand;
import dev.ladle.sqoop.connections.SessionReservation;
import dev.ladle.sqoop.host.Transfers;
import dev.ladle.sqoop.options.ArgumentSecrets;
import dev.ladle.sqoop.options.FlagWarnings;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.load.OpenExports;
import dev.ladle.transfer.verify.Verification;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Hands a command to its tool. */
public final class ToolDispatcher {
    private ToolDispatcher() {}

    /** All that a user can mend is thrown as a {@link LadleException}. */
    public static ActionResult run(ToolInvocation call) {
        return Transfers.explained(() -> dispatch(call));
    }

    /** Whether the files of an import that succeeded are still as it left them. Other tools have none to lose. */
    public static boolean outputIntact(ToolInvocation call) {
        return Transfers.explained(() -> {
            if (call.command().has(Flag.EXEC)) {
                JobExecution job = new JobExecution(call);
                // A later node may have deleted the job, and then it cannot be run again anyway.
                return !job.exists() || outputIntact(job.resolved());
            }
            if (call.command().has(Flag.CONNECTION)) {
                return outputIntact(call.loggingIn());
            }
            Optional<Store> store = Store.namedBy(call.command());
            if (store.isPresent()) {
                return store.get().connector().outputIntact(call);
            }
            return switch (call.command().tool()) {
                case IMPORT -> new ImportTool(call).outputIntact();
                case IMPORT_ALL_TABLES -> new ImportTool(call).allOutputIntact();
                default -> true;
            };
        });
    }

    /** Compares the destination of the import that a {@code job --exec} would run with its source, after a repair if asked. */
    public static Verification verify(ToolInvocation call, int listed, boolean repair) {
        return Transfers.explained(() -> {
            ToolInvocation job = new JobExecution(call).resolved();
            if (job.command().tool() != Tool.IMPORT) {
                throw new LadleException("Only an import can be verified, and this job runs "
                        + job.command().tool());
            }
            CommandRules.check(job.command());
            if (Store.namedBy(job.command()).isPresent()) {
                throw new LadleException("Only an import into a directory can be verified, and this job fills a table");
            }
            return new ImportTool(job.loggingIn()).verify(listed, repair);
        });
    }

    /** Ends the transaction of an export whose process is gone, over the call's connection. */
    public static void settleExport(ToolInvocation call, String commit) {
        Transfers.explained(() -> {
            CommandRules.check(call.command());
            new OpenExports(call.transfers().site(), call.transfers().journal()).settle(commit, call.connection());
            return commit;
        });
    }

    private static ActionResult dispatch(ToolInvocation call) throws IOException {
        SqoopCommand command = call.command();
        if (command.has(Flag.HELP)) {
            new HelpTool(call.console()).describe(command.tool());
            return ActionResult.NONE;
        }
        CommandRules.check(command);
        command.number(Flag.MAX_CONNECTIONS)
                .ifPresent(limit -> SessionDemand.of(command, call.workplace())
                        .requireWithin(limit, Flag.MAX_CONNECTIONS.toString()));
        if (command.has(Flag.CONNECTION)) {
            return dispatchWithinLimit(call);
        }
        if (command.has(Flag.CONNECT)) {
            UnsupportedFeatures.refuseAny(
                    UnsupportedFeatures.in(call.workplace().settings().asMap()));
        }
        Monitor monitor = call.workplace().monitor();
        FlagWarnings.in(command).forEach(monitor::warn);
        if (command.has(Flag.VERBOSE)) {
            ArgumentSecrets.describe(command).forEach(monitor::info);
        }
        if (command.has(Flag.EXEC)) {
            JobExecution job = new JobExecution(call);
            ToolInvocation execution = job.resolved();
            return job.recorded(() -> run(execution));
        }
        Optional<Store> store = Store.namedBy(command);
        if (store.isPresent()) {
            return store.get().connector().run(call);
        }
        return switch (command.tool()) {
            case IMPORT -> new ImportTool(call).run();
            case IMPORT_ALL_TABLES -> new ImportTool(call).runAll();
            case EXPORT -> new ExportTool(call).run();
            case EVAL -> new EvalTool(call).run();
            case MERGE -> new MergeTool(call).run();
            default -> {
                call.prepare().run();
                runWithoutRows(call);
                yield ToolResults.NO_ROWS;
            }
        };
    }

    private static ActionResult dispatchWithinLimit(ToolInvocation call) throws IOException {
        SqoopCommand command = call.command();
        NamedConnection connection = new ConnectionStore(call.workplace())
                .get(command.required(Flag.CONNECTION))
                .requireEnabled();
        Transfers transfers = call.transfers();
        try (SessionReservation share = SessionReservation.take(
                connection, SessionDemand.of(command, call.workplace()), transfers.journal(), transfers.site())) {
            return dispatch(call.with(share.applyTo(connection.access().applyTo(command))));
        }
    }

    private static void runWithoutRows(ToolInvocation call) throws IOException {
        switch (call.command().tool()) {
            case JOB -> new JobTool(call).manage();
            case METASTORE -> new JobTool(call).metastore();
            case CODEGEN -> new CodegenTool(call).run();
            case LIST_TABLES -> list(call, Database::tables);
            case LIST_DATABASES -> list(call, Database::databases);
            case VERSION -> new HelpTool(call.console()).version();
            case HELP -> new HelpTool(call.console()).help(call.command().trailing());
            default -> throw new IllegalArgumentException(call.command().toString());
        }
    }

    private static void list(ToolInvocation call, Function<Database, List<String>> names) {
        try (Database database =
                Database.connect(call.connection(), call.transfers().site())) {
            names.apply(database).forEach(call.console()::println);
        }
    }
}
