package dev.ladle.transfer.source;

import dev.ladle.transfer.database.Alignment;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Reading;
import dev.ladle.transfer.database.Syntax;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.column.TimeConversions;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/**
 * One moment of a whole database, from which threads of this process read many tables over a limited number of connections.
 * A database that cannot {@linkplain Reading#keepsSnapshots keep a snapshot} shows each table as it is when it is read.
 */
public final class DatabaseSnapshot implements AutoCloseable {
    private final Database first;
    private final TransferContext context;
    private final SnapshotConnectionPool pool;
    private final TableDefinitionCheck definitions;
    private final Optional<Clocks> clocks;

    private DatabaseSnapshot(
            Database first, ReadThrottle limits, Optional<Alignment> alignment, TransferContext context)
            throws SQLException {
        this.first = first;
        this.context = context;
        Reading reading = first.dialect().reading();
        // Both are read first, so that they are never newer than the snapshot.
        definitions = new TableDefinitionCheck(first, limits.sessions() > 1);
        clocks = reading.keepsSnapshots(first) ? Optional.of(Clocks.of(first)) : Optional.empty();
        pool = SnapshotConnectionPool.begin(first, limits.readersBeside(definitions.connections()), alignment, context);
    }

    /**
     * Takes the snapshot. It is fixed for all readers when this returns.
     *
     * @param limits the snapshot makes do with fewer connections if the server refuses some
     * @param alignment takes the place of the database's
     */
    public static DatabaseSnapshot open(
            ConnectionOptions options, ReadThrottle limits, Optional<Alignment> alignment, TransferContext context) {
        if (limits.readers() < 1 || limits.sessions() < 1) {
            throw new IllegalArgumentException("A snapshot needs a connection");
        }
        Database first = Database.connect(options, context);
        try {
            return first.explained(
                    "Cannot take a snapshot", () -> new DatabaseSnapshot(first, limits, alignment, context));
        } catch (RuntimeException e) {
            first.close();
            throw e;
        }
    }

    /** A session in the snapshot, for queries before any table is read. No reader's snapshot is older than its own. */
    public Database session() {
        return first;
    }

    /** How many tables can be read at once. */
    public int readers() {
        return pool.capacity();
    }

    /** Whether all readers are sure to see the same rows. If not, each has a snapshot that was taken during {@link #open}. */
    public boolean isOneMoment() {
        return pool.isOneMoment();
    }

    /** Whether the readers keep snapshots that may differ. */
    public boolean hasSeveralMoments() {
        return first.keepsSnapshot() && !isOneMoment();
    }

    /** Whether tasks in other processes can join the snapshot. */
    public boolean isExported() {
        return pool.firstMember().export().isPresent();
    }

    /**
     * Whether a table is found lost if another was renamed to its name. On MySQL that takes a connection beside the readers',
     * so a snapshot with only one reads the other table's rows instead.
     */
    public boolean noticesReplacedTables() {
        return definitions.isPossible();
    }

    /**
     * Opens a table on one of the connections, and waits if all are in use. So a thread must close one table before it opens
     * the next. Closing the session gives the connection back, and lets go of the table's locks, except on
     * MariaDB with a binary log and an account without {@code BINLOG ADMIN}, where they last until the snapshot is closed.
     *
     * @throws SnapshotLostException here or while rows are read, if the table cannot be read as of this snapshot
     */
    public SourceSnapshotSession table(TableReadOptions options) {
        return table(options, context);
    }

    /** As {@link #table(TableReadOptions)}, with a context of its own for messages about the table. */
    public SourceSnapshotSession table(TableReadOptions options, TransferContext tableContext) {
        SnapshotConnectionPool.Member member = pool.borrow(options.label(), tableContext.cancellation());
        return SourceSnapshotSession.open(new Loan(member), options, tableContext);
    }

    @Override
    public void close() {
        definitions.close();
        pool.close();
    }

    /** The connection that one table's session has borrowed. */
    private final class Loan implements SessionConnection {
        private final SnapshotConnectionPool.Member member;

        private Loan(SnapshotConnectionPool.Member member) {
            this.member = member;
        }

        @Override
        public Database database() {
            return member.database();
        }

        @Override
        public Optional<LocalDateTime> clock(Kind kind) {
            return clocks.map(both -> kind == Kind.INSTANT ? both.instant() : both.wall());
        }

        @Override
        public Optional<String> export() {
            return member.export();
        }

        /** It always reads the splits, with the help of the snapshot's idle connections. */
        @Override
        public <T> Optional<List<T>> readTogether(
                SourceTableOrQuery relation,
                List<KeyRangeSplit> splits,
                TransferContext poolContext,
                KeyRangeSplit.Task<T> task)
                throws IOException {
            TableReadOptions options = relation.options();
            // The locks that the user's table hints take could let this session block its helpers.
            int readers = database().dialect().reading().tableHints(database()).isEmpty()
                    ? Math.min(options.mappers(), options.throttle().readers())
                    : 1;
            return Optional.of(new PooledSplitRead<>(pool, member, splits, task)
                    .run(Math.min(readers, pool.capacity()), poolContext.cancellation()));
        }

        @Override
        public void release() {
            pool.giveBack(member);
        }

        @Override
        public void lockUnchanged(TableName table, String label) throws SQLException {
            Database database = member.database();
            if (!database.keepsSnapshot()) {
                return;
            }
            Optional<String> change = database.dialect().reading().lockInSnapshot(database, table);
            if (change.isEmpty() && definitions.hasChanged(database, table)) {
                change = Optional.of("it was altered or replaced");
            }
            if (change.isPresent()) {
                throw new SnapshotLostException(
                        "Cannot read " + label + ": " + change.get() + " after the snapshot was taken.");
            }
        }
    }

    private record Clocks(LocalDateTime wall, LocalDateTime instant) {
        static Clocks of(Database database) throws SQLException {
            Syntax syntax = database.dialect().syntax();
            List<Optional<String>> row = SourceTableOrQuery.firstRow(
                    database,
                    "SELECT " + syntax.wallClock() + " AS ladle_wall, " + syntax.instantClock() + " AS ladle_instant");
            return new Clocks(
                    TimeConversions.parse(row.get(0).orElseThrow()),
                    TimeConversions.parse(row.get(1).orElseThrow()));
        }
    }
}
