package dev.ladle.metastore;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.flywaydb.core.api.FlywayException;
import org.h2.mvstore.MVStoreException;
import org.jspecify.annotations.Nullable;

/**
 * What the H2 and PostgreSQL metastores share. All transactions run on one thread of the store's own. That
 * orders them, and keeps interrupts away from the database, whose file or socket an interrupt would close.
 */
public abstract sealed class SingleThreadMetastore implements Metastore permits H2Metastore, PostgresMetastore {
    public static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(60);

    /** A process on another host that has stored no heartbeat for this long counts as dead. */
    static final Duration HEARTBEAT_TIMEOUT = Duration.ofSeconds(60);

    private static final Duration HEARTBEAT = Duration.ofSeconds(5);

    private final Set<Thread> prioritized = ConcurrentHashMap.newKeySet();
    private final Set<Thread> snapshotReaders = ConcurrentHashMap.newKeySet();
    private final GroupCommit transactions;
    private final SnapshotReadConnection snapshots = new SnapshotReadConnection();

    private final MasterKey masterKey;
    private final PeriodicTaskExecutor executor;
    private volatile @Nullable Thread storeThread;
    private volatile @Nullable KeyRing keys;
    private @Nullable SqlSession underWay;
    private @Nullable Future<?> heartbeat;
    private boolean firstBeatStored;
    private boolean closed;

    SingleThreadMetastore(Path home, Map<String, String> environment) {
        masterKey = MasterKey.ofMetastore(home, environment);
        executor = new PeriodicTaskExecutor(work -> {
            Thread thread = new Thread(work, "ladle-metastore");
            thread.setDaemon(true);
            storeThread = thread;
            return thread;
        });
        transactions = new GroupCommit(executor, this::update, this::afterRollback);
    }

    @Override
    public final <T> T transaction(Function<SqlSession, T> work) {
        if (Thread.currentThread().equals(storeThread)) {
            SqlSession outer = underWay;
            return explained(() -> outer != null ? work.apply(outer) : begin(work));
        }
        if (snapshotReaders.contains(Thread.currentThread())) {
            return translated(() ->
                    snapshots.read(session -> readCommitted(work, session), () -> onStoreThread(this::openSnapshots)));
        }
        try {
            return await(transactions.add(
                    session -> explained(() -> work.apply(session)), prioritized.contains(Thread.currentThread())));
        } catch (RejectedExecutionException e) {
            throw closedAlready();
        }
    }

    @Override
    public final byte[] encrypt(String text) {
        return transaction(session -> keys(session).encrypt(text));
    }

    @Override
    public final String decrypt(byte[] ciphertext) {
        KeyRing known = keys;
        if (known != null && known.opens(ciphertext)) {
            return known.decrypt(ciphertext);
        }
        // The keys have not been read yet, or another process has rotated the key.
        return transaction(session -> {
            KeyRing loaded = load(session);
            // A snapshot's keys may be older than those that a transaction has just made.
            if (!snapshots.underWay()) {
                keys = loaded;
            }
            return loaded.decrypt(ciphertext);
        });
    }

    /** Replaces the master key. A backup made before needs the key that it was made under. */
    public final void rotateKey() {
        // The key's files change only inside transactions, since other processes may read or rotate them too.
        AesKey next = transaction(session -> translated(() -> {
            KeyRing current = load(session);
            AesKey begun = masterKey.beginRotation();
            keys = current.extended().storedUnder(begun, session);
            return begun;
        }));
        transaction(session -> translated(() -> masterKey.finishRotation(next)));
    }

    /** Copies the database, without its key, to a file. */
    public abstract void backUpTo(Path backup);

    /** Puts a backup in the database's place, also if that is missing or damaged. */
    public abstract void restoreFrom(Path backup);

    /** Notifies the processes that share the store of a change. */
    public abstract void notifyChange();

    /** A value that changes with each {@link #notifyChange()}. Reading it is cheap, and does not lock the store. */
    public abstract String lastNotification();

    /** Runs work that a user waits for. Its transactions go ahead of those that scheduled runs have queued. */
    public final <T> T withPriority(Callable<T> work) throws Exception {
        return among(prioritized, work);
    }

    /** Runs work that only reads. Each of its transactions reads a snapshot, and does not wait for the store's lock. */
    public final <T> T onSnapshots(Callable<T> work) throws Exception {
        return among(snapshotReaders, work);
    }

    /** Says that this process will use the store for a long time, so that it stays open until another needs it. */
    public void expectLongUse() {}

    /** Stores heartbeats from now on, so that processes on other hosts leave this one's runs alone. */
    public final void keepAlive(ProcessId self) {
        onStoreThread(() -> {
            if (!firstBeatStored) {
                storeHeartbeat(self);
                firstBeatStored = true;
            }
            if (heartbeat == null) {
                heartbeat = every(HEARTBEAT, () -> storeHeartbeat(self));
            }
            return true;
        });
    }

    /** Whether a process that owns something here has ended. */
    public final boolean dead(ProcessId process) {
        return process.onThisHost() ? process.dead() : heartbeatExpired(process);
    }

    @Override
    public final synchronized void close() {
        try {
            if (storeThread != null && !executor.isShutdown()) {
                onStoreThread(() -> {
                    closed = true;
                    release();
                    return true;
                });
            }
        } finally {
            executor.shutdown();
        }
    }

    /** Runs work in a transaction that no other process overlaps. */
    abstract <T> T exclusively(Function<SqlSession, T> work) throws IOException;

    abstract void storeHeartbeat(ProcessId self) throws IOException;

    /** Whether a process has stopped storing heartbeats. Any thread may call this. */
    abstract boolean heartbeatExpired(ProcessId process);

    /** Opens a further connection, each of whose transactions sees one state of the database. */
    abstract SnapshotReadConnection.Reader connectForSnapshots() throws IOException;

    /** Returns once all that a snapshot may have shown would survive a crash. Readers call it on their own threads. */
    void awaitCommit() throws IOException {}

    /** What went wrong, and what to do about it if that is known. */
    String describe(Exception failure) {
        return reason(failure);
    }

    /** Closes the database until its next use. */
    abstract void release() throws IOException;

    final void closeSnapshots() {
        snapshots.close();
    }

    final void forgetKeys() {
        keys = null;
    }

    /** Repeats a task on the store's thread, between transactions. */
    final Future<?> every(Duration period, PeriodicTask action) {
        Runnable task = () -> translated(() -> {
            action.run();
            return true;
        });
        return executor.scheduleWithFixedDelay(task, period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
    }

    final <T> T onStoreThread(StoreWork<T> work) {
        if (Thread.currentThread().equals(storeThread)) {
            return explained(work);
        }
        if (snapshots.underWay()) {
            // The store's thread may be waiting for this read to end.
            throw new IllegalStateException("a snapshot takes only queries");
        }
        try {
            return await(CompletableFuture.supplyAsync(() -> explained(work), executor));
        } catch (RejectedExecutionException e) {
            throw closedAlready();
        }
    }

    private <T> T begin(Function<SqlSession, T> work) throws IOException {
        try {
            return exclusively(session -> {
                underWay = session;
                return work.apply(session);
            });
        } catch (RuntimeException | Error e) {
            afterRollback();
            throw e;
        } finally {
            underWay = null;
        }
    }

    /** The store's first key, or this process's first heartbeat, may have been rolled back with the rest. */
    private void afterRollback() {
        forgetKeys();
        firstBeatStored = false;
    }

    private <T> T readCommitted(Function<SqlSession, T> work, SqlSession snapshot) {
        T seen = work.apply(snapshot);
        return translated(() -> {
            awaitCommit();
            return seen;
        });
    }

    private boolean openSnapshots() throws IOException {
        snapshots.open(connectForSnapshots());
        return true;
    }

    private static <T> T among(Set<Thread> threads, Callable<T> work) throws Exception {
        threads.add(Thread.currentThread());
        try {
            return work.call();
        } finally {
            threads.remove(Thread.currentThread());
        }
    }

    private static <T> T await(CompletableFuture<T> answer) {
        try {
            return answer.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof RuntimeException failure) {
                throw failure;
            }
            throw e.getCause() instanceof Error error ? error : new AssertionError(e);
        }
    }

    private <T> T explained(StoreWork<T> work) {
        // Work that was queued behind the closing would open the database again, and nothing would close it.
        if (closed) {
            throw closedAlready();
        }
        return translated(work);
    }

    private <T> T translated(StoreWork<T> work) {
        try {
            return work.run();
        } catch (IOException | UncheckedIOException | UncheckedSqlException | FlywayException | MVStoreException e) {
            throw new MetastoreException("cannot use the metastore in " + location() + ": " + describe(e), e);
        }
    }

    private MetastoreException closedAlready() {
        return new MetastoreException("the metastore in " + location() + " has been closed");
    }

    private KeyRing keys(SqlSession session) {
        KeyRing known = keys;
        KeyRing ring = known != null ? known : load(session);
        keys = ring;
        return ring;
    }

    private KeyRing load(SqlSession session) {
        try {
            return KeyRing.load(session, masterKey);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The deepest cause says what happened; the database's own messages go on with SQL and codes. */
    static String reason(Throwable failure) {
        if (diskIsFull(failure)) {
            return "the disk is full. Make room on it, and try again";
        }
        Throwable cause = deepestCause(failure);
        boolean standsAlone = cause instanceof SQLException
                || cause instanceof MVStoreException
                || cause instanceof CorruptH2FileException;
        String text = standsAlone ? String.valueOf(cause.getMessage()) : cause.toString();
        return text.lines().findFirst().orElse(text);
    }

    /** Java has no exception type for this, so only the system's message shows it. */
    static boolean diskIsFull(Throwable failure) {
        return deepestCause(failure) instanceof IOException cause
                && String.valueOf(cause.getMessage()).matches(".*(No space left on device|Disk quota exceeded)");
    }

    private static Throwable deepestCause(Throwable failure) {
        return failure.getCause() == null ? failure : deepestCause(failure.getCause());
    }

    interface StoreWork<T> {
        T run() throws IOException;
    }

    interface PeriodicTask {
        void run() throws IOException;
    }
}
