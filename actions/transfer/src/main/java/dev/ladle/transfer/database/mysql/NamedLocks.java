package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Signals;
import java.sql.SQLException;

/** Signals as the locks of {@code GET_LOCK}. */
final class NamedLocks implements Signals {
    private static final int NO_SUCH_SESSION = 1094;

    @Override
    public void raise(Database database, String name) throws SQLException {
        if (!database.strings("SELECT GET_LOCK(?, 0)", name).contains("1")) {
            throw new SQLException("another session is at work on this commit");
        }
    }

    @Override
    public boolean isRaised(Database database, String name) throws SQLException {
        return !database.strings("SELECT IS_USED_LOCK(?)", name).isEmpty();
    }

    @Override
    public void evict(Database database, String name) throws SQLException {
        for (String session : database.strings("SELECT IS_USED_LOCK(?)", name)) {
            try {
                database.execute("KILL " + Long.parseLong(session));
            } catch (SQLException e) {
                if (e.getErrorCode() != NO_SUCH_SESSION) {
                    throw e;
                }
            }
        }
    }
}
