package dev.ladle.sqoop.tools;

import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.TableImporter;
import dev.ladle.connector.Tool;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.jobs.TableStatus;
import dev.ladle.sqoop.connections.DatabaseSessionDemand;
import dev.ladle.sqoop.options.TableFlags;
import dev.ladle.sqoop.tables.JobCursorName;
import dev.ladle.sqoop.tables.TableSelection;
import dev.ladle.sqoop.tables.TableStatusRecorder;
import dev.ladle.transfer.changelog.ChangeLog;
import dev.ladle.transfer.changelog.NoChangeLog;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.mirror.Mirror;
import dev.ladle.transfer.mirror.MirrorResult;
import dev.ladle.transfer.mirror.MirrorSpec;
import dev.ladle.transfer.mirror.MirroredTable;
import dev.ladle.transfer.mirror.TableOutcome;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.sqlsource.IncrementalCursorOwner;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.UserErrors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** {@code import} and {@code import-all-tables} with {@code --incremental log}. */
final class LogImport {
    private static final String RETAINED_LIMIT = "ladle.log.retained.limit";
    private static final String DEFAULT_RETAINED_LIMIT = "20g";

    private final ToolInvocation call;
    private final Workplace workplace;
    private final ConnectionOptions connection;
    private final TableImporter importer;
    private final TransferEnvironment environment;
    private final String cursor;

    LogImport(ToolInvocation call, ConnectionOptions connection, TableImporter importer) {
        this.call = call;
        this.workplace = call.workplace();
        this.connection = connection;
        this.importer = importer;
        this.environment = call.environment();
        this.cursor = JobCursorName.of(call, call.tracking(), connection);
    }

    ActionResult run() throws IOException {
        if (call.tracking() instanceof IncrementalCursorOwner.Saved) {
            return mirror();
        }
        refuseNewMirrorEachRun();

        return new ExecutionRecorder(
                        call, execution -> workplace.jobs().executions().addOfCursor(cursor, execution))
                .record(() -> UserErrors.explained(this::mirror), ActionResult::rows);
    }

    private ActionResult mirror() throws IOException {
        try (Lease lease = Mirror.lease(environment.log(), cursor);
                TableStatusRecorder status = new TableStatusRecorder(workplace, call.origin(), cursor);
                Database database = Database.connect(connection, environment.context());
                ChangeLog log = workplace.sandboxed()
                        ? new NoChangeLog("a sandbox run leaves the source's log alone")
                        : Mirror.logOf(workplace.jobs(), cursor, database)) {
            // It is stored if the run fails, which is when the retained log grows.
            status.retainedLog(log.retainedBytes());
            List<SqoopCommand> tables = new TableSelection(call).commands(database);
            importer.checkTables(tables);
            if (tables.isEmpty()) {
                workplace.monitor().warn(connection.address() + " has no table to import");
            }
            MirrorSpec spec = specOf(tables);
            workplace
                    .monitor()
                    .info("Following the log of " + connection.address() + " for " + tables.size()
                            + (tables.size() == 1 ? " table" : " tables"));
            status.choose(spec.tables().stream().map(MirroredTable::name).toList(), TableStatus.Mode.LOG);
            prepare(tables);
            MirrorResult result;
            try {
                Mirror mirror = new Mirror(environment, workplace.jobs(), spec, workplace.clock());
                LogSubscriptionManager subscription = new LogSubscriptionManager(workplace, cursor);
                if (!Mirror.isSubscribed(workplace.jobs(), cursor)) {
                    status.save();
                }
                subscription.record(log, connection);
                result = mirror.run(
                        lease, log, new ImporterDestinations(call, connection, environment, importer, tables));
            } catch (IOException | LadleException e) {
                spec.tables().forEach(table -> status.failed(table.name(), e));
                throw e;
            }
            status.retainedLog(result.retainedBytes());
            result.tables().forEach(table -> record(table, status));
            return summarize(result);
        }
    }

    private MirrorSpec specOf(List<SqoopCommand> tables) {
        long sessions = DatabaseSessionDemand.of(call.command(), workplace).most();
        return new MirrorSpec(
                cursor,
                connection,
                tables.stream()
                        .map(table -> new MirroredTable(TableFlags.source(table), table.has(Flag.APPEND)))
                        .toList(),
                Math.toIntExact(sessions - MirrorSpec.LOG_CONNECTIONS),
                workplace.settings().bytes(RETAINED_LIMIT, DEFAULT_RETAINED_LIMIT));
    }

    /** A mirror copies again what {@code <prepare>} deletes. Appended changes would be lost, as the log gives them only once. */
    private void prepare(List<SqoopCommand> tables) throws IOException {
        for (SqoopCommand table : tables) {
            Optional<Location> directory = table.has(Flag.APPEND) ? importer.directory(table) : Optional.empty();
            if (directory.isPresent() && call.prepare().deletesFrom(call.canonical(directory.get()))) {
                throw new LadleException("<prepare> would delete changes in " + directory.get()
                        + " that the log cannot give again. Take that <delete> out of the action.");
            }
        }
        call.prepare().run();
    }

    /** A destination with the date in its name would leave one more slot on the server after each run. */
    private void refuseNewMirrorEachRun() {
        if (Mirror.hasRun(workplace.jobs(), cursor)) {
            return;
        }
        workplace.jobs().cursors().names().stream()
                .filter(other ->
                        JobCursorName.areOfOneSeries(cursor, other) && Mirror.isSubscribed(workplace.jobs(), other))
                .findFirst()
                .ifPresent(other -> {
                    throw new LadleException("The cursor " + other
                            + " follows the same tables into a destination whose name differs only in digits."
                            + " Each such destination would be a mirror of its own, for which the source keeps its log."
                            + " Use a saved job, which keeps one cursor wherever it writes, or end the other mirror with 'ladle cursors reset "
                            + other + "'.");
                });
    }

    private static void record(TableOutcome outcome, TableStatusRecorder status) {
        if (!outcome.reason().isEmpty()) {
            status.setMode(
                    outcome.table(),
                    TableStatus.Mode.RELOAD,
                    (outcome.mode() == TableOutcome.Mode.RELOAD ? "Copied, since " : "Copied when it changes, since ")
                            + outcome.reason() + ".");
        }
        outcome.asOf().ifPresent(time -> status.succeeded(outcome.table(), outcome.rows(), time));
        outcome.error().ifPresent(error -> status.failed(outcome.table(), new LadleException(error)));
    }

    private ActionResult summarize(MirrorResult result) {
        Map<String, List<String>> failures = new LinkedHashMap<>();
        for (TableOutcome table : result.tables()) {
            table.error()
                    .ifPresent(error -> failures.computeIfAbsent(error, any -> new ArrayList<>())
                            .add(table.table()));
            if (table.error().isEmpty() && (table.rows() > 0 || table.mode() == TableOutcome.Mode.RELOAD)) {
                workplace
                        .monitor()
                        .info(table.table() + ": " + table.rows()
                                + (table.mode() == TableOutcome.Mode.LOG ? " changed rows" : " rows copied"));
            }
        }
        if (call.command().runs(Tool.IMPORT) && result.tables().isEmpty()) {
            throw new LadleException(
                    "There is no table " + call.command().required(Flag.TABLE) + " in " + connection.address() + ".");
        }
        if (!failures.isEmpty()) {
            throw new LadleException(describe(failures, result.tables().size()));
        }
        ActionResult total = SqoopActionOutputs.ofImports(result.commits());
        workplace
                .monitor()
                .info((result.tables().size() == 1
                                ? "The table is"
                                : "All " + result.tables().size() + " tables are") + " up to date at "
                        + result.position() + ".");
        workplace.monitor().info("Retrieved " + total.rows().orElse(0) + " records.");
        return new ActionResult(total.data(), total.counters(), total.rows(), Optional.of(result.position()));
    }

    /** Tables that commit together fail together, with one message. */
    private String describe(Map<String, List<String>> failures, int tables) {
        if (call.command().runs(Tool.IMPORT)) {
            return failures.keySet().iterator().next();
        }
        int failed = failures.values().stream().mapToInt(List::size).sum();
        return (tables - failed) + " of " + tables
                + " tables are up to date. These are not, and the next run catches them up:"
                + failures.entrySet().stream()
                        .map(entry -> "\n  "
                                + (entry.getValue().size() == tables && tables > 1
                                        ? "All"
                                        : String.join(", ", entry.getValue()))
                                + ": " + entry.getKey())
                        .collect(Collectors.joining());
    }
}
