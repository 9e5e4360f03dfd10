package dev.ladle.metastore;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The lock on the database file, which processes get in the order in which they ask for it.
 *
 * <p>The holder locks byte 0 of the lock file. A waiter locks the byte whose position is its time of arrival, so the
 * locked bytes are the queue, and the operating system takes a process out of it when that dies. The holder shows
 * progress by touching a second file. A waiter gives up only if that file stays untouched for the whole timeout.
 *
 * <p>Waiters sleep and look again, because Java can end a blocking wait only by closing the file, and closing any
 * channel to a file drops all the locks that the process has on it.
 */
final class MetastoreFileLock {
    private static final long STORE = 0;
    private static final long QUEUE = 1;

    private static final Duration SLEEP_OF_FIRST = Duration.ofMillis(5);
    private static final Duration SLEEP_OF_OTHERS = Duration.ofMillis(100);

    /** After this long without progress any waiter may take a free lock, as the one whose turn it is may be paused. */
    private static final Duration OVERTAKE_AFTER = Duration.ofSeconds(1);

    private final Path directory;
    private final Path holderFile;
    private final Duration patience;
    private final LongSupplier nanoTime;

    /** Only a holder closes it, since another store in this process may hold the lock. */
    private @Nullable FileChannel channel;

    private boolean held;

    MetastoreFileLock(Path directory, Duration patience, LongSupplier nanoTime) {
        this.directory = directory;
        this.holderFile = directory.resolve("holder");
        this.patience = patience;
        this.nanoTime = nanoTime;
    }

    /** Waits for this process's turn, and calls {@code onProgress} whenever the queue is seen to move. */
    void acquire(Runnable onProgress) throws IOException {
        channel = channel != null ? channel : FileChannel.open(directory.resolve("lock"), CREATE, READ, WRITE);
        waitInQueue(channel, onProgress);
        held = true;
        try {
            Files.writeString(holderFile, ProcessId.current().toString());
        } catch (IOException diskMayBeFull) {
            // The name only serves a waiter's message, and the store can still be read.
        }
    }

    boolean held() {
        return held;
    }

    /** Whether another waits for the lock that this one holds. */
    boolean wanted() throws IOException {
        return channel != null && anyWaiterBefore(channel, Long.MAX_VALUE);
    }

    /** Tells the waiters that the holder is neither paused nor stuck. */
    void showProgress() {
        holderFile.toFile().setLastModified(System.currentTimeMillis());
    }

    void release() throws IOException {
        if (held && channel != null) {
            held = false;
            close(channel);
            channel = null;
        }
    }

    private void waitInQueue(FileChannel file, Runnable onProgress) throws IOException {
        long place = QUEUE + Instant.EPOCH.until(Instant.now(), ChronoUnit.MICROS);
        long overtakeAfter = Math.min(OVERTAKE_AFTER.toNanos(), patience.toNanos() / 2);
        long progress = holderFile.toFile().lastModified();
        long progressSeenAt = nanoTime.getAsLong();
        while (true) {
            long now = nanoTime.getAsLong();
            long touched = holderFile.toFile().lastModified();
            if (touched != progress) {
                progress = touched;
                progressSeenAt = now;
                onProgress.run();
            }
            long stalled = now - progressSeenAt;
            boolean first = !anyWaiterBefore(file, place);
            if ((first || stalled >= overtakeAfter) && tryLock(file, STORE, 1, false) != null) {
                return;
            }
            if (stalled >= patience.toNanos()) {
                throw new MetastoreException("the metastore in " + directory + " is held by " + holder()
                        + ", which did not let go within " + patience.toSeconds()
                        + " s. If that process is paused, continue it or end it");
            }
            // The place is locked anew each time, since it is lost when another store in this process closes the file.
            try (FileLock inQueue = tryLock(file, place, 1, false)) {
                LockSupport.parkNanos((first || inQueue == null ? SLEEP_OF_FIRST : SLEEP_OF_OTHERS).toNanos());
            }
        }
    }

    private String holder() throws IOException {
        return holderFile.toFile().length() > 0 ? Files.readString(holderFile) : "another process";
    }

    private static synchronized boolean anyWaiterBefore(FileChannel file, long place) throws IOException {
        try (FileLock probe = tryLock(file, QUEUE, place - QUEUE, true)) {
            return probe == null;
        }
    }

    private static synchronized @Nullable FileLock tryLock(FileChannel file, long position, long size, boolean shared)
            throws IOException {
        try {
            return file.tryLock(position, size, shared);
        } catch (OverlappingFileLockException heldInThisProcess) {
            return null;
        }
    }

    /** No other store in this process may take the lock meanwhile, as the closing would drop that too. */
    private static synchronized void close(FileChannel file) throws IOException {
        file.close();
    }
}
