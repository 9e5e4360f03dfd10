package dev.ladle.engine.schedule;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Lets only a few coordinators at a time work out their starts. Hundreds that wake together would take the processors
 * from the pages, and from the metastore's thread, which they all wait for next.
 */
final class StartLimiter {
    /** After this long a coordinator goes ahead anyway, so that one that is stuck holds up nobody. */
    private static final Duration PATIENCE = Duration.ofMillis(500);

    private final Semaphore places =
            new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() - 1), true);

    <T> T pass(Supplier<T> work) {
        boolean placed = false;
        try {
            placed = places.tryAcquire(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        try {
            return work.get();
        } finally {
            if (placed) {
                places.release();
            }
        }
    }
}
