package dev.ladle.metastore.alerts;

import static dev.ladle.metastore.runs.JdbcColumnAccessors.time;
import static dev.ladle.metastore.runs.JdbcColumnAccessors.utc;

import dev.ladle.metastore.Metastore;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** What has been told lately, so that it is not told again too soon. Each method joins the caller's transaction. */
public record AlertHistory(Metastore metastore) {
    /**
     * When the next alert on a topic is due: now if the topic has been quiet for the interval, and otherwise with the
     * topic's next digest, one interval after its last message.
     */
    public Instant schedule(String topic, Instant now, Duration interval) {
        return metastore.transaction(session -> {
            Instant due = lastDue(topic)
                    .map(last -> last.isAfter(now) ? last : last.plus(interval))
                    .filter(now::isBefore)
                    .orElse(now);
            if (session.execute("UPDATE alert_topic SET due = ? WHERE name = ?", utc(due), topic) == 0) {
                session.execute("INSERT INTO alert_topic VALUES (?, ?)", topic, utc(due));
            }
            return due;
        });
    }

    /** Notes an event, and returns false if it was noted before. */
    public boolean isNew(String event, Instant now) {
        return metastore.transaction(session -> lastDue(event).isEmpty()
                && session.execute("INSERT INTO alert_topic VALUES (?, ?)", event, utc(now)) == 1);
    }

    /** Notes the status that a workflow's notification URL is called with, and returns false if it is the last one. */
    public boolean isNewStatus(String runId, String status) {
        return metastore.transaction(session -> {
            Optional<String> last =
                    metastore.value(String.class, "SELECT status FROM notified_status WHERE run_id = ?", runId);
            String sql = last.isEmpty()
                    ? "INSERT INTO notified_status (status, run_id) VALUES (?, ?)"
                    : "UPDATE notified_status SET status = ? WHERE run_id = ?";
            return !last.equals(Optional.of(status)) && session.execute(sql, status, runId) == 1;
        });
    }

    /** Forgets the topics and events that have been quiet since before a time. */
    public void forget(Instant before) {
        metastore.execute("DELETE FROM alert_topic WHERE due < ?", utc(before));
    }

    private Optional<Instant> lastDue(String topic) {
        return metastore.rows(row -> time(row, "due"), "SELECT due FROM alert_topic WHERE name = ?", topic).stream()
                .flatMap(Optional::stream)
                .findFirst();
    }
}
