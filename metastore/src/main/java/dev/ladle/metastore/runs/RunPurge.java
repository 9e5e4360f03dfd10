package dev.ladle.metastore.runs;

import static dev.ladle.metastore.runs.JdbcColumnAccessors.utc;

import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.SqlSession;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Deletes the runs that ended before a time, a few in each transaction. */
public record RunPurge(Metastore metastore, Instant before) {
    /** Few enough that instances which fall due meanwhile start on time. */
    private static final int BATCH = 200;

    /** Written so that H2 goes by the range of numbers, and not through all runs that have no parent. */
    private static final String OUTERMOST = "COALESCE(parent_id, '') = ''";

    /** A rerun continues the workflow of an instance that did not succeed. Without it, finished actions would run twice. */
    private static final String SPENT_WORKFLOW = "parent_id LIKE '%-C' AND NOT EXISTS (SELECT 1 FROM instance i"
            + " WHERE i.workflow_id = r.id AND NOT i.superseded AND i.status <> 'SUCCEEDED')";

    /**
     * Deletes a run together with its descendants, once all of them have ended before the time, since any may have been
     * rerun alone. A child stays as long as its parent, except a coordinator's workflow that no rerun would continue.
     * That workflow's instance stays, since the coordinator's final status depends on it.
     *
     * @param deleted is given the id of each run, once that is gone
     * @return how many were deleted
     */
    public int run(Consumer<String> deleted) {
        return deleteAll(SPENT_WORKFLOW, deleted) + deleteAll(OUTERMOST, deleted);
    }

    private int deleteAll(String condition, Consumer<String> deleted) {
        int count = 0;
        long newest = metastore
                .value(Long.class, "SELECT COALESCE(MAX(number), 0) FROM run")
                .orElseThrow();
        String sql = "SELECT id FROM run r WHERE number > ? AND number <= ? AND ended < ? AND " + condition;
        for (long passed = 0; passed < newest; passed += BATCH) {
            long above = passed;
            List<String> ids = metastore.transaction(
                    session -> delete(session, metastore.values(String.class, sql, above, above + BATCH, utc(before))));
            ids.forEach(deleted);
            count += ids.size();
        }
        return count;
    }

    /** A run and all below it; none unless all of those are old. */
    private List<String> oldFamily(SqlSession session, String top) {
        record Child(String id, boolean old) {}
        List<String> ids = new ArrayList<>(List.of(top));
        for (int next = 0; next < ids.size(); next++) {
            List<Child> children = session.rows(
                    row -> new Child(row.getString(1), row.getBoolean(2)),
                    "SELECT id, COALESCE(ended < ?, FALSE) FROM run WHERE parent_id = ?",
                    utc(before),
                    ids.get(next));
            if (!children.stream().allMatch(Child::old)) {
                return List.of();
            }
            children.forEach(child -> ids.add(child.id()));
        }
        return ids;
    }

    /** Returns the ids of all that it has deleted. */
    private List<String> delete(SqlSession session, List<String> tops) {
        List<String> ids =
                tops.stream().flatMap(top -> oldFamily(session, top).stream()).toList();
        for (String id : ids) {
            session.execute("UPDATE instance SET workflow_id = NULL WHERE workflow_id = ?", id);
            session.execute("DELETE FROM instance WHERE run_id = ?", id);
            session.execute("DELETE FROM attempt WHERE run_id = ?", id);
            session.execute("DELETE FROM run WHERE id = ?", id);
        }
        return ids;
    }
}
