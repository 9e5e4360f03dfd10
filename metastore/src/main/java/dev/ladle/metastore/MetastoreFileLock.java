package dev.ladle.metastore;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The lock on the database file. The operating system releases it when a process dies.
 *
 * <p>It is two locks on one file. A waiter holds the turnstile until it gets the store. That tells the holder to yield,
 * and keeps the holder from taking the store straight back.
 */
final class MetastoreFileLock {
    private static final long STORE = 0;
    private static final long TURNSTILE = 1;
    private static final Duration POLL = Duration.ofMillis(5);

    private final Path directory;
    private final Duration patience;

    /** Closed only by a holder: closing any channel to a file drops all the locks that the process has on it. */
    private @Nullable FileChannel channel;

    private boolean held;

    MetastoreFileLock(Path directory, Duration patience) {
        this.directory = directory;
        this.patience = patience;
    }

    void acquire() throws IOException {
        if (held) {
            return;
        }
        if (channel == null) {
            channel = FileChannel.open(directory.resolve("lock"), CREATE, WRITE);
        }
        long deadline = System.nanoTime() + patience.toNanos();
        // A paused waiter may hold the turnstile forever, so others respect it for only half the timeout.
        long courtesy = System.nanoTime() + patience.toNanos() / 2;
        FileLock turnstile = null;
        try {
            while (true) {
                turnstile = turnstile != null ? turnstile : tryLock(channel, TURNSTILE);
                if ((turnstile != null || System.nanoTime() - courtesy > 0) && tryLock(channel, STORE) != null) {
                    break;
                }
                if (System.nanoTime() - deadline > 0) {
                    throw new MetastoreException("the metastore in " + directory + " is held by " + holder()
                            + ", which did not let go within " + patience.toSeconds()
                            + " s. If that process is paused, continue it or end it");
                }
                LockSupport.parkNanos(POLL.toNanos());
            }
            held = true;
        } finally {
            if (turnstile != null) {
                turnstile.release();
            }
        }
        try {
            Files.writeString(directory.resolve("holder"), ProcessId.current().toString());
        } catch (IOException diskMayBeFull) {
            // The name only serves a waiter's message, and the store can still be read.
        }
    }

    boolean held() {
        return held;
    }

    boolean wanted() throws IOException {
        if (channel == null) {
            return false;
        }
        try (FileLock turnstile = tryLock(channel, TURNSTILE)) {
            return turnstile == null;
        }
    }

    void release() throws IOException {
        if (held && channel != null) {
            held = false;
            channel.close();
            channel = null;
        }
    }

    private String holder() throws IOException {
        Path holder = directory.resolve("holder");
        return holder.toFile().length() > 0 ? Files.readString(holder) : "another process";
    }

    private static @Nullable FileLock tryLock(FileChannel channel, long position) throws IOException {
        try {
            return channel.tryLock(position, 1, false);
        } catch (OverlappingFileLockException heldInThisProcess) {
            return null;
        }
    }
}
