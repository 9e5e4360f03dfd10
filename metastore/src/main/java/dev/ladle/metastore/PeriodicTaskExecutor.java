package dev.ladle.metastore;

import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/**
 * One thread whose tasks repeat also after they fail. A plain executor never repeats a task that has thrown, and an
 * action that fills the heap can fail any thread with an {@link OutOfMemoryError}.
 */
public final class PeriodicTaskExecutor extends ScheduledThreadPoolExecutor {
    public PeriodicTaskExecutor(ThreadFactory threads) {
        super(1, threads);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long first, long period, TimeUnit unit) {
        return super.scheduleWithFixedDelay(new Guarded(task), first, period, unit);
    }

    private static final class Guarded implements Runnable {
        private final Runnable task;
        private boolean failing;

        Guarded(Runnable task) {
            this.task = task;
        }

        @Override
        public void run() {
            try {
                task.run();
                failing = false;
            } catch (RuntimeException | Error e) {
                // A task that keeps failing, as on a full disk, is reported once.
                failing = failing || report(e);
            }
        }

        private static boolean report(Throwable failure) {
            try {
                LoggerFactory.getLogger(PeriodicTaskExecutor.class)
                        .warn(
                                "A task of {} failed, and is tried again: {}",
                                Thread.currentThread().getName(),
                                failure instanceof MetastoreException ? failure.getMessage() : failure.toString());
                return true;
            } catch (RuntimeException | Error heapIsStillFull) {
                return false;
            }
        }
    }
}
