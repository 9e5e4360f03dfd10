package dev.ladle.transfer.database;

import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Stops what a connection is doing. Any thread may use it. */
public final class QueryCanceller {
    private final Database database;
    private volatile boolean cancelled;
    private volatile @Nullable Statement latest;

    QueryCanceller(Database database) {
        this.database = database;
    }

    /** Makes a new statement the one that is cancelled. */
    <S extends Statement> S track(S statement) {
        latest = statement;
        return statement;
    }

    boolean isCancelled() {
        return cancelled;
    }

    /** Ends the running statement on the server, and then breaks the connection. */
    void cancel() {
        cancelled = true;
        // Drivers reach the server over a new connection for this, which may take long.
        Thread thread = new Thread(this::interrupt, "ladle-interrupt");
        thread.setDaemon(true);
        thread.start();
    }

    /** Asks the server to end the running query. The connection and its snapshot stay usable. */
    public void cancelQuery() {
        database.quietly(() -> database.dialect().reading().cancelQuery(database));
    }

    /** Cancels through JDBC alone, which some drivers ignore once rows are arriving. */
    public void cancelStatement() throws SQLException {
        Statement running = latest;
        if (running == null) {
            return;
        }
        try {
            running.cancel();
        } catch (RuntimeException e) {
            // Connector/J throws a NullPointerException if another thread closes the statement meanwhile.
            throw new SQLException("the driver failed to cancel the statement", e);
        }
    }

    private void interrupt() {
        database.quietly(this::cancelStatement);
        database.quietly(() -> database.dialect().connector().interrupt(database.connection()));
    }
}
