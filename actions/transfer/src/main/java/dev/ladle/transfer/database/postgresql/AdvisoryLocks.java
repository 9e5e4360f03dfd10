package dev.ladle.transfer.database.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Signals;
import java.sql.SQLException;
import java.util.UUID;

/** Signals as advisory locks. They belong to a transaction, since a pooler may give each one another session. */
final class AdvisoryLocks implements Signals {
    @Override
    public void raise(Database database, String name) throws SQLException {
        if (database.connection().getAutoCommit()) {
            database.connection().setAutoCommit(false);
            TransactionSettings.forReading(database);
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
