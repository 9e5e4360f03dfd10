package dev.ladle.metastore.runs;

import static dev.ladle.metastore.runs.JdbcColumnAccessors.text;
import static dev.ladle.metastore.runs.JdbcColumnAccessors.time;
import static dev.ladle.metastore.runs.JdbcColumnAccessors.utc;

import dev.ladle.metastore.Metastore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The attempts at workflows' nodes. Each method is one transaction, or joins the caller's. */
public record NodeAttemptStore(Metastore metastore) {

    /** In order of starting. */
    public List<NodeAttempt> of(String runId) {
        return metastore.rows(this::read, "SELECT * FROM attempt WHERE run_id = ? ORDER BY position", runId);
    }

    /** Stores the new state of an attempt that was running. */
    public void change(String runId, NodeAttempt attempt) {
        metastore.update(session -> {
            session.execute(
                    "DELETE FROM attempt WHERE run_id = ? AND position = ? AND status = 'RUNNING'",
                    runId,
                    attempt.position());
            // An attempt that had ended is still there, and its key refuses the change.
            add(runId, attempt);
        });
    }

    public void add(String runId, NodeAttempt attempt) {
        Optional<AttemptOutcome> outcome = attempt.outcome();
        metastore.update(session -> session.execute(
                "INSERT INTO attempt (run_id, position, node, type, number, retries, status, superseded, started, ended,"
                        + " external_id, transition, retry_at, error_code, error_message, result, log_home)"
                        + " VALUES (?, ?, ?, ?, ?, ?, ?, FALSE, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                runId,
                attempt.position(),
                attempt.node(),
                attempt.type(),
                attempt.number(),
                attempt.retries(),
                attempt.status().name(),
                utc(attempt.started()),
                outcome.map(end -> utc(end.ended())).orElse(null),
                attempt.externalId().orElse(null),
                attempt.transition().orElse(null),
                outcome.flatMap(AttemptOutcome::retryAt)
                        .map(JdbcColumnAccessors::utc)
                        .orElse(null),
                attempt.failure().map(AttemptOutcome.Failure::code).orElse(null),
                attempt.failure().map(AttemptOutcome.Failure::message).orElse(null),
                outcome.flatMap(AttemptOutcome::result).map(metastore::encrypt).orElse(null),
                attempt.logHome().orElse(null)));
    }

    /** Marks a node's attempts as superseded, so that it runs again. */
    public void supersede(String runId, String node) {
        metastore.execute("UPDATE attempt SET superseded = TRUE WHERE run_id = ? AND node = ?", runId, node);
    }

    private NodeAttempt read(ResultSet row) throws SQLException {
        AttemptStatus status = AttemptStatus.valueOf(row.getString("status"));
        return new NodeAttempt(
                row.getInt("position"),
                row.getString("node"),
                row.getString("type"),
                row.getInt("number"),
                row.getInt("retries"),
                row.getBoolean("superseded"),
                time(row, "started").orElseThrow(),
                text(row, "external_id"),
                status == AttemptStatus.RUNNING ? Optional.empty() : Optional.of(outcome(status, row)),
                text(row, "log_home"));
    }

    private AttemptOutcome outcome(AttemptStatus status, ResultSet row) throws SQLException {
        Optional<String> message = text(row, "error_message");
        return new AttemptOutcome(
                status,
                time(row, "ended").orElseThrow(),
                text(row, "transition"),
                time(row, "retry_at"),
                text(row, "error_code").map(code -> new AttemptOutcome.Failure(code, message.orElse(""))),
                Optional.ofNullable(row.getBytes("result")).map(metastore::decrypt));
    }
}
