package dev.ladle.transfer.load;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.pipeline.Checkpoint;
import dev.ladle.transfer.pipeline.Committer;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.Load;
import dev.ladle.transfer.pipeline.RowFeed;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.pipeline.ValueProvenance;
import dev.ladle.transfer.storage.Location;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table or a procedure, which one writer loads in one transaction. That stays open until the intent is stored. */
public final class TableDestination implements Destination {
    private final TransferEnvironment environment;
    private final ConnectionOptions connection;
    private final TargetTable target;
    private final boolean validate;
    private final boolean rounds;
    private final String name;
    private final TableCommitter committer;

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
            boolean rounds) {
        this.environment = environment;
        this.connection = connection;
        this.target = target;
        this.validate = validate;
        this.rounds = rounds;
        committer = new TableCommitter(connection, environment.context());
        try (Database database = Database.connect(connection, environment.context())) {
            try {
                name = connection.address() + " "
                        + ColumnMapping.of(database, target, new ValueProvenance() {})
                                .table();
            } catch (SQLException e) {
                throw database.failure("Cannot export to " + target.name(), e);
            }
        }
    }

    @Override
    public Traits traits() {
        Optional<List<String>> mergeKey = Optional.of(target.updateKey()).filter(key -> !key.isEmpty());
        return new Traits(name, Optional.empty(), mergeKey, Set.of(Capability.ATOMIC, Capability.DEFINES_COLUMNS));
    }

    @Override
    public Load begin(Request request) {
        committer.begun(request.commit());
        return new TableLoad(request.commit());
    }

    @Override
    public Committer committer() {
        return committer;
    }

    private final class TableLoad implements Load {
        private final String id;
        private @Nullable PendingLoad pending;
        private @Nullable LoadResult loaded;

        TableLoad(String id) {
            this.id = id;
        }

        /** A source with a cursor is read in this process, so the local disk will do. */
        @Override
        public Optional<Location> scratch() {
            return Optional.of(TableCommitter.scratchOf(id));
        }

        @Override
        public void write(RowFeed rows) throws IOException {
            boolean typed = !rows.tables().isEmpty();
            LoadPlan plan = new LoadPlan(
                    connection,
                    typed ? target.withColumns(rows.table().schema().names()) : target,
                    rows.asOneSplit(),
                    validate,
                    rounds);
            PendingLoad load = environment.tasks().remote() && !typed
                    ? new RemoteLoadTransaction(plan, id, environment)
                    : new LoadTransaction(plan, id, environment.context());
            pending = load;
            committer.follow(id, load);
            loaded = load.load();
        }

        @Override
        public Intent prepare(Optional<Checkpoint> next) {
            return Objects.requireNonNull(loaded).toStore();
        }

        @Override
        public Optional<Intent> commit() throws IOException {
            LoadResult committed = Objects.requireNonNull(pending).commit();
            return Optional.of(committed)
                    .filter(result -> !result.equals(loaded))
                    .map(LoadResult::toStore);
        }

        @Override
        public void close() {
            if (pending != null) {
                pending.close();
            }
        }
    }
}
