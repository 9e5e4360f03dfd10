package dev.ladle.transfer.database.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Loader;
import dev.ladle.transfer.database.Signals;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.Transactions;
import dev.ladle.transfer.database.Writing;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.column.ValueCheck;
import dev.ladle.transfer.database.column.ValueChecks;
import dev.ladle.transfer.row.Column;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import org.postgresql.PGConnection;

/** Loads PostgreSQL, which remembers the outcome of each transaction and tells anyone who asks. */
final class PostgresWriteStrategy implements Writing {
    @Override
    public void prepare(Database database) throws SQLException {
        if (PostgresDialect.isModern(database)) {
            PostgresConnector.reuseStatements(database);
        }
    }

    @Override
    public Transactions transactions(Database database) throws SQLException {
        return PostgresDialect.isModern(database) ? new NumberedTransactions() : new Transactions() {};
    }

    @Override
    public Optional<Signals> signals(Database database) throws SQLException {
        return PostgresDialect.isModern(database) ? Optional.of(new AdvisoryLocks()) : Optional.empty();
    }

    @Override
    public boolean isLockTimeout(SQLException failure) {
        return "55P03".equals(failure.getSQLState());
    }

    @Override
    public void limitLockWaits(Database database) throws SQLException {
        database.strings("SELECT set_config('lock_timeout', '30s', true) WHERE current_setting('lock_timeout') = '0'");
    }

    @Override
    public void awaitOtherReplacements(Database database, TableName table) throws SQLException {
        if (PostgresDialect.isModern(database)) {
            database.strings(
                    "SELECT pg_advisory_xact_lock(hashtext('ladle-replace'), CAST(CAST(? AS regclass) AS int))",
                    database.sql(table));
        }
    }

    @Override
    public void deferForeignKeys(Database database) throws SQLException {
        database.execute("SET CONSTRAINTS ALL DEFERRED");
    }

    @Override
    public ValueCheck foreignValueCheck(Column column) {
        return switch (column.kind()) {
            // The server would take the session's zone for a time without an offset, and drop a date.
            case STRING ->
                column.typeName().equals("timetz")
                        ? ValueChecks.that(
                                text -> text.matches("\\d+:[\\d:.]+ ?(Z|[-+][\\d:]+)"), "is not a time with an offset")
                        : PostgresWriteStrategy::findNul;
            case TIME -> ValueChecks.that(text -> text.matches("([01]\\d|2[0-3]):.*|24:00:00"), "is not a time of day");
            default -> ValueCheck.NONE;
        };
    }

    @Override
    public Optional<Loader> bulkEncoded(Database database, TableName table, List<ColumnType> types, String encoding)
            throws SQLException {
        return BinaryCopyFormat.encoding(types).equals(Optional.of(encoding))
                        && bulk(database, table, types).orElse(null) instanceof PostgresCopyLoader copy
                ? copy.forEncodedRows()
                : Optional.empty();
    }

    private static Optional<String> findNul(byte[] text, int start, int end) {
        for (int at = start; at < end; at++) {
            if (text[at] == 0) {
                return Optional.of("holds the character NUL, which PostgreSQL's text cannot");
            }
        }
        return Optional.empty();
    }

    @Override
    public boolean insertsFromSelect() {
        return true;
    }

    /** As in {@code COPY}, an identity column takes the record's number even if it is {@code GENERATED ALWAYS}. */
    @Override
    public String overridingClause(Database database) throws SQLException {
        return PostgresDialect.isModern(database) ? " OVERRIDING SYSTEM VALUE" : "";
    }

    /** The driver makes a SELECT of JDBC's escape, which suits a function but not a procedure. */
    @Override
    public String call(Database database, TableName procedure, String arguments) throws SQLException {
        String name = database.sql(procedure);
        boolean isFunction = !database.strings("SELECT pg_get_function_result(CAST(? AS regproc))", name)
                .isEmpty();
        return isFunction ? "{call " + name + "(" + arguments + ")}" : "CALL " + name + "(" + arguments + ")";
    }

    /** COPY ignores rules, and refuses views and row security. INSERT does not. */
    @Override
    public Optional<Loader> bulk(Database database, TableName table, List<ColumnType> types) throws SQLException {
        if (!PostgresDialect.isModern(database)
                || !database.connection().isWrapperFor(PGConnection.class)
                || !types.stream().allMatch(type -> type.placeholder().equals(ColumnType.PLAIN_PLACEHOLDER))) {
            return Optional.empty();
        }
        String name = database.sql(table);
        List<String> plainTable = database.strings("""
                SELECT 1 FROM pg_catalog.pg_class WHERE oid = CAST(? AS regclass)
                AND relkind IN ('r', 'p') AND NOT relhasrules AND NOT relrowsecurity""", name);
        return plainTable.isEmpty() ? Optional.empty() : Optional.of(new PostgresCopyLoader(database, name, types));
    }

    /**
     * PostgreSQL tells the outcome of a transaction by its number. After a crash or a failover it gives numbers that had not
     * reached the disk to other transactions, so the evidence also holds an epoch that changes with each crash.
     */
    private static final class NumberedTransactions implements Transactions {
        private static final int NUMBER_BITS = 44;
        private static final int EPOCH_BITS = Long.SIZE - 1 - NUMBER_BITS;
        private static final String INVALID_PARAMETER_VALUE = "22023";

        @Override
        public void begin(Database database, String id) throws SQLException {
            database.connection().setAutoCommit(false);
            PostgresTransactionSettings.forWriting(database);
            // A commit that is reported but not yet on disk could be lost after the commit log has called it done.
            database.strings("SELECT set_config('synchronous_commit', 'local', true)"
                    + " WHERE current_setting('synchronous_commit') = 'off'");
        }

        /** Deferred constraints are checked here, so that a violation fails the load before its outcome can be in doubt. */
        @Override
        public OptionalLong ready(Database database, String id) throws SQLException {
            database.execute("SET CONSTRAINTS ALL IMMEDIATE");
            // If the writer stalls from here on, the server rolls back. Behind a pooler, no other session may end it.
            database.execute("SET LOCAL idle_in_transaction_session_timeout = '5min'");
            long number =
                    Long.parseLong(database.strings("SELECT txid_current()").get(0));
            return OptionalLong.of((epoch(database) << NUMBER_BITS) | number);
        }

        @Override
        public Optional<Boolean> complete(Database database, String id, long evidence) throws SQLException {
            long number = evidence & ((1L << NUMBER_BITS) - 1);
            Optional<Boolean> committed = status(database, number)
                    .filter(status -> !status.equals("in progress"))
                    .map("committed"::equals);
            // "Aborted" means that the load did not commit, even if the number has gone to another transaction.
            return committed.orElse(false) && epoch(database) != evidence >>> NUMBER_BITS
                    ? Optional.empty()
                    : committed;
        }

        /**
         * Absent for a transaction that the server has forgotten, and for a number that it has not reached. The latter proves
         * nothing: a logical replica that has taken over holds the same rows under other numbers.
         */
        private static Optional<String> status(Database database, long number) throws SQLException {
            try {
                return database.strings("SELECT txid_status(" + number + ")").stream()
                        .findFirst();
            } catch (SQLException e) {
                if (INVALID_PARAMETER_VALUE.equals(e.getSQLState())) {
                    return Optional.empty();
                }
                throw e;
            }
        }

        /** Recovery from a crash resets the statistics, a clean restart does not, and each standby has its own. */
        private static long epoch(Database database) throws SQLException {
            String reset = database.strings("SELECT concat(extract(epoch FROM pg_stat_get_bgwriter_stat_reset_time()))")
                    .get(0);
            return reset.hashCode() & ((1L << EPOCH_BITS) - 1);
        }
    }

    /** Signals as advisory locks. They belong to a transaction, since a pooler may give each one another session. */
    private static final class AdvisoryLocks implements Signals {
        @Override
        public void raise(Database database, String name) throws SQLException {
            if (database.connection().getAutoCommit()) {
                database.connection().setAutoCommit(false);
                PostgresTransactionSettings.forReading(database);
            }
            database.strings("SELECT pg_advisory_xact_lock(" + key(name) + ")");
        }

        @Override
        public boolean isRaised(Database database, String name) throws SQLException {
            return !database.strings("SELECT 1" + holders(name)).isEmpty();
        }

        /**
         * A pooled session could end its transaction, and pass to another client, between being found and being terminated.
         * It is left to the pooler, which closes it when its client goes.
         */
        @Override
        public void evict(Database database, String name) throws SQLException {
            if (!PostgresConnector.isPooled(database)) {
                database.strings("SELECT pg_terminate_backend(pid)" + holders(name));
            }
        }

        private static String holders(String name) {
            long key = key(name);
            return " FROM pg_catalog.pg_locks WHERE locktype = 'advisory' AND objsubid = 1 AND classid = "
                    + (key >>> Integer.SIZE) + " AND objid = " + (key & 0xFFFFFFFFL);
        }

        private static long key(String name) {
            return UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).getMostSignificantBits() & Long.MAX_VALUE;
        }
    }
}
