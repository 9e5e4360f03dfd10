package dev.ladle.metastore.sla;

import static dev.ladle.metastore.runs.JdbcColumnAccessors.text;
import static dev.ladle.metastore.runs.JdbcColumnAccessors.time;
import static dev.ladle.metastore.runs.JdbcColumnAccessors.utc;

import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.runs.JdbcColumnAccessors;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SLA summaries of all runs. Each method is one transaction, or joins the caller's. */
public record SlaSummaryStore(Metastore metastore) {
    /** Oozie's value for a duration that is not known, which its filters compare like any other. */
    public static final long NO_DURATION = -1;

    /** A summary with the name and user of its run, and the time of its last change. */
    public record Found(SlaSummary summary, String appName, String user, Instant modified) {}

    /** Stores a summary in place of any earlier one of its subject. */
    public void put(SlaSummary summary, Instant now) {
        SlaSummary.Expected expected = summary.expected();
        SlaSummary.Actual actual = summary.actual();
        String ofSubject = " FROM sla_summary WHERE run_id = ? AND subject = ?";
        metastore.update(session -> {
            Instant created = session
                    .rows(
                            row -> time(row, "created").orElseThrow(),
                            "SELECT created" + ofSubject,
                            summary.runId(),
                            summary.subject())
                    .stream()
                    .findFirst()
                    .orElse(now);
            session.execute("DELETE" + ofSubject, summary.runId(), summary.subject());
            session.execute(
                    "INSERT INTO sla_summary VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    summary.runId(),
                    summary.subject(),
                    summary.type().name(),
                    summary.parentId().orElse(null),
                    utc(expected.nominalTime()),
                    orNull(expected.start()),
                    utc(expected.end()),
                    expected.duration().map(Duration::toMillis).orElse(NO_DURATION),
                    orNull(actual.start()),
                    orNull(actual.end()),
                    actual.duration().map(Duration::toMillis).orElse(NO_DURATION),
                    actual.status(),
                    summary.status().name(),
                    String.join(",", summary.events()),
                    summary.alertsEnabled(),
                    utc(created),
                    utc(now));
        });
    }

    /** Deletes the summary of a subject whose deadlines no longer apply. */
    public void delete(String runId, String subject) {
        metastore.execute("DELETE FROM sla_summary WHERE run_id = ? AND subject = ?", runId, subject);
    }

    public List<Found> find(SlaSummaryQuery query, SlaSummaryQuery.Field order, boolean descending, int most) {
        String sql = "SELECT s.*, r.name, r.user_name FROM sla_summary s JOIN run r ON r.id = s.run_id WHERE "
                + query.condition() + " ORDER BY " + order.sql + (descending ? " DESC" : "")
                + " NULLS LAST, s.run_id, s.subject LIMIT ?";
        Object[] arguments =
                Stream.concat(query.arguments().stream(), Stream.of(most)).toArray();
        return metastore.rows(SlaSummaryStore::read, sql, arguments);
    }

    private static @Nullable String orNull(Optional<Instant> time) {
        return time.map(JdbcColumnAccessors::utc).orElse(null);
    }

    private static Found read(ResultSet row) throws SQLException {
        String events = row.getString("events");
        SlaSummary summary = new SlaSummary(
                row.getString("run_id"),
                row.getString("subject"),
                SlaSummary.AppType.valueOf(row.getString("app_type")),
                text(row, "parent_id"),
                new SlaSummary.Expected(
                        time(row, "nominal_time").orElseThrow(),
                        time(row, "expected_start"),
                        time(row, "expected_end").orElseThrow(),
                        Optional.of(row.getLong("expected_duration"))
                                .filter(millis -> millis != NO_DURATION)
                                .map(Duration::ofMillis)),
                new SlaSummary.Actual(time(row, "actual_start"), time(row, "actual_end"), row.getString("job_status")),
                SlaSummary.Status.valueOf(row.getString("sla_status")),
                events.isEmpty() ? List.of() : List.of(events.split(",", -1)),
                row.getBoolean("alerts_enabled"));
        return new Found(
                summary,
                row.getString("name"),
                row.getString("user_name"),
                time(row, "modified").orElseThrow());
    }
}
