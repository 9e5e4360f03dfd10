package dev.ladle.transfer.load;

import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.transfer.cursor.UncertainDeliveryPolicy;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.pipeline.Checkpoint;
import dev.ladle.transfer.pipeline.Committer;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.DestinationCommitHistory;
import dev.ladle.transfer.pipeline.Load;
import dev.ladle.transfer.pipeline.RowFeed;
import dev.ladle.transfer.pipeline.Source;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.pipeline.ValueProvenance;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A table or a procedure, which one writer loads in one transaction. That stays open until the intent is stored. Records
 * without columns of their own are exported by position. A table's or a query's rows are copied by name, in this process
 * and over one session at a time.
 */
public final class TableDestination implements Destination {
    private final TransferEnvironment environment;
    private final ConnectionOptions connection;
    private final TargetTable target;
    private final boolean validate;
    private final boolean rounds;
    private final Optional<CopyOptions> copying;
    private final String name;
    private final TableName table;
    private final TableLoadCommitResolver committer;

    /**
     * How the rows of a table or query are copied.
     *
     * @param create whether the table is created if it is missing
     * @param keepsVersions whether a row that changes in the source is added once more, so that its key repeats
     * @param refills whether a retry copies again if the table has since been dropped or emptied
     * @param doubt what to do if the table may have lost delivered rows, or may hold the new ones already
     */
    public record CopyOptions(boolean create, boolean keepsVersions, boolean refills, UncertainDeliveryPolicy doubt) {
        public static final CopyOptions DEFAULT = new CopyOptions(false, false, false, UncertainDeliveryPolicy.STOP);
    }

    public TableDestination(
            TransferEnvironment environment,
            ConnectionOptions connection,
            TargetTable target,
            boolean validate,
            boolean rounds) {
        this(environment, connection, target, validate, rounds, Optional.empty());
    }

    /**
     * Looks the target up, which is also the quickest way to a clear error for a wrong login, table or column.
     *
     * @param validate whether every record must become, or find, a row
     * @param rounds whether a number or a time with more digits than its column is rounded, and not refused
     */
    public TableDestination(
            TransferEnvironment environment,
            ConnectionOptions connection,
            TargetTable target,
            boolean validate,
            boolean rounds,
            Optional<CopyOptions> copying) {
        this.environment = environment;
        this.connection = connection;
        this.target = target;
        this.validate = validate;
        this.rounds = rounds;
        this.copying = copying;
        committer = new TableLoadCommitResolver(connection, environment.context());
        try (Database database = Database.connect(connection, environment.context())) {
            table = database.explained(
                    "Cannot export to " + target.name(),
                    () -> copying.filter(CopyOptions::create).isPresent()
                            ? database.lookup().existingOrNewName(target.name())
                            : ColumnMapping.of(database, target, new ValueProvenance() {}, false)
                                    .table());
            // An export keeps the name under which earlier releases recorded its commits.
            name = connection.address() + " "
                    + (copying.isEmpty()
                            ? table
                            : database.explained(
                                    "Cannot copy to " + target.name(),
                                    () -> database.dialect().catalog().qualified(database, table)));
        }
    }

    @Override
    public Traits traits() {
        Optional<List<String>> mergeKey = Optional.of(target.updateKey()).filter(key -> !key.isEmpty());
        return new Traits(name, Optional.empty(), mergeKey, Set.of(Capability.ATOMIC, Capability.DEFINES_COLUMNS));
    }

    @Override
    public Load begin(Request request) throws IOException {
        return begin(request, Optional.empty());
    }

    /** With a choice, a copy takes only some of its source's rows. */
    Load begin(Request request, Optional<RowChoice> choice) throws IOException {
        committer.begun(request.commit());
        if (request.source().incremental()) {
            // It will hold the keys of the source's rows.
            Files.createDirectory(
                    TableLoadCommitResolver.scratchOf(request.commit()).toPath(),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        return new TableLoad(request, choice);
    }

    @Override
    public Committer committer() {
        return committer;
    }

    /** A retry keeps what its earlier attempt committed. An empty table may only mean that a consumer has taken the rows. */
    @Override
    public DestinationCommitHistory history() {
        return new DestinationCommitHistory() {
            @Override
            public Repetition onRepeat(CommitRecord earlier, Source.Identity source, boolean retry) {
                return retry && (!copying.orElse(CopyOptions.DEFAULT).refills() || stillHolds(earlier))
                        ? Repetition.SKIP
                        : Repetition.RUN;
            }
        };
    }

    private boolean stillHolds(CommitRecord earlier) {
        try (Database database = Database.connect(connection, environment.context())) {
            return database.explained(
                    "Cannot copy to " + target.name(),
                    () -> database.lookup().exists(table) && (earlier.rows() == 0 || database.hasRows(table)));
        }
    }

    /** Looks at all rows, and gives a test for each as it is spelled for the table. */
    interface RowChoice {
        Predicate<Row> among(RowFeed rows) throws IOException;
    }

    private final class TableLoad implements Load {
        private final String id;
        private final TableCopyTargetPreparer copy;
        private final Optional<RowChoice> choice;
        private @Nullable UncommittedTableLoad pending;
        private @Nullable TableLoadResult loaded;

        TableLoad(Request request, Optional<RowChoice> choice) {
            this.choice = choice;
            id = request.commit();
            copy = new TableCopyTargetPreparer(environment, request, table, copying.orElse(CopyOptions.DEFAULT));
        }

        /** A source with a cursor is read in this process, so the local disk will do. */
        @Override
        public Optional<Location> scratch() {
            return Optional.of(TableLoadCommitResolver.scratchOf(id));
        }

        @Override
        public void write(RowFeed rows) throws IOException {
            TableLoadSpec plan = rows.tables().isEmpty()
                    ? new TableLoadSpec(connection, target, rows.asOneSplit(), validate, rounds)
                    : planCopy(rows);
            if (choice.isPresent() && plan.input() instanceof TableCopyRows input) {
                input.keepOnly(choice.get().among(rows));
            }
            UncommittedTableLoad load = environment.tasks().remote() && !plan.isCopy()
                    ? new RemoteTableLoadTransaction(plan, id, environment)
                    : new TableLoadTransaction(plan, id, environment.context());
            pending = load;
            committer.follow(id, load::effect);
            try {
                loaded = load.load();
            } catch (TransferException e) {
                throw copy.withAlteration(e, () -> {
                    load.close();
                    return Database.connect(connection, environment.context());
                });
            }
        }

        @Override
        public Intent prepare(Optional<Checkpoint> next) {
            return intent(Objects.requireNonNull(loaded));
        }

        @Override
        public Optional<Intent> commit() throws IOException {
            TableLoadResult committed = Objects.requireNonNull(pending).commit();
            return Optional.of(committed)
                    .filter(result -> !result.equals(loaded))
                    .map(this::intent);
        }

        @Override
        public void close() {
            if (pending != null) {
                pending.close();
            }
        }

        private TableLoadSpec planCopy(RowFeed rows) throws IOException {
            try (Database database = Database.connect(connection, environment.context())) {
                try {
                    TableCopyRows input = copy.open(database, target, rows);
                    return new TableLoadSpec(
                            connection,
                            target.withColumns(input.columns()).upserting(input.mergeKey()),
                            input,
                            validate,
                            rounds);
                } catch (SQLException e) {
                    throw database.failure("Cannot copy to " + target.name(), e);
                }
            }
        }

        private Intent intent(TableLoadResult result) {
            return new Intent(
                    result.records(),
                    copy.detail(result),
                    result.rows().map(TableLoadRowCounts::asCounters).orElse(Map.of()));
        }
    }
}
