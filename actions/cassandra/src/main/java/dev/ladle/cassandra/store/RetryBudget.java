package dev.ladle.cassandra.store;

import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** The time that one call on the store has for trying again. */
final class RetryBudget {
    private static final long FIRST_PAUSE = Duration.ofMillis(5).toNanos();
    private static final long LONGEST_PAUSE = Duration.ofMillis(300).toNanos();

    private final long deadline;
    private long longest = FIRST_PAUSE;

    RetryBudget(Duration limit) {
        deadline = System.nanoTime() + limit.toNanos();
    }

    /** Repeats a request that is safe to repeat, unless Cassandra has refused it for good. */
    <T> T retry(Supplier<T> request) {
        while (true) {
            try {
                return request.get();
            } catch (DriverException e) {
                if (e instanceof QueryValidationException || !pause()) {
                    throw e;
                }
            }
        }
    }

    /**
     * Waits a random time, so that competing writers do not collide again. An interrupt is kept for later: a killed run still has to
     * record its end.
     *
     * @return false if the time is up
     */
    boolean pause() {
        if (System.nanoTime() - deadline >= 0) {
            return false;
        }
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(longest));
        longest = Math.min(2 * longest, LONGEST_PAUSE);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return true;
    }
}
