package dev.ladle.metastore.runs;

import static dev.ladle.metastore.runs.JdbcColumnAccessors.time;
import static dev.ladle.metastore.runs.JdbcColumnAccessors.utc;

import dev.ladle.metastore.Metastore;
import java.util.List;

/** The deadlines that runs have missed. */
public record SlaMissStore(Metastore metastore) {

    /** Returns false if the miss was already recorded. */
    public boolean record(String runId, SlaMiss miss) {
        String sql = "INSERT INTO sla_miss SELECT ?, ?, ?, ? WHERE NOT EXISTS"
                + " (SELECT 1 FROM sla_miss WHERE run_id = ? AND subject = ? AND event = ?)";
        String event = miss.event().name();
        return metastore.execute(sql, runId, miss.subject(), event, utc(miss.due()), runId, miss.subject(), event) == 1;
    }

    public List<SlaMiss> of(String runId) {
        return metastore.rows(
                row -> new SlaMiss(
                        row.getString("subject"),
                        SlaMiss.Event.valueOf(row.getString("event")),
                        time(row, "due").orElseThrow()),
                "SELECT * FROM sla_miss WHERE run_id = ? ORDER BY due",
                runId);
    }
}
