package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Transactions;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/**
 * MySQL does not remember what became of a transaction, but it keeps a prepared one until it is told what to do. Ladle
 * prepares before it records its intent, and never rolls back after that. So one that is gone has committed, unless
 * someone else rolled it back. That is ruled out if the server's count of rollbacks has not changed.
 */
final class MySqlXaTransactions implements Transactions {
    private static final int UNKNOWN_TRANSACTION = 1397;

    /** Also the answer for a prepared transaction that changed nothing and has lost its session. */
    private static final int ROLLED_BACK = 1402;

    private static final int TEMPORARY_TABLE_IN_XA = 4091;

    private static final int NO_RIGHT = 1227;
    private static final int RESOURCE_MANAGER_ERROR = 1401;

    @Override
    public void begin(Database database, String id) throws SQLException {
        try {
            database.execute("XA START " + xid(id));
        } catch (SQLException e) {
            throw new SQLException(
                    e.getMessage() + ". For a server without XA, set the connection property ladle.xa=false",
                    e.getSQLState(),
                    e);
        }
    }

    /** MySQL allows no temporary table inside XA, and a procedure or a trigger may use one. */
    @Override
    public boolean needsPlainTransaction(int errorCode) {
        return errorCode == TEMPORARY_TABLE_IN_XA;
    }

    @Override
    public void rollBack(Database database, String id) throws SQLException {
        database.execute("XA END " + xid(id));
        database.execute("XA ROLLBACK " + xid(id));
    }

    @Override
    public OptionalLong ready(Database database, String id) throws SQLException {
        long mark = RollbackCount.of(database).mark();
        database.execute("XA END " + xid(id));
        database.execute("XA PREPARE " + xid(id));
        return OptionalLong.of(mark);
    }

    @Override
    public void commit(Database database, String id) throws SQLException {
        database.execute("XA COMMIT " + xid(id));
    }

    @Override
    public Optional<Boolean> complete(Database database, String id, long evidence) throws SQLException {
        return switch (end(database, "XA COMMIT ", id)) {
            case ENDED -> Optional.of(true);
            case ROLLED_BACK_BY_SERVER -> Optional.of(false);
            case GONE -> RollbackCount.of(database).isUnchangedSince(evidence) ? Optional.of(true) : Optional.empty();
        };
    }

    @Override
    public void abandon(Database database, String id) throws SQLException {
        end(database, "XA ROLLBACK ", id);
    }

    private static Answer end(Database database, String verb, String id) throws SQLException {
        try {
            database.execute(verb + xid(id));
            return Answer.ENDED;
        } catch (SQLException e) {
            if (e.getErrorCode() == ROLLED_BACK) {
                return Answer.ROLLED_BACK_BY_SERVER;
            }
            // The server gives the same answer for a transaction that still has its session.
            if (e.getErrorCode() == UNKNOWN_TRANSACTION && !isListed(database, id)) {
                return Answer.GONE;
            }
            throw e;
        }
    }

    private static boolean isListed(Database database, String id) throws SQLException {
        try {
            return database.rows("XA RECOVER", row -> "'" + row.getString("data") + "'")
                    .contains(xid(id));
        } catch (SQLException e) {
            // MySQL 8 shows the list only to administrators. The caller has seen the session's locks go.
            if (e.getErrorCode() == NO_RIGHT || e.getErrorCode() == RESOURCE_MANAGER_ERROR) {
                return false;
            }
            throw e;
        }
    }

    private static String xid(String id) {
        return "'ladle-" + id + "'";
    }

    private enum Answer {
        ENDED,
        ROLLED_BACK_BY_SERVER,
        GONE
    }

    /**
     * How many {@code XA ROLLBACK} statements a server has run, which any user may ask. Times are the server's, in seconds.
     *
     * @param since when the count began, at the latest
     */
    record RollbackCount(String server, long count, long since, long now) {
        private static final int CHECKSUM_BITS = 31;

        static RollbackCount of(Database database) throws SQLException {
            Map<String, Long> status = database
                    .rows(
                            "SHOW GLOBAL STATUS WHERE Variable_name IN ('Com_xa_rollback', 'Uptime_since_flush_status')",
                            row -> Map.entry(row.getString(1), row.getLong(2)))
                    .stream()
                    .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
            String[] clockAndServer = database.strings(
                            "SELECT CONCAT_WS(' ', UNIX_TIMESTAMP(), @@server_id, @@hostname, @@port)")
                    .get(0)
                    .split(" ", 2);
            long now = Long.parseLong(clockAndServer[0]);
            Long count = status.get("Com_xa_rollback");
            Long age = status.get("Uptime_since_flush_status");
            // Without a count, no rollback can be ruled out.
            return count == null || age == null
                    ? new RollbackCount(clockAndServer[1], 0, Long.MAX_VALUE, now)
                    : new RollbackCount(clockAndServer[1], count, now - age, now);
        }

        /** The time, the server and the count, packed into one number. */
        long mark() {
            return (now << CHECKSUM_BITS) | checksum();
        }

        /** Whether this is the server that gave the mark, and it has counted on without a break and without a rollback. */
        boolean isUnchangedSince(long mark) {
            return since < (mark >>> CHECKSUM_BITS) && checksum() == lowBits(mark);
        }

        private long checksum() {
            return lowBits(server.hashCode() + count);
        }

        private static long lowBits(long number) {
            return number & ((1L << CHECKSUM_BITS) - 1);
        }
    }
}
