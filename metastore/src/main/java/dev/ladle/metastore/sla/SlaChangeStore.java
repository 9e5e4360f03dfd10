package dev.ladle.metastore.sla;

import dev.ladle.metastore.Metastore;
import java.util.List;

/** What operators have changed about the SLAs of one coordinator's instances. */
public record SlaChangeStore(Metastore metastore, String runId) {
    /**
     * A new value for one part of the SLA.
     *
     * @param instances a list of numbers, nominal times and ranges of them; empty for all instances
     */
    public record Change(String instances, String name, String value) {}

    /** Stores a change, and deletes the earlier ones that it overrides entirely. */
    public void add(Change change) {
        metastore.update(session -> {
            session.execute(
                    "DELETE FROM sla_change WHERE run_id = ? AND name = ? AND (instances = ? OR ?)",
                    runId,
                    change.name(),
                    change.instances(),
                    change.instances().isEmpty());
            session.execute(
                    "INSERT INTO sla_change (run_id, instances, name, new_value) VALUES (?, ?, ?, ?)",
                    runId,
                    change.instances(),
                    change.name(),
                    change.value());
        });
    }

    /** Oldest first. */
    public List<Change> all() {
        return metastore.rows(
                row -> new Change(row.getString(1), row.getString(2), row.getString(3)),
                "SELECT instances, name, new_value FROM sla_change WHERE run_id = ? ORDER BY number",
                runId);
    }
}
