package dev.ladle.engine.workflow;

import dev.ladle.engine.error.Failures;
import dev.ladle.engine.secrets.SecretMasker;
import dev.ladle.engine.task.Monitor;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Masks an attempt's messages, writes them to its log file and passes them to the listener. */
final class AttemptLog implements Monitor, AutoCloseable {
    private final Path file;
    private final SecretMasker masker;
    private final Clock clock;
    private final Consumer<String> lines;
    private final LongConsumer moved;
    private final Consumer<String> submitted;
    private final AtomicLong rows = new AtomicLong();
    private final CappedLogFile log;
    private boolean complained;

    AttemptLog(
            Path file,
            int mostMegabytes,
            SecretMasker masker,
            Clock clock,
            Consumer<String> lines,
            LongConsumer moved,
            Consumer<String> submitted) {
        this.file = file;
        this.masker = masker;
        this.clock = clock;
        this.lines = lines;
        this.moved = moved;
        this.submitted = submitted;
        this.log = new CappedLogFile(
                file,
                (long) mostMegabytes << 20,
                clock,
                omitted -> entry(
                        "WARN",
                        omitted + " bytes of this log were left out here, to keep it within " + mostMegabytes + " MB. "
                                + LoadedWorkflow.LOG_LIMIT + " sets that limit"));
    }

    @Override
    public void info(String message) {
        lines.accept(write("INFO", message));
    }

    @Override
    public void warn(String message) {
        lines.accept("warning: " + write("WARN", message));
    }

    /** Only for the file: the listener hears of an error when the attempt ends. */
    void error(String message) {
        write("ERROR", message);
    }

    @Override
    public void rows(long added) {
        moved.accept(rows.addAndGet(added));
    }

    @Override
    public void submitted(String applicationId) {
        submitted.accept(applicationId);
    }

    @Override
    public synchronized void close() {
        try {
            log.close();
        } catch (IOException e) {
            cannotWrite(e);
        }
    }

    private synchronized String write(String level, String message) {
        String masked = masker.mask(message);
        try {
            log.append(entry(level, masked));
        } catch (IOException e) {
            cannotWrite(e);
        }
        return masked;
    }

    private String entry(String level, String message) {
        return clock.instant().truncatedTo(ChronoUnit.SECONDS) + " " + level + " " + message + "\n";
    }

    /** An action that has committed must not fail over its log, nor repeat the warning for every line. */
    private void cannotWrite(IOException cause) {
        if (!complained) {
            complained = true;
            lines.accept("warning: cannot write " + file + ": " + Failures.message(cause));
        }
    }
}
