package dev.ladle.metastore;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A second connection, on which callers read what was last committed without waiting for the store's lock. */
final class SnapshotReadConnection {
    private static final int PING_SECONDS = 10;

    private final ReentrantLock lock = new ReentrantLock(true);
    private @Nullable Reader reader;

    /**
     * Reads on the calling thread. A call inside another sees the same snapshot.
     *
     * @param opening calls {@link #open} on the store's thread, and waits for it
     */
    <T> T read(Function<SqlSession, T> work, Runnable opening) {
        if (underWay()) {
            return work.apply(Objects.requireNonNull(reader).session());
        }
        while (true) {
            boolean interrupted = false;
            lock.lock();
            try {
                // An interrupt would close the database's file.
                interrupted = Thread.interrupted();
                if (reader != null && reader.answers()) {
                    return reader.read(work);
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

    void open(Reader opened) {
        // A change made here would overlap the transactions.
        opened.session().allowOnlyQueries();
        replace(opened);
    }

    /** Waits for the read that is under way. */
    void close() {
        replace(null);
    }

    private void replace(@Nullable Reader next) {
        lock.lock();
        try {
            Reader last = reader;
            reader = next;
            if (last != null) {
                last.session().close();
            }
        } finally {
            lock.unlock();
        }
    }

    /**
     * A connection whose transactions each see one state of the database.
     *
     * @param setUp what each transaction must run first for that
     */
    record Reader(SqlSession session, Optional<String> setUp) {
        private <T> T read(Function<SqlSession, T> work) {
            return session.inTransaction(open -> {
                setUp.ifPresent(this::run);
                return work.apply(open);
            });
        }

        private void run(String sql) {
            try (Statement statement = session.connection().createStatement()) {
                statement.execute(sql);
            } catch (SQLException e) {
                throw new UncheckedSqlException(e);
            }
        }

        private boolean answers() {
            try {
                return session.connection().isValid(PING_SECONDS);
            } catch (SQLException e) {
                throw new UncheckedSqlException(e);
            }
        }
    }
}
