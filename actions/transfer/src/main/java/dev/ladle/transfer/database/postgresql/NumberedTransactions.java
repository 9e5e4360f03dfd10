package dev.ladle.transfer.database.postgresql;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Transactions;
import java.sql.SQLException;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * PostgreSQL tells the outcome of a transaction by its number. After a crash or a failover it gives numbers that had not
 * reached the disk to other transactions, so the evidence also marks the server's life since its last crash.
 */
final class NumberedTransactions implements Transactions {
    private static final int NUMBER_BITS = 44;
    private static final int LIFE_BITS = Long.SIZE - 1 - NUMBER_BITS;
    private static final String INVALID_PARAMETER_VALUE = "22023";

    @Override
    public void begin(Database database, String id) throws SQLException {
        database.connection().setAutoCommit(false);
        TransactionSettings.forWriting(database);
        // A commit that is reported but not yet on disk could be lost after the journal has called it done.
        database.strings("SELECT set_config('synchronous_commit', 'local', true)"
                + " WHERE current_setting('synchronous_commit') = 'off'");
    }

    /** Deferred constraints are checked here, so that what fails them is an ordinary failure. */
    @Override
    public OptionalLong ready(Database database, String id) throws SQLException {
        database.execute("SET CONSTRAINTS ALL IMMEDIATE");
        // If the writer stalls from here on, the server ends the doubt. Behind a pooler nobody else may.
        database.execute("SET LOCAL idle_in_transaction_session_timeout = '5min'");
        long number = Long.parseLong(database.strings("SELECT txid_current()").get(0));
        return OptionalLong.of((life(database) << NUMBER_BITS) | number);
    }

    @Override
    public Optional<Boolean> complete(Database database, String id, long evidence) throws SQLException {
        long number = evidence & ((1L << NUMBER_BITS) - 1);
        Optional<Boolean> committed = status(database, number)
                .filter(status -> !status.equals("in progress"))
                .map("committed"::equals);
        // Whoever had the number, "aborted" means that the export did not commit.
        return committed.orElse(false) && life(database) != evidence >>> NUMBER_BITS ? Optional.empty() : committed;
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
    private static long life(Database database) throws SQLException {
        String reset = database.strings("SELECT concat(extract(epoch FROM pg_stat_get_bgwriter_stat_reset_time()))")
                .get(0);
        return reset.hashCode() & ((1L << LIFE_BITS) - 1);
    }
}
