package dev.ladle.engine.run;

import dev.ladle.metastore.PeriodicTaskExecutor;
import java.util.concurrent.ScheduledExecutorService;

/** Makes the threads for chores that repeat. */
public final class TimerThreads {
    private TimerThreads() {}

    /** One thread, which does not keep the JVM alive, and which repeats a chore also after it has failed. */
    public static ScheduledExecutorService named(String name) {
        return new PeriodicTaskExecutor(work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        });
    }
}
