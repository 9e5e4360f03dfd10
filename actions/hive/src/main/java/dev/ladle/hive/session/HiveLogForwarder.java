package dev.ladle.hive.session;

import java.sql.Statement;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Passes on what Hive has logged for a statement since the last call. */
final class HiveLogForwarder {
    private final Statement statement;
    private final Consumer<String> lines;

    HiveLogForwarder(Statement statement, Consumer<String> lines) {
        this.statement = statement;
        this.lines = lines;
    }

    synchronized void forward() {
        for (List<?> batch = fetch(); !batch.isEmpty(); batch = fetch()) {
            batch.forEach(line -> lines.accept(String.valueOf(line)));
        }
    }

    private List<?> fetch() {
        try {
            return (List<?>) statement.getClass().getMethod("getQueryLog").invoke(statement);
        } catch (ReflectiveOperationException e) {
            // A statement that did not compile has no log, and none may fail for want of one.
            LoggerFactory.getLogger(HiveLogForwarder.class).debug("Hive gave no log", e);
            return List.of();
        }
    }
}
