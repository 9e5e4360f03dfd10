package dev.ladle.metastore;

import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/**
 * One thread whose chores repeat also after they fail. A plain executor never repeats a task that has thrown, and an
 * action that fills the heap can fail any thread with an {@link OutOfMemoryError}.
 */
public final class PeriodicTaskExecutor extends ScheduledThreadPoolExecutor {
    public PeriodicTaskExecutor(ThreadFactory threads) {
        super(1, threads);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable chore, long first, long period, TimeUnit unit) {
        return super.scheduleWithFixedDelay(new Guarded(chore), first, period, unit);
    }

    private static final class Guarded implements Runnable {
        private final Runnable chore;
        private boolean failing;

        Guarded(Runnable chore) {
            this.chore = chore;
        }

        @Override
        public void run() {
            try {
                chore.run();
                failing = false;
            } catch (RuntimeException | Error e) {
                // A chore that keeps failing, as on a full disk, is reported once.
                failing = failing || report(e);
            }
        }

        private static boolean report(Throwable failure) {
            try {
                LoggerFactory.getLogger(PeriodicTaskExecutor.class)
                        .warn(
                                "A chore of {} failed, and is tried again: {}",
                                Thread.currentThread().getName(),
                                failure instanceof MetastoreException ? failure.getMessage() : failure.toString());
                return true;
            } catch (RuntimeException | Error heapIsStillFull) {
                return false;
            }
        }
    }
}
