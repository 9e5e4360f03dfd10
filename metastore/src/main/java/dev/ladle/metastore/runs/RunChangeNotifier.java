package dev.ladle.metastore.runs;

import dev.ladle.metastore.SingleThreadMetastore;
import java.util.Collection;
import java.util.List;

/** Tells the processes that share a store which runs an operator has changed, so that only their drivers look. */
public record RunChangeNotifier(SingleThreadMetastore metastore) {

    /** The latest notice of a run. Later notices have higher numbers. */
    public record Notice(long number, String runId) {}

    /** Joins the transaction of the change, if there is one. */
    public void post(Collection<String> runIds) {
        metastore.update(session -> {
            for (String id : runIds) {
                session.execute("DELETE FROM notice WHERE run_id = ?", id);
                session.execute("INSERT INTO notice (run_id) VALUES (?)", id);
            }
            metastore.notifyChange();
        });
    }

    /** A value that changes with each post. It is cheap to ask for. */
    public String lastPost() {
        return metastore.lastNotification();
    }

    /** Oldest first. */
    public List<Notice> after(long number) {
        String sql = "SELECT number, run_id FROM notice WHERE number > ? ORDER BY number";
        return metastore.rows(row -> new Notice(row.getLong(1), row.getString(2)), sql, number);
    }
}
