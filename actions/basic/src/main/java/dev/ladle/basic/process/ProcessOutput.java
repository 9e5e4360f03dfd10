package dev.ladle.basic.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.engine.task.Monitor;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/**
 * Takes what a command prints to the action's log, line by line.
 *
 * <p>Captured lines are held back. Workflows fetch passwords this way, and action data is stored encrypted while logs
 * are not. They are logged after all once it is clear that they will not become data.
 */
final class ProcessOutput {
    private static final int LONGEST_LINE = 1 << 16;
    private static final int ERROR_LINES_KEPT = 3;
    private static final int LONGEST_ERROR_KEPT = 2000;

    private final Monitor monitor;
    private final OutputCapture capture;
    private final StringBuilder captured = new StringBuilder();
    private final Deque<String> lastErrors = new ArrayDeque<>();
    private boolean holding;

    ProcessOutput(Monitor monitor, OutputCapture capture) {
        this.monitor = monitor;
        this.capture = capture;
        holding = capture.wanted();
    }

    void readStandardOutput(InputStream stream) {
        read(stream, this::printed);
    }

    void readStandardError(InputStream stream) {
        read(stream, this::complained);
    }

    synchronized ProcessExit exit(int status) {
        if (status != 0) {
            release();
        }
        return new ProcessExit(status, captured.toString(), List.copyOf(lastErrors));
    }

    private synchronized void printed(String line) {
        if (holding) {
            captured.append(line);
            if (captured.length() > capture.limit()) {
                release();
            }
        } else {
            log(line);
        }
    }

    private synchronized void complained(String line) {
        log(line);
        if (!line.isBlank() && line.length() <= LONGEST_ERROR_KEPT) {
            lastErrors.addLast(line.strip());
            if (lastErrors.size() > ERROR_LINES_KEPT) {
                lastErrors.removeFirst();
            }
        }
    }

    private void release() {
        if (holding) {
            holding = false;
            log(captured.toString());
        }
    }

    private void log(String text) {
        text.lines().forEach(monitor::info);
    }

    /** Hands over lines with their ends. An endless one comes in pieces, so that it cannot fill the heap. */
    private void read(InputStream stream, Consumer<String> lines) {
        StringBuilder line = new StringBuilder();
        try (Reader reader = new BufferedReader(new InputStreamReader(stream, UTF_8))) {
            for (int next = reader.read(); next >= 0; next = reader.read()) {
                line.append((char) next);
                if (next == '\n' || (line.length() >= LONGEST_LINE && !Character.isHighSurrogate((char) next))) {
                    lines.accept(line.toString());
                    line.setLength(0);
                }
            }
        } catch (IOException e) {
            monitor.warn("cannot read the rest of the command's output: " + e.getMessage());
        }
        if (!line.isEmpty()) {
            lines.accept(line.toString());
        }
    }
}
