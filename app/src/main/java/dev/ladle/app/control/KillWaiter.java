package dev.ladle.app.control;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Oozie answers a kill once the job is KILLED, so scripts rerun it on their next line. Here actions must stop first. */
public final class KillWaiter {
    private static final Duration PATIENCE = Duration.ofSeconds(15);
    private static final Duration PAUSE = Duration.ofMillis(100);

    private KillWaiter() {}

    /** Also returns if an action is slow to stop. The kill is stored, and holds all the same. */
    public static void await(BooleanSupplier ended) {
        long start = System.nanoTime();
        while (!ended.getAsBoolean() && System.nanoTime() - start < PATIENCE.toNanos()) {
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }
}
