package dev.ladle.engine.task;

import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Receives the messages and progress of running work. Any thread may call it. Passwords are masked on the way to the user. */
public interface Monitor {
    /** Passes messages on as lines, and ignores the rest. */
    static Monitor ofLines(Consumer<String> lines) {
        return of(lines, added -> {});
    }

    /** As {@link #ofLines}, and passes on each number of rows added. */
    static Monitor of(Consumer<String> lines, LongConsumer rows) {
        return new Monitor() {
            @Override
            public void info(String message) {
                lines.accept(message);
            }

            @Override
            public void warn(String message) {
                lines.accept("warning: " + message);
            }

            @Override
            public void rows(long added) {
                rows.accept(added);
            }
        };
    }

    void info(String message);

    void warn(String message);

    /** Adds to the live count of rows moved. The count is for display: repeated attempts inflate it. */
    void rows(long added);

    /** Names the cluster application that now does the work. */
    default void submitted(String applicationId) {}
}
