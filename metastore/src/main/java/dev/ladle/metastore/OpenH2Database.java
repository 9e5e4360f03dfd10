package dev.ladle.metastore;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.FileStore;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.h2.mvstore.RandomAccessStore;

/** The H2 database from one opening of its file to the closing: it commits, and keeps the file small. */
final class OpenH2Database {
    private static final int LEAST_PERCENT_IN_USE = 50;
    private static final int COMPACTED_BYTES = 512 * 1024;
    private static final int COMMITS_BETWEEN_COMPACTIONS = 200;

    private static final int PERCENT_IN_USE_TO_SHRINK_AT = 40;
    private static final long SMALL_FILE_BYTES = 1024 * 1024;
    private static final int BYTES_MOVED_TO_SHRINK = 16 * 1024 * 1024;

    private final SqlSession session;
    private final MVStore store;
    private final H2DatabaseFile file;
    private final ReentrantLock committing = new ReentrantLock(true);
    private final H2FileVersion opened;
    private H2FileVersion recorded;
    private long compactedAt;
    private boolean diskHadRoom;

    OpenH2Database(SqlSession session, H2DatabaseFile file) throws IOException {
        this.session = session;
        this.store = storeOf(session.connection());
        this.file = file;
        opened = H2FileVersion.of(store);
        recorded = H2FileVersion.read(file.versionFile());
        compactedAt = opened.commit();
        // H2 keeps replaced chunks for 45 s so that newer ones may reach the disk. Here those have been synced.
        store.setRetentionTime(0);
    }

    static MVStore storeOf(Connection connection) {
        return sessionOf(connection).getDatabase().getStore().getMvStore();
    }

    /** When it returns, the commit is on the disk. */
    <T> T inTransaction(Function<SqlSession, T> work) throws IOException {
        if (store.getCurrentVersion() - compactedAt >= COMMITS_BETWEEN_COMPACTIONS) {
            compactALittle();
        }
        try {
            T result = session.inTransaction(open -> {
                T value = work.apply(open);
                requireRoomForFirstChange();
                committing.lock();
                return value;
            });
            recordVersion();
            return result;
        } finally {
            if (committing.isHeldByCurrentThread()) {
                committing.unlock();
            }
        }
    }

    /** H2 shows a commit to other connections before it writes it. A reader calls this before it returns what it read. */
    void awaitCommit() throws IOException {
        committing.lock();
        try {
            if (failed()) {
                throw new IOException("a commit failed", store.getPanicException());
            }
        } finally {
            committing.unlock();
        }
    }

    /** H2 shuts the database down when a write fails, as on a full disk. */
    boolean failed() {
        return store.isClosed();
    }

    /**
     * Moves what is still in use out of the emptiest parts of the file, so that those can be written again. Without a
     * write delay H2 has no thread that would.
     */
    void compactALittle() {
        if (store.compact(LEAST_PERCENT_IN_USE, COMPACTED_BYTES)) {
            store.commit();
        }
        compactedAt = store.getCurrentVersion();
    }

    /** Reports no failure: every commit is on the disk already, and the next opening recovers the file. */
    void close() {
        Connection connection = session.connection();
        try (connection) {
            if (!failed() && opened.isBefore(H2FileVersion.of(store)) && mostlyUnused()) {
                shrink();
            }
        } catch (SQLException | MVStoreException e) {
            store.closeImmediately();
        }
    }

    /**
     * On a full disk some commits would still fit into gaps in the file. Work would then start, fail half way, and
     * start again, so none starts until there is room.
     */
    private void requireRoomForFirstChange() {
        if (!diskHadRoom && sessionOf(session.connection()).hasPendingTransaction()) {
            try {
                file.requireRoom();
                // If this file cannot be written, the change must fail now and not after it has been committed.
                recorded.write(file.versionFile());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            diskHadRoom = true;
        }
    }

    private void recordVersion() throws IOException {
        H2FileVersion reached = H2FileVersion.of(store);
        if (recorded.isBefore(reached)) {
            reached.write(file.versionFile());
            recorded = reached;
        }
    }

    /** Gathers the pages that are in use, and moves chunks towards the start of the file so that its end can be cut off. */
    private void shrink() {
        store.compact(100, BYTES_MOVED_TO_SHRINK);
        store.commit();
        ((RandomAccessStore) store.getFileStore()).compactMoveChunks(100, BYTES_MOVED_TO_SHRINK, store);
    }

    private boolean mostlyUnused() {
        FileStore<?> chunks = store.getFileStore();
        return chunks.size() > SMALL_FILE_BYTES
                && chunks.getFillRate() * chunks.getChunksFillRate() / 100 < PERCENT_IN_USE_TO_SHRINK_AT;
    }

    private static SessionLocal sessionOf(Connection connection) {
        return (SessionLocal) ((JdbcConnection) connection).getSession();
    }
}
