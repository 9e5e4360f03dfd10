package dev.ladle.engine.run;

import dev.ladle.metastore.PeriodicTaskExecutor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;

/** Makes the threads for background tasks. They do not keep the JVM alive. */
public final class DaemonThreadFactory {
    private DaemonThreadFactory() {}

    /** One thread, which goes on repeating a periodic task after it has failed. */
    public static ScheduledExecutorService named(String name) {
        return new PeriodicTaskExecutor(daemons(name));
    }

    public static ThreadFactory daemons(String name) {
        return work -> {
            Thread thread = new Thread(work, name);
            thread.setDaemon(true);
            return thread;
        };
    }
}
