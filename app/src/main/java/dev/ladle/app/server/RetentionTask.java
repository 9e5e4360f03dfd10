package dev.ladle.app.server;

import dev.ladle.app.server.LadleHttpServer.ServerLog;
import dev.ladle.app.terminal.TerminalFormat;
import dev.ladle.engine.Engine;
import dev.ladle.engine.error.FailureMessages;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.DaemonThreadFactory;
import dev.ladle.engine.settings.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Deletes old logs and runs, at the start and then every hour. Nothing is deleted unless a setting asks for it. */
final class RetentionTask implements AutoCloseable {
    static final String LOG_DAYS = "ladle.retention.logs.days";
    static final String RUN_DAYS = "ladle.retention.runs.days";

    private final Engine ladle;
    private final ServerLog serverLog;
    private final Optional<Duration> logs;
    private final Optional<Duration> runs;
    private final ScheduledExecutorService timer = DaemonThreadFactory.named("ladle-retention");

    RetentionTask(Engine ladle, ServerLog serverLog) {
        this.ladle = ladle;
        this.serverLog = serverLog;
        this.logs = age(ladle.installation().settings(), LOG_DAYS);
        this.runs = age(ladle.installation().settings(), RUN_DAYS);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It repeats until the timer is shut down.
    void start() {
        timer.scheduleWithFixedDelay(this::sweep, 0, 1, TimeUnit.HOURS);
    }

    void sweep() {
        Instant now = ladle.installation().clock().instant();
        try {
            int purged = runs.map(age -> ladle.api().purge(now.minus(age))).orElse(0);
            int emptied = logs.map(age -> ladle.api().purgeLogs(now.minus(age))).orElse(0);
            if (purged + emptied > 0) {
                serverLog.write("deleted " + TerminalFormat.count(purged, "old run") + ", and the logs of "
                        + TerminalFormat.count(emptied) + " more");
            }
        } catch (RuntimeException e) {
            serverLog.write("cannot delete old runs and logs: " + FailureMessages.message(e));
        }
    }

    @Override
    public void close() {
        timer.shutdown();
    }

    /** Zero is refused: other programs read it as "keep for ever", and here it would delete everything. */
    private static Optional<Duration> age(Settings settings, String name) {
        return settings.text(name).map(text -> {
            long days = settings.number(name, 0);
            if (days < 1 || days > 100_000) {
                throw new LadleException(
                        name + " must be from 1 to 100000, not " + text + ". Leave it out to keep everything");
            }
            return Duration.ofDays(days);
        });
    }
}
