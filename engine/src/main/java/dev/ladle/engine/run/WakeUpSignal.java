package dev.ladle.engine.run;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** What a driver sleeps on between events. A wake-up that comes while the driver is busy is not lost. */
public final class WakeUpSignal {
    private final Semaphore permits = new Semaphore(0);
    private volatile boolean closing;
    private boolean interrupted;

    public void wake() {
        permits.release();
    }

    /**
     * Returns at a wake-up, or after the given time. An interrupt counts as the engine closing.
     *
     * @return whether the time passed without a wake-up
     */
    public boolean await(Duration atMost) {
        try {
            if (!permits.tryAcquire(atMost.toMillis() + 1, TimeUnit.MILLISECONDS)) {
                return true;
            }
            permits.drainPermits();
        } catch (InterruptedException e) {
            interrupted = true;
            closing = true;
        }
        return false;
    }

    /** Whether the driver must stop what it has started, and return. */
    public boolean closing() {
        return closing;
    }

    void close() {
        closing = true;
        wake();
    }

    /** Restores the thread's interrupt flag, which was cleared so that the driver could clean up. */
    void restoreInterrupt() {
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
