package dev.ladle.metastore;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.StatementCustomizer;
import org.jspecify.annotations.Nullable;

/** A second connection, on which callers read what was last committed without waiting for the store's lock. */
final class SnapshotReadConnection {
    private static final int PING_SECONDS = 10;

    private final ReentrantLock lock = new ReentrantLock(true);
    private @Nullable Handle handle;

    /**
     * Reads on the calling thread. A call inside another sees the same snapshot.
     *
     * @param opening calls {@link #open} on the store's thread, and waits for it
     */
    <T> T read(Function<Handle, T> work, Runnable opening) {
        if (underWay()) {
            return work.apply(Objects.requireNonNull(handle));
        }
        while (true) {
            boolean interrupted = false;
            lock.lock();
            try {
                // An interrupt would close the database's file.
                interrupted = Thread.interrupted();
                if (handle != null && answers(handle)) {
                    return handle.inTransaction(work::apply);
                }
            } finally {
                lock.unlock();
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
            opening.run();
        }
    }

    /** Whether the calling thread is inside a read. */
    boolean underWay() {
        return lock.isHeldByCurrentThread();
    }

    /** Takes a connection whose transactions each see one state of the database. */
    void open(Handle connection) {
        replace(connection.addCustomizer(new OnlyQueries()));
    }

    /** Waits for the read that is under way. */
    void close() {
        replace(null);
    }

    private void replace(@Nullable Handle next) {
        lock.lock();
        try {
            Handle last = handle;
            handle = next;
            if (last != null) {
                last.getConnection().close();
            }
        } catch (SQLException e) {
            throw new ConnectionException(e);
        } finally {
            lock.unlock();
        }
    }

    private static boolean answers(Handle handle) {
        try {
            return handle.getConnection().isValid(PING_SECONDS);
        } catch (SQLException e) {
            throw new ConnectionException(e);
        }
    }

    /** A change made here would overlap the transactions. H2 has no read-only connections that could refuse it. */
    private static final class OnlyQueries implements StatementCustomizer {
        @Override
        public void beforeExecution(PreparedStatement statement, StatementContext context) {
            if (!context.getRawSql().startsWith("SELECT")) {
                throw new IllegalStateException("a snapshot takes only queries, not: " + context.getRawSql());
            }
        }
    }
}
