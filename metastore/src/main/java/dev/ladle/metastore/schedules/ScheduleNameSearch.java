package dev.ladle.metastore.schedules;

import static dev.ladle.metastore.runs.JdbcColumnAccessors.time;
import static dev.ladle.metastore.runs.JdbcColumnAccessors.utc;

import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStore;
import java.time.Instant;
import java.util.List;

/** Finds coordinators and bundles by name, and remembers the nominal times of coordinators beyond a purge. */
public record ScheduleNameSearch(Metastore metastore, RunStore runs) {

    /** The latest nominal time that a coordinator has had. */
    public record LastTime(String runId, Instant time) {}

    /**
     * The runs that may have a name, newest first. These include the runs whose stored names hold {@code mask}, which
     * stands for a password in them.
     */
    public List<Run> candidates(RunKind kind, String name, String mask, boolean ended) {
        String sql = "SELECT id FROM run WHERE kind = ? AND (name = ? OR POSITION(? IN name) > 0) AND ended IS "
                + (ended ? "NOT NULL" : "NULL") + " ORDER BY number DESC";
        return metastore.transaction(session -> metastore.values(String.class, sql, kind.name(), name, mask).stream()
                .map(runs::get)
                .toList());
    }

    /** Records the nominal times of a coordinator that ends, if it has had any. */
    public void remember(Run coordinator) {
        metastore.update(session -> {
            session.execute("DELETE FROM ended_coordinator WHERE run_id = ?", coordinator.id());
            session.execute(
                    "INSERT INTO ended_coordinator SELECT run_id, CAST(? AS VARCHAR), MIN(nominal_time), MAX(nominal_time)"
                            + " FROM instance WHERE run_id = ? GROUP BY run_id",
                    coordinator.name(),
                    coordinator.id());
        });
    }

    /** The purged coordinators of a name whose nominal times reach into a range. {@code until} is not included. */
    public List<LastTime> purged(String name, Instant from, Instant until) {
        String sql =
                "SELECT run_id, last_time FROM ended_coordinator WHERE name = ? AND last_time >= ? AND first_time < ?"
                        + " AND NOT EXISTS (SELECT 1 FROM run WHERE id = run_id)";
        return metastore.rows(
                row -> new LastTime(row.getString(1), time(row, "last_time").orElseThrow()),
                sql,
                name,
                utc(from),
                utc(until));
    }
}
