package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.Alignment;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Reading;
import dev.ladle.transfer.database.RowCursor;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.work.Site;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;

/** Streams from MySQL, each connection in a snapshot. */
final class MySqlReadStrategy implements Reading {
    private static final String START_SNAPSHOT = "START TRANSACTION WITH CONSISTENT SNAPSHOT";
    private static final int LOCK_IS_TAKEN = 1205;
    private static final int RIGHT_IS_MISSING = 1227;
    private static final int DEFINITION_CHANGED = 1412;
    private static final int CONNECTION_KILLED = 1927;

    @Override
    public void begin(Database database, Optional<TableName> table) throws SQLException {
        boolean relaxed = database.options().relaxedIsolation();
        database.connection()
                .setTransactionIsolation(
                        relaxed ? Connection.TRANSACTION_READ_UNCOMMITTED : Connection.TRANSACTION_REPEATABLE_READ);
        // In this mode MySQL makes a zero date of 2024-03-00 as it passes through the subquery around a user's query.
        MySqlSqlMode.of(database).keepingText().without("NO_ZERO_IN_DATE").set(database);
        MySqlSessionConfigurer.lengthenTimeouts(database);
        database.execute(relaxed ? "START TRANSACTION" : START_SNAPSHOT);
    }

    @Override
    public boolean keepsSnapshots(Database database) {
        return !database.options().relaxedIsolation();
    }

    /**
     * In a session that may log, MariaDB keeps a table's lock until the transaction ends. This one only reads, so it turns its
     * logging off if it has the right. Otherwise a session that opens the table again could wait for DDL that waits for an
     * idle session of the same snapshot, and the server cannot see that deadlock.
     */
    @Override
    public void beginForManyTables(Database database) throws SQLException {
        if (MySqlServerVersion.of(database).isMariaDbAtLeast(10, 0)) {
            database.execute("SET SESSION lock_wait_timeout = LEAST(@@lock_wait_timeout, 30)");
            try {
                database.execute("SET SESSION sql_log_bin = 0");
            } catch (SQLException e) {
                if (e.getErrorCode() != RIGHT_IS_MISSING) {
                    throw e;
                }
            }
        }
        begin(database, Optional.empty());
    }

    /** InnoDB refuses to read a table that was truncated or rebuilt after the snapshot. */
    @Override
    public Optional<String> lockInSnapshot(Database database, TableName table) throws SQLException {
        try {
            database.strings("SELECT 1 FROM " + database.sql(table) + " LIMIT 1");
            return Optional.empty();
        } catch (SQLException e) {
            if (e.getErrorCode() != DEFINITION_CHANGED) {
                throw e;
            }
            return Optional.of("it was created, truncated or altered");
        }
    }

    /** InnoDB does not notice a column that was changed instantly, or another table that was renamed to this name. */
    @Override
    public Map<TableName, String> definitions(Database database, Optional<TableName> only) throws SQLException {
        Optional<String> schema =
                only.isPresent() ? only.get().schema() : database.options().schema();
        String where = " WHERE table_schema = " + (schema.isPresent() ? "?" : "DATABASE()")
                + (only.isPresent() ? " AND table_name = ?" : "");
        String[] names = Stream.concat(schema.stream(), only.map(TableName::name).stream())
                .toArray(String[]::new);
        Map<TableName, String> definitions = new HashMap<>();
        for (String query : List.of(
                "SELECT table_schema, table_name, CONCAT_WS(' ', create_time) FROM information_schema.tables" + where,
                "SELECT table_schema, table_name, CONCAT(COUNT(*), ' ', SUM(CRC32(CONCAT_WS(' ', ordinal_position,"
                        + " HEX(column_name), HEX(column_type))))) FROM information_schema.columns" + where
                        + " GROUP BY HEX(table_name), table_schema, table_name")) {
            database.rows(
                    query,
                    row -> definitions.merge(
                            new TableName(Optional.empty(), Optional.of(row.getString(1)), row.getString(2)),
                            row.getString(3) + " ",
                            String::concat),
                    names);
        }
        return definitions;
    }

    /** Since version 8, MySQL keeps its catalog in InnoDB's tables. */
    @Override
    public boolean showsOldDefinitions(Database database) throws SQLException {
        return MySqlServerVersion.of(database).isMySqlAtLeast(8, 0);
    }

    @Override
    public boolean losesSnapshot(SQLException failure) {
        return Reading.super.losesSnapshot(failure)
                || List.of(DEFINITION_CHANGED, CONNECTION_KILLED, LOCK_IS_TAKEN).contains(failure.getErrorCode());
    }

    /** MariaDB's driver cancels a statement only while a thread waits for it. */
    @Override
    public void cancelQuery(Database database) throws SQLException {
        if (MariaDbDriverExtensions.serves(database)) {
            database.connection().unwrap(org.mariadb.jdbc.Connection.class).cancelCurrentQuery();
        } else {
            database.canceller().cancelStatement();
        }
    }

    @Override
    public Optional<Alignment> alignment(Database database, Optional<TableName> table) throws SQLException {
        return MySqlSnapshotAligner.of(database, table);
    }

    /** For a range of an index, the server looks at the index itself, so this needs no statistics. */
    @Override
    public OptionalLong estimate(Database database, Sql query) throws SQLException {
        // MySQL 9 answers with a tree of text unless it is asked for the table.
        try (PreparedStatement statement = database.prepare(query.within("EXPLAIN FORMAT=TRADITIONAL ", ""));
                ResultSet plan = statement.executeQuery()) {
            long rows = plan.next() ? plan.getLong("rows") : 0;
            // The plan of a join has a line for each table, and none for the result.
            return plan.next() ? OptionalLong.empty() : OptionalLong.of(rows);
        } catch (SQLException e) {
            // Explaining a view needs more rights than reading it, and some servers answer in another format.
            database.checkNotCancelled();
            return OptionalLong.empty();
        }
    }

    @Override
    public boolean readsPastWriters() {
        return true;
    }

    @Override
    public boolean drainsOnClose() {
        return true;
    }

    /** The server sends all rows without waiting. The size only says how many of them the driver holds. */
    @Override
    public OptionalInt fixedFetchSize(Database database) throws SQLException {
        return OptionalInt.of(MariaDbDriverExtensions.serves(database) ? 1 : Integer.MIN_VALUE);
    }

    @Override
    public Optional<RowCursor> bulk(
            Database database, List<ColumnType> types, List<String> names, Function<List<String>, Sql> query)
            throws SQLException {
        MySqlTypes own = new MySqlTypes(database.options());
        if (!MySqlPacketRowCursor.isAvailable(database) || !types.stream().allMatch(own::needsNoReader)) {
            return Optional.empty();
        }
        List<String> expressions = new ArrayList<>();
        for (int index = 0; index < types.size(); index++) {
            expressions.add(own.expression(types.get(index).column(), names.get(index)));
        }
        return Optional.of(new MySqlPacketRowCursor(database, types, query.apply(expressions)));
    }

    /**
     * Starts several snapshots at a moment when nothing commits to the table. Writers never have to queue: if a commit
     * came between the snapshots, they are started again.
     */
    private static final class MySqlSnapshotAligner implements Alignment {
        private static final int ATTEMPTS = 200;
        private static final Duration BETWEEN_ATTEMPTS = Duration.ofMillis(2);

        private final boolean logged;
        private final Optional<TableName> lockable;

        private MySqlSnapshotAligner(boolean logged, Optional<TableName> lockable) {
            this.logged = logged;
            this.lockable = lockable;
        }

        static Optional<Alignment> of(Database database, Optional<TableName> table) throws SQLException {
            if (database.options().relaxedIsolation()) {
                return Optional.empty();
            }
            MySqlServerVersion server = MySqlServerVersion.of(database);
            // MySQL has neither a snapshot's position nor a lock that does not wait.
            if (server.isMySqlAtLeast(5, 7)) {
                return database.strings("SELECT @@GLOBAL.gtid_mode").contains("ON")
                        ? Optional.of((sessions, site) -> byGtids(sessions))
                        : Optional.empty();
            }
            boolean logged = position(database).stream().anyMatch(part -> !part.isEmpty() && !part.equals("0"));
            Optional<TableName> lockable = server.isMariaDbAtLeast(10, 3) ? table : Optional.empty();
            return logged || lockable.isPresent()
                    ? Optional.of(new MySqlSnapshotAligner(logged, lockable))
                    : Optional.empty();
        }

        @Override
        public boolean align(List<Database> sessions, Site site) throws SQLException {
            return (logged && byPosition(sessions)) || (lockable.isPresent() && byLock(sessions, lockable.get()));
        }

        /** Snapshots at one position of the binary log are the same. Reading the position needs no privilege. */
        private static boolean byPosition(List<Database> sessions) throws SQLException {
            for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
                restart(sessions);
                if (position(sessions.get(0)).equals(position(sessions.get(sessions.size() - 1)))) {
                    return true;
                }
                sessions.get(0).context().sleep(BETWEEN_ATTEMPTS);
            }
            return false;
        }

        /**
         * A transaction owns its GTID from before others can see it until the GTID counts as executed. So none became visible
         * while the snapshots started if afterwards none is owned and, read after that, the executed ones are as they were.
         */
        private static boolean byGtids(List<Database> sessions) throws SQLException {
            Database asked = sessions.get(0);
            for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
                List<String> executed = asked.strings("SELECT @@GLOBAL.gtid_executed");
                restart(sessions);
                if (asked.strings("SELECT @@GLOBAL.gtid_owned").contains("")
                        && asked.strings("SELECT @@GLOBAL.gtid_executed").equals(executed)) {
                    return true;
                }
                sessions.get(0).context().sleep(BETWEEN_ATTEMPTS);
            }
            return false;
        }

        /** The lock is granted only while no open transaction has changed the table, and is held for one round trip a session. */
        private static boolean byLock(List<Database> sessions, TableName table) throws SQLException {
            try (Database locker =
                    Database.connect(sessions.get(0).options(), sessions.get(0).context())) {
                // If this process freezes while it holds the lock, the server ends the session.
                locker.execute("SET SESSION wait_timeout = 2");
                for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
                    try {
                        locker.execute("LOCK TABLES " + locker.sql(table) + " READ NOWAIT");
                    } catch (SQLException e) {
                        if (e.getErrorCode() != LOCK_IS_TAKEN) {
                            // Most often for want of the right to lock.
                            return false;
                        }
                        sessions.get(0).context().sleep(BETWEEN_ATTEMPTS);
                        continue;
                    }
                    restart(sessions);
                    return unlock(locker);
                }
                return false;
            }
        }

        /** Returns whether the lock had lasted until now. */
        private static boolean unlock(Database locker) {
            try {
                locker.execute("UNLOCK TABLES");
                return true;
            } catch (SQLException e) {
                return false;
            }
        }

        private static void restart(List<Database> sessions) throws SQLException {
            for (Database session : sessions) {
                session.execute(START_SNAPSHOT);
            }
        }

        private static List<String> position(Database session) throws SQLException {
            return session.rows(
                    "SHOW STATUS WHERE Variable_name IN ('Binlog_snapshot_file', 'Binlog_snapshot_position')",
                    row -> Objects.requireNonNullElse(row.getString(2), ""));
        }
    }
}
