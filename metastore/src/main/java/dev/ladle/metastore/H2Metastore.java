package dev.ladle.metastore;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A metastore in a file, which the processes of one machine share by taking turns. A process opens the file on first
 * use, keeps it while it is busy, and closes it when it is idle or has had its turn while another waits.
 *
 * <p>A process that yields must open the file again, so turns are measured in the time that this takes. Opening then
 * has a small share of the time also in a new JVM or on a busy machine, however many processes wait.
 *
 * <p>H2's own shared mode is not used, because it fails when the process that hosts the file exits first.
 */
public final class H2Metastore extends SingleThreadMetastore {
    private static final int REOPENINGS_PER_TURN = 8;

    /** These bound a turn, however quick or slow an opening was. */
    private static final Duration SHORTEST_REOPENING = Duration.ofMillis(50);

    private static final Duration LONGEST_REOPENING = Duration.ofSeconds(1);

    private static final Duration WATCH_PERIOD = Duration.ofMillis(20);
    private static final Duration IDLE_BEFORE_CLOSING = Duration.ofMillis(500);

    private static final Duration COMPACTION_PERIOD = Duration.ofMillis(700);
    private static final Duration IDLE_BEFORE_COMPACTION = Duration.ofMillis(100);

    private final Path directory;
    private final MetastoreFileLock lock;
    private final H2DatabaseFile file;
    private final HeartbeatFiles heartbeats;

    private volatile @Nullable OpenH2Database database;
    private @Nullable Future<?> watch;
    private long acquiredAt;
    private long openingNanos;
    private long usedAt;

    /** Runs only after {@link #expectLongUse}. */
    private volatile @Nullable Future<?> compaction;

    /** Touches no file until first use. The database lies in {@code home/metastore}, and its key in {@code home/key}. */
    public H2Metastore(Path home, Map<String, String> environment) {
        this(home, environment, DEFAULT_PATIENCE);
    }

    /** As the other constructor, giving up on the lock after {@code patience} in which its holder makes no progress. */
    public H2Metastore(Path home, Map<String, String> environment, Duration patience) {
        super(home, environment);
        directory = home.toAbsolutePath().resolve("metastore");
        lock = new MetastoreFileLock(directory, patience, System::nanoTime);
        file = new H2DatabaseFile(directory);
        heartbeats = new HeartbeatFiles(directory.resolve("alive"));
    }

    /** Keeps the file open, for its cache. Compaction normally happens at closing, so it runs when idle instead. */
    @Override
    public void expectLongUse() {
        compaction = every(COMPACTION_PERIOD, () -> {
            OpenH2Database open = database;
            if (open != null && System.nanoTime() - usedAt > IDLE_BEFORE_COMPACTION.toNanos()) {
                try {
                    open.compactALittle();
                } finally {
                    closeIfFailed();
                }
            }
        });
    }

    @Override
    public String location() {
        return directory.toString();
    }

    @Override
    public void backUpTo(Path backup) {
        onStoreThread(() -> {
            open();
            closeDatabase();
            file.copyTo(backup);
            return true;
        });
    }

    @Override
    public void restoreFrom(Path backup) {
        onStoreThread(() -> {
            acquire();
            closeDatabase();
            file.replaceWith(backup, System.currentTimeMillis());
            return true;
        });
    }

    @Override
    public void notifyChange() {
        onStoreThread(() -> Files.writeString(
                OwnerOnlyFiles.createDirectories(directory).resolve("doorbell"),
                UUID.randomUUID().toString()));
    }

    @Override
    public String lastNotification() {
        try {
            return Files.readString(directory.resolve("doorbell"));
        } catch (IOException neverNotified) {
            return "";
        }
    }

    @Override
    <T> T exclusively(Function<SqlSession, T> work) throws IOException {
        try {
            return open().inTransaction(work);
        } finally {
            usedAt = System.nanoTime();
            closeIfFailed();
        }
    }

    @Override
    void storeHeartbeat(ProcessId self) throws IOException {
        heartbeats.store(self);
    }

    @Override
    boolean heartbeatExpired(ProcessId process) {
        return heartbeats.expired(process);
    }

    @Override
    SnapshotReadConnection.Reader connectForSnapshots() throws IOException {
        open();
        usedAt = System.nanoTime();
        SqlSession reader = new SqlSession(file.openAgain());
        reader.execute("SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SNAPSHOT");
        return new SnapshotReadConnection.Reader(reader, Optional.empty());
    }

    @Override
    void awaitCommit() throws IOException {
        Objects.requireNonNull(database).awaitCommit();
    }

    @Override
    String describe(Exception failure) {
        return CorruptH2FileException.explains(failure)
                ? "its file is damaged (" + reason(failure) + "). " + file.remedy()
                : reason(failure);
    }

    @Override
    void release() throws IOException {
        if (watch != null) {
            watch.cancel(false);
            watch = null;
        }
        try {
            closeDatabase();
        } finally {
            lock.release();
        }
    }

    private OpenH2Database open() throws IOException {
        acquire();
        closeIfFailed();
        OpenH2Database open = database;
        if (open == null) {
            long start = System.nanoTime();
            open = new OpenH2Database(new SqlSession(file.open()), file);
            database = open;
            openingNanos = System.nanoTime() - start;
        }
        return open;
    }

    private void acquire() throws IOException {
        if (!lock.held()) {
            OwnerOnlyFiles.createDirectories(directory);
            watch = watch != null ? watch : every(WATCH_PERIOD, this::yieldIfDue);
            // The thread that waits here is the one that stores heartbeats.
            lock.acquire(heartbeats::renew);
            acquiredAt = System.nanoTime();
        }
    }

    private void yieldIfDue() throws IOException {
        long now = System.nanoTime();
        long idle = now - usedAt;
        if (lock.held() && lock.wanted()) {
            lock.showProgress();
            long reopening = expectedReopeningNanos();
            if (idle > reopening || now - acquiredAt > REOPENINGS_PER_TURN * reopening) {
                release();
            }
        } else if (compaction == null && idle > IDLE_BEFORE_CLOSING.toNanos()) {
            release();
        }
    }

    /** About half of a process's first opening goes to setting H2 up, which it need not repeat. */
    private long expectedReopeningNanos() {
        return Math.max(SHORTEST_REOPENING.toNanos(), Math.min(openingNanos / 2, LONGEST_REOPENING.toNanos()));
    }

    /** The next use opens the file again, and works if the fault is over. */
    private void closeIfFailed() {
        OpenH2Database open = database;
        if (open != null && open.failed()) {
            closeDatabase();
        }
    }

    private void closeDatabase() {
        closeSnapshots();
        OpenH2Database open = database;
        database = null;
        // Another process may restore a backup, with other keys, before this one's next turn.
        forgetKeys();
        if (open != null) {
            open.close();
        }
    }
}
