package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Transactions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * MySQL does not remember what became of a transaction, but it keeps a prepared one until it is told what to do. Ladle
 * prepares before it records its intent, and never rolls back after that. So one that is gone has committed, unless
 * someone else rolled it back, which the server's count of rollbacks rules out or not.
 */
final class XaTransactions implements Transactions {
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
            // The server also denies all knowledge of a transaction that still has its session.
            if (e.getErrorCode() == UNKNOWN_TRANSACTION && !isListed(database, id)) {
                return Answer.GONE;
            }
            throw e;
        }
    }

    private static boolean isListed(Database database, String id) throws SQLException {
        try (Statement statement = database.connection().createStatement();
                ResultSet prepared = statement.executeQuery("XA RECOVER")) {
            while (prepared.next()) {
                if (xid(id).equals("'" + prepared.getString("data") + "'")) {
                    return true;
                }
            }
            return false;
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
}
