package dev.ladle.engine.run;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** Makes the threads for chores that repeat. */
public final class Timers {
    private Timers() {}

    /** One thread, which does not keep the JVM alive. */
    public static ScheduledExecutorService named(String name) {
        return Executors.newSingleThreadScheduledExecutor(work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        });
    }
}
