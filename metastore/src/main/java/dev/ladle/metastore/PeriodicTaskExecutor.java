package dev.ladle.metastore;

import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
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
        AtomicBoolean failing = new AtomicBoolean();
        Runnable guarded = () -> {
            try {
                task.run();
                failing.set(false);
            } catch (RuntimeException | Error e) {
                // A task that keeps failing, as on a full disk, is reported once.
                failing.set(failing.get() || report(e));
            }
        };
        return super.scheduleWithFixedDelay(guarded, first, period, unit);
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
