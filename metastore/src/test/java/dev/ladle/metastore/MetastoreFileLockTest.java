package dev.ladle.metastore;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.Eventually;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A waiter's clock is made up here: it moves by one step each time that the waiter looks at the lock. */
class MetastoreFileLockTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration LONG_STEP = Duration.ofSeconds(10);

    @TempDir
    Path directory;

    private Duration waited = Duration.ZERO;

    @Test
    void aWaiterOutlastsItsTimeoutWhileTheHolderMakesProgress() throws IOException {
        MetastoreFileLock holder = held(directory);
        MetastoreFileLock waiter = waiter(LONG_STEP, () -> {
            if (waited.compareTo(PATIENCE.multipliedBy(10)) < 0) {
                holder.showProgress();
            } else {
                holder.release();
            }
        });
        AtomicInteger movesSeen = new AtomicInteger();

        waiter.acquire(movesSeen::incrementAndGet);

        assertThat(waited).isEqualTo(PATIENCE.multipliedBy(10));
        assertThat(movesSeen).hasPositiveValue();
        waiter.release();
    }

    @Test
    void aWaiterGivesUpOneTimeoutAfterTheLastProgress() throws IOException {
        MetastoreFileLock holder = held(directory);
        Duration lastProgress = LONG_STEP.multipliedBy(4);
        MetastoreFileLock waiter = waiter(LONG_STEP, () -> {
            if (waited.equals(lastProgress)) {
                holder.showProgress();
            }
        });

        assertThatThrownBy(() -> waiter.acquire(() -> {})).hasMessageContaining("did not let go within 60 s");
        assertThat(waited).isEqualTo(lastProgress.plus(PATIENCE));
        assertThat(holder.wanted()).isFalse();
        holder.release();
    }

    @Test
    void anEarlierWaiterGoesFirstButDoesNotStopTheQueueIfItIsPaused() throws IOException {
        try (FileChannel paused = FileChannel.open(directory.resolve("lock"), CREATE, WRITE)) {
            paused.lock(1000, 1, false);
            MetastoreFileLock later = waiter(Duration.ofMillis(400), () -> {});

            later.acquire(() -> {});

            assertThat(waited).isBetween(Duration.ofSeconds(1), Duration.ofSeconds(2));
            assertThat(later.wanted()).isTrue();
            later.release();
        }
    }

    @Test
    void aHolderSeesTheWaiterOfAnotherProcessAndFreesItByDying() throws Exception {
        Process holder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Holder.class.getName(),
                        directory.toString())
                .start();
        try {
            assertThat(holder.inputReader().readLine()).isEqualTo("held");
            FutureTask<MetastoreFileLock> waiter = new FutureTask<>(() -> held(directory));
            new Thread(waiter).start();
            assertThat(holder.inputReader().readLine()).isEqualTo("wanted");
            assertThat(waiter).isNotDone();

            holder.destroyForcibly();

            waiter.get().release();
        } finally {
            holder.destroyForcibly();
        }
    }

    private MetastoreFileLock waiter(Duration step, Event meanwhile) {
        return new MetastoreFileLock(directory, PATIENCE, () -> {
            waited = waited.plus(step);
            try {
                meanwhile.happen();
            } catch (IOException e) {
                throw new AssertionError(e);
            }
            return waited.toNanos();
        });
    }

    private static MetastoreFileLock held(Path directory) throws IOException {
        MetastoreFileLock lock = new MetastoreFileLock(directory, PATIENCE, () -> 0);
        lock.acquire(() -> {});
        return lock;
    }

    private interface Event {
        void happen() throws IOException;
    }

    /** Takes the lock, and never lets go. */
    static final class Holder {
        public static void main(String[] arguments) throws Exception {
            MetastoreFileLock lock = held(Path.of(arguments[0]));
            System.out.println("held");
            Eventually.holds("another process waits", lock::wanted);
            System.out.println("wanted");
            System.in.read();
            lock.release();
        }
    }
}
