package dev.ladle.metastore.access;

import static dev.ladle.metastore.runs.JdbcColumnAccessors.time;
import static dev.ladle.metastore.runs.JdbcColumnAccessors.utc;

import dev.ladle.metastore.Metastore;
import java.util.List;
import java.util.Optional;

/** The record of who changed what. It outlives the runs that it names. */
public record AuditStore(Metastore metastore) {

    public void add(AuditEntry entry) {
        metastore.execute(
                "INSERT INTO audit (happened, caller, action, subject, detail, run_name) VALUES (?, ?, ?, ?, ?, ?)",
                utc(entry.time()),
                entry.caller(),
                entry.action(),
                entry.subject(),
                entry.detail(),
                entry.runName().orElse(null));
    }

    /** Newest first. */
    public List<AuditEntry> of(String subject, int most) {
        return select("WHERE subject = ? ORDER BY number DESC LIMIT ?", subject, most);
    }

    public List<AuditEntry> newest(int most) {
        return select("ORDER BY number DESC LIMIT ?", most);
    }

    private List<AuditEntry> select(String rest, Object... arguments) {
        return metastore.rows(
                row -> new AuditEntry(
                        time(row, "happened").orElseThrow(),
                        row.getString("caller"),
                        row.getString("action"),
                        row.getString("subject"),
                        row.getString("detail"),
                        Optional.ofNullable(row.getString("run_name"))),
                "SELECT * FROM audit " + rest,
                arguments);
    }
}
