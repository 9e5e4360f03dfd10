package dev.ladle.engine.run;

import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.runs.RunChangeNotices;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Wakes whoever drives or follows a run that an operator has changed, in all processes that share the metastore. */
final class RunChangeNotifier implements AutoCloseable {
    private static final Duration PERIOD = Duration.ofMillis(200);

    private final RunChangeNotices notices;
    private final Map<WakeUpSignal, String> sleepers = new ConcurrentHashMap<>();
    private final ScheduledExecutorService watcher = TimerThreads.named("ladle-doorbell");
    private @Nullable Future<?> watch;
    private String lastPost = "";
    private long lastNumber;

    RunChangeNotifier(RunChangeNotices notices) {
        this.notices = notices;
    }

    /** It may be called in the transaction of the change: whoever is woken reads after that. */
    void ring(Set<String> runIds) {
        notices.post(runIds);
        wake(runIds);
    }

    synchronized void add(WakeUpSignal sleeper, String runId) {
        sleepers.put(sleeper, runId);
        if (watch == null) {
            watch = watcher.scheduleWithFixedDelay(
                    this::listen, PERIOD.toMillis(), PERIOD.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    void remove(WakeUpSignal sleeper) {
        sleepers.remove(sleeper);
    }

    @Override
    public synchronized void close() {
        watcher.shutdown();
    }

    private void listen() {
        try {
            String post = notices.lastPost();
            if (!post.equals(lastPost)) {
                List<RunChangeNotices.Notice> news = notices.after(lastNumber);
                wake(news.stream().map(RunChangeNotices.Notice::runId).collect(Collectors.toSet()));
                // Only now do they count as seen, so that a failure above does not lose them.
                news.forEach(notice -> lastNumber = notice.number());
                lastPost = post;
            }
        } catch (MetastoreException e) {
            // The drivers meet the same fault themselves, and report it.
        }
    }

    private void wake(Set<String> runIds) {
        sleepers.forEach((sleeper, runId) -> {
            if (runIds.contains(runId)) {
                sleeper.wake();
            }
        });
    }
}
