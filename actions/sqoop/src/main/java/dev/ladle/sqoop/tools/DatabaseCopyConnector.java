package dev.ladle.sqoop.tools;

import dev.ladle.connector.CommandCheck;
import dev.ladle.connector.CommandContext;
import dev.ladle.connector.Flag;
import dev.ladle.connector.FlagGroup;
import dev.ladle.connector.ImportRequest;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.TableImporter;
import dev.ladle.connector.Tool;
import dev.ladle.connector.TransferConnector;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.sqoop.connections.DatabaseSessionReservation;
import dev.ladle.sqoop.connections.NamedConnection;
import dev.ladle.sqoop.connections.NamedConnectionStore;
import dev.ladle.sqoop.options.FormatFlags;
import dev.ladle.sqoop.options.TableFlags;
import dev.ladle.transfer.cursor.CursorLimits;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.format.TypeMode;
import dev.ladle.transfer.load.MirrorDestination;
import dev.ladle.transfer.load.TableCopyVerifier;
import dev.ladle.transfer.load.TableDestination;
import dev.ladle.transfer.load.TargetTable;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.verify.ImportVerifier;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the imports that have {@code --target-connection}, and so write into another database. */
public final class DatabaseCopyConnector implements TransferConnector {
    private static final Set<FlagGroup> FILE_GROUPS =
            Set.of(FlagGroup.TARGET, FlagGroup.FORMAT, FlagGroup.TEXT_OUT, FlagGroup.TEXT_IN, FlagGroup.RECORD);
    private static final Set<Flag> ALSO_FOR_TABLES = Set.of(Flag.APPEND, Flag.SQOOP_TYPES, Flag.MAP_COLUMN_JAVA);

    /** Its flags are standard ones, since named connections and exports use them too. */
    @Override
    public List<Flag> flags() {
        return List.of();
    }

    @Override
    public boolean handles(SqoopCommand command) {
        return command.has(Flag.TARGET_CONNECTION);
    }

    @Override
    public boolean replacesAndMergesRows() {
        return true;
    }

    @Override
    public void check(CommandCheck check) {
        SqoopCommand command = check.command();
        check.need(Flag.TARGET_TABLE, Flag.TARGET_CONNECTION);
        check.need(Flag.CREATE_TARGET_TABLE, Flag.TARGET_CONNECTION);
        if (!handles(command)) {
            return;
        }
        command.flags().keySet().stream()
                .filter(flag -> FILE_GROUPS.contains(flag.group()) && !ALSO_FOR_TABLES.contains(flag))
                .forEach(flag -> check.exclude(Flag.TARGET_CONNECTION, flag));
        check.exclude(Flag.APPEND, Flag.MERGE_KEY);
        // A query that reads the target would see the copy's own changes.
        check.exclude(Flag.TARGET_CONNECTION, Flag.RELAXED_ISOLATION);
        check.need(Flag.QUERY, Flag.TARGET_TABLE);
        if (command.chooses(Flag.INCREMENTAL, "lastmodified")) {
            check.atLeastOne(Flag.MERGE_KEY, Flag.APPEND);
        }
    }

    @Override
    public Optional<String> sharedDestination(SqoopCommand one, SqoopCommand other) {
        boolean same = one.text(Flag.TARGET_CONNECTION).equals(other.text(Flag.TARGET_CONNECTION))
                && targetOf(one).equalsIgnoreCase(targetOf(other));
        return Optional.of(targetOf(one)).filter(table -> same && !other.has(Flag.MERGE_KEY));
    }

    @Override
    public TableImporter importer(CommandContext context) {
        Workplace workplace = context.workplace();
        NamedConnection named =
                new NamedConnectionStore(workplace).get(context.command().required(Flag.TARGET_CONNECTION));
        ConnectionOptions target = named.access().options(workplace);
        target.secrets().forEach(workplace::conceal);
        SandboxDatabaseWriteGuard.permit(target, workplace, "copy to a table");
        return new CopyImporter(context, named, target);
    }

    /** By default it is the source's name, without its schema. A plain one takes the case that the target prefers. */
    private static String targetOf(SqoopCommand command) {
        return command.text(Flag.TARGET_TABLE).orElseGet(() -> {
            String typed = command.required(Flag.TABLE);
            List<String> parts = command.runs(Tool.IMPORT) ? TableName.parts(typed, part -> part) : List.of();
            String name = parts.isEmpty() ? typed : parts.get(parts.size() - 1);
            return TableName.isPlain(name) ? name : '"' + name.replace("\"", "\"\"") + '"';
        });
    }

    /** Each table takes one session of the target at a time. */
    private static final class CopyImporter implements TableImporter {
        private final CommandContext context;
        private final NamedConnection named;
        private final ConnectionOptions target;
        private @Nullable DatabaseSessionReservation furtherSessions;

        CopyImporter(CommandContext context, NamedConnection named, ConnectionOptions target) {
            this.context = context;
            this.named = named;
            this.target = target;
        }

        @Override
        public void checkTables(List<SqoopCommand> tables) {
            Map<String, String> names = new HashMap<>();
            for (SqoopCommand table : tables) {
                String name = table.required(Flag.TABLE);
                String other = names.put(name.toLowerCase(Locale.ROOT), name);
                if (other != null) {
                    throw new LadleException(
                            "The tables " + other + " and " + name + " differ only in case, and could go to one"
                                    + " table. Exclude one, and import it with " + Flag.TARGET_TABLE);
                }
            }
        }

        /** The command holds one session of the target already. */
        @Override
        public int reserveThreads(int wanted) {
            if (named.access().limit().isEmpty()) {
                return wanted;
            }
            furtherSessions = DatabaseSessionReservation.takeFree(
                    named, wanted - 1, context.environment().log());
            return 1 + furtherSessions.sessions();
        }

        @Override
        public void close() {
            if (furtherSessions != null) {
                furtherSessions.close();
            }
        }

        @Override
        public Optional<String> batchName(SqoopCommand command) {
            return Optional.of(target.address()).filter(any -> !command.has(Flag.REPLACE_ROWS));
        }

        @Override
        public TransferResult run(ImportRequest request) throws IOException {
            TransferResult result = request.writeTo(new TableDestination(
                    request.environment(),
                    target,
                    tableOf(request),
                    request.context().command().has(Flag.VALIDATE),
                    rounds(request),
                    Optional.of(copyOptions(request))));
            request.environment()
                    .context()
                    .info("Rows inserted: " + result.count(TransferResult.INSERTED) + ", updated: "
                            + result.count(TransferResult.UPDATED) + ".");
            return result;
        }

        @Override
        public Optional<Destination> destinationOfAll(List<ImportRequest> requests) {
            List<MirrorDestination.Table> tables = requests.stream()
                    .map(request -> new MirrorDestination.Table(
                            request.context().command().required(Flag.TABLE),
                            targetOf(request.context().command()),
                            rounds(request),
                            copyOptions(request)))
                    .toList();
            Optional<String> onlyTable = context.command().text(Flag.TARGET_TABLE);
            return requests.stream()
                    .findFirst()
                    .map(first -> new MirrorDestination(first.environment(), target, onlyTable, tables));
        }

        @Override
        public Optional<ImportVerifier> verifier(ImportRequest request) {
            return Optional.of(new TableCopyVerifier(
                    request.environment(), target, tableOf(request), rounds(request), copyOptions(request)));
        }

        private static TargetTable tableOf(ImportRequest request) {
            SqoopCommand command = request.context().command();
            return TargetTable.ofTable(targetOf(command))
                    .upserting(command.list(Flag.MERGE_KEY))
                    .replacing(TableFlags.replaced(command));
        }

        private static boolean rounds(ImportRequest request) {
            return FormatFlags.types(
                            request.context().command(),
                            request.context().workplace().settings())
                    == TypeMode.SQOOP;
        }

        private static TableDestination.CopyOptions copyOptions(ImportRequest request) {
            SqoopCommand command = request.context().command();
            return new TableDestination.CopyOptions(
                    command.has(Flag.CREATE_TARGET_TABLE),
                    command.chooses(Flag.INCREMENTAL, "lastmodified"),
                    command.runs(Tool.IMPORT_ALL_TABLES) || command.has(Flag.REPLACE_ROWS),
                    CursorLimits.of(request.context().workplace().settings()).doubt());
        }
    }
}
