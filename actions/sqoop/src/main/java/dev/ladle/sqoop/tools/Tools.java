package dev.ladle.sqoop.tools;

import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.task.Monitor;
import dev.ladle.sqoop.arguments.Command;
import dev.ladle.sqoop.arguments.Flag;
import dev.ladle.sqoop.arguments.Rules;
import dev.ladle.sqoop.arguments.Tool;
import dev.ladle.sqoop.arguments.Unsupported;
import dev.ladle.sqoop.connections.Connections;
import dev.ladle.sqoop.connections.Demand;
import dev.ladle.sqoop.connections.NamedConnection;
import dev.ladle.sqoop.connections.Share;
import dev.ladle.sqoop.host.Transfers;
import dev.ladle.sqoop.options.Secrets;
import dev.ladle.sqoop.options.Surprises;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.exporting.OpenExports;
import dev.ladle.transfer.verify.Verification;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Hands a command to its tool. */
public final class Tools {
    private Tools() {}

    /** All that a user can mend is thrown as a {@link LadleException}. */
    public static ActionResult run(Call call) {
        return Transfers.explained(() -> dispatch(call));
    }

    /** Whether the files of an import that succeeded are still as it left them. Other tools have none to lose. */
    public static boolean outputIntact(Call call) {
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
    public static Verification verify(Call call, int listed, boolean repair) {
        return Transfers.explained(() -> {
            Call job = new JobExecution(call).resolved();
            if (job.command().tool() != Tool.IMPORT) {
                throw new LadleException("Only an import can be verified, and this job runs "
                        + job.command().tool());
            }
            Rules.check(job.command());
            if (Store.namedBy(job.command()).isPresent()) {
                throw new LadleException("Only an import into a directory can be verified, and this job fills a table");
            }
            return new ImportTool(job.loggingIn()).verify(listed, repair);
        });
    }

    /** Ends the transaction of an export whose process is gone, over the call's connection. */
    public static void settleExport(Call call, String commit) {
        Transfers.explained(() -> {
            Rules.check(call.command());
            new OpenExports(call.transfers().site(), call.transfers().journal()).settle(commit, call.connection());
            return commit;
        });
    }

    private static ActionResult dispatch(Call call) throws IOException {
        Command command = call.command();
        if (command.has(Flag.HELP)) {
            new HelpTool(call.console()).describe(command.tool());
            return ActionResult.NONE;
        }
        Rules.check(command);
        command.number(Flag.MAX_CONNECTIONS)
                .ifPresent(limit ->
                        Demand.of(command, call.workplace()).requireWithin(limit, Flag.MAX_CONNECTIONS.toString()));
        if (command.has(Flag.CONNECTION)) {
            return dispatchWithinLimit(call);
        }
        if (command.has(Flag.CONNECT)) {
            Unsupported.refuseAny(Unsupported.in(call.workplace().settings().asMap()));
        }
        Monitor monitor = call.workplace().monitor();
        Surprises.in(command).forEach(monitor::warn);
        if (command.has(Flag.VERBOSE)) {
            Secrets.describe(command).forEach(monitor::info);
        }
        if (command.has(Flag.EXEC)) {
            JobExecution job = new JobExecution(call);
            Call execution = job.resolved();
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
                yield Results.NO_ROWS;
            }
        };
    }

    private static ActionResult dispatchWithinLimit(Call call) throws IOException {
        Command command = call.command();
        NamedConnection connection = new Connections(call.workplace())
                .get(command.required(Flag.CONNECTION))
                .requireEnabled();
        Transfers transfers = call.transfers();
        try (Share share =
                Share.take(connection, Demand.of(command, call.workplace()), transfers.journal(), transfers.site())) {
            return dispatch(call.with(share.applyTo(connection.access().applyTo(command))));
        }
    }

    private static void runWithoutRows(Call call) throws IOException {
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

    private static void list(Call call, Function<Database, List<String>> names) {
        try (Database database =
                Database.connect(call.connection(), call.transfers().site())) {
            names.apply(database).forEach(call.console()::println);
        }
    }
}
