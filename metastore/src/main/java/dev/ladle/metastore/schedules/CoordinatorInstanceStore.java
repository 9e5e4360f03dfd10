package dev.ladle.metastore.schedules;

import static dev.ladle.metastore.runs.JdbcColumnAccessors.text;
import static dev.ladle.metastore.runs.JdbcColumnAccessors.time;
import static dev.ladle.metastore.runs.JdbcColumnAccessors.utc;

import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.runs.JdbcColumnAccessors;
import dev.ladle.metastore.runs.ResultPage;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The instances of one coordinator. Each method is one transaction, or joins the caller's. */
public record CoordinatorInstanceStore(Metastore metastore, String runId, Observer observer) {
    /** Hears of each attempt that is added or changes its status, in the transaction that stores it. */
    public interface Observer {
        /** A new attempt has no status before. */
        void changed(Optional<CoordinatorInstanceStatus> before, CoordinatorInstance after);
    }

    public CoordinatorInstanceStore(Metastore metastore, String runId) {
        this(metastore, runId, (before, after) -> {});
    }

    private static final String WORKFLOW_SUSPENDED =
            "EXISTS (SELECT 1 FROM run WHERE id = workflow_id AND run.status = 'SUSPENDED')";

    /**
     * Instances with one of these statuses whose nominal time is in a range, both ends included.
     *
     * @param suspended whether it takes those that are {@linkplain #suspended() suspended}, which RUNNING does not
     */
    public record Criteria(Set<CoordinatorInstanceStatus> statuses, boolean suspended, Instant from, Instant until) {
        public Criteria {
            statuses = Set.copyOf(statuses);
        }
    }

    /** Every attempt, by number and then in order of making. */
    public List<CoordinatorInstance> history() {
        return select("ORDER BY number, attempt");
    }

    /** As {@link #history}, for the numbers from first to last. */
    public List<CoordinatorInstance> history(int first, int last) {
        return select("AND number BETWEEN ? AND ? ORDER BY number, attempt", first, last);
    }

    /** The latest attempt at each instance, by number. */
    public List<CoordinatorInstance> current() {
        return select("AND NOT superseded ORDER BY number");
    }

    /** As {@link #current}, for the numbers from first to last. */
    public List<CoordinatorInstance> current(int first, int last) {
        return select("AND number BETWEEN ? AND ? AND NOT superseded ORDER BY number", first, last);
    }

    /** As {@link #current}, for the nominal times from first to last. */
    public List<CoordinatorInstance> current(Instant first, Instant last) {
        return select("AND nominal_time BETWEEN ? AND ? AND NOT superseded ORDER BY number", utc(first), utc(last));
    }

    /** Every attempt at one instance, in order of making. */
    public List<CoordinatorInstance> attempts(int number) {
        return history(number, number);
    }

    /** Some of the latest attempts, by number. */
    public ResultPage<CoordinatorInstance> page(Criteria criteria, boolean newestFirst, int skip, int most) {
        String condition = "AND NOT superseded AND nominal_time BETWEEN ? AND ? AND status IN (''"
                + criteria.statuses().stream()
                        .map(status -> ", '" + status + "'")
                        .collect(Collectors.joining()) + (criteria.suspended() ? ", 'RUNNING')" : ")");
        if (criteria.suspended() != criteria.statuses().contains(CoordinatorInstanceStatus.RUNNING)) {
            condition +=
                    " AND (status <> 'RUNNING' OR " + (criteria.suspended() ? "" : "NOT ") + WORKFLOW_SUSPENDED + ")";
        }
        String count = "SELECT COUNT(*) FROM instance WHERE run_id = ? " + condition;
        String ordered = condition + (newestFirst ? " ORDER BY run_id DESC, number DESC" : " ORDER BY run_id, number");
        String from = utc(criteria.from());
        String until = utc(criteria.until());
        return metastore.transaction(session -> new ResultPage<>(
                select(ordered + " LIMIT ? OFFSET ?", from, until, most, skip),
                session.value(Integer.class, count, runId, from, until).orElseThrow()));
    }

    /** The latest attempts that have a status, oldest nominal time first. */
    public List<CoordinatorInstance> oldest(CoordinatorInstanceStatus status, int most) {
        return select("AND status = ? AND NOT superseded ORDER BY run_id, status, number LIMIT ?", status.name(), most);
    }

    public List<CoordinatorInstance> newest(CoordinatorInstanceStatus status, int most) {
        return select(
                "AND status = ? AND NOT superseded ORDER BY run_id DESC, status DESC, number DESC LIMIT ?",
                status.name(),
                most);
    }

    /** The numbers of the instances that are stored as RUNNING, and whose workflows are suspended. */
    public Set<Integer> suspended() {
        String sql = "SELECT number FROM instance WHERE run_id = ? AND status = 'RUNNING' AND " + WORKFLOW_SUSPENDED;
        return Set.copyOf(metastore.values(Integer.class, sql, runId));
    }

    /** An attempt at the instance with the latest nominal time. */
    public Optional<CoordinatorInstance> last() {
        return first("ORDER BY run_id DESC, number DESC LIMIT 1");
    }

    /** The workflow of the latest instance that has one. */
    public Optional<String> lastWorkflow() {
        return first("AND workflow_id IS NOT NULL ORDER BY run_id DESC, number DESC LIMIT 1")
                .flatMap(CoordinatorInstance::workflowId);
    }

    /** How many instances have each status that any has. */
    public Map<CoordinatorInstanceStatus, Integer> counts() {
        return metastore
                .rows(
                        row -> Map.entry(CoordinatorInstanceStatus.valueOf(row.getString(1)), row.getInt(2)),
                        "SELECT status, COUNT(*) FROM instance WHERE run_id = ? AND NOT superseded GROUP BY status",
                        runId)
                .stream()
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Stores a new attempt, which supersedes the one before. The table refuses a nominal time a second time. */
    public void add(CoordinatorInstance instance) {
        metastore.update(session -> {
            if (instance.attempt() > 1) {
                String sql = "UPDATE instance SET superseded = TRUE"
                        + " WHERE run_id = ? AND number = ? AND attempt = ? AND ended IS NOT NULL AND NOT superseded";
                requireOne(instance, session.execute(sql, runId, instance.number(), instance.attempt() - 1));
            }
            session.execute(
                    "INSERT INTO instance (run_id, number, attempt, nominal_time, actual_time, created, status, workflow_id,"
                            + " started, ended, message, details) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    runId,
                    instance.number(),
                    instance.attempt(),
                    utc(instance.nominalTime()),
                    utc(instance.actualTime()),
                    utc(instance.created()),
                    instance.status().name(),
                    instance.workflowId().orElse(null),
                    instance.started().map(JdbcColumnAccessors::utc).orElse(null),
                    instance.ended().map(JdbcColumnAccessors::utc).orElse(null),
                    instance.message().orElse(null),
                    ciphertext(instance));
            observer.changed(Optional.empty(), instance);
        });
    }

    /** Changes an attempt, provided that it still has the status that it was read with. */
    public void change(CoordinatorInstance before, CoordinatorInstance after) {
        if (!before.status().mayBecome(after.status())) {
            throw new IllegalStateException(before + " cannot become " + after.status());
        }
        metastore.update(session -> {
            requireOne(
                    before,
                    session.execute(
                            "UPDATE instance SET status = ?, workflow_id = ?, started = ?, ended = ?, message = ?, details = ?"
                                    + " WHERE run_id = ? AND number = ? AND attempt = ? AND status = ?",
                            after.status().name(),
                            after.workflowId().orElse(null),
                            after.started().map(JdbcColumnAccessors::utc).orElse(null),
                            after.ended().map(JdbcColumnAccessors::utc).orElse(null),
                            after.message().orElse(null),
                            ciphertext(after),
                            runId,
                            before.number(),
                            before.attempt(),
                            before.status().name()));
            if (before.status() != after.status()) {
                observer.changed(Optional.of(before.status()), after);
            }
        });
    }

    /** The last instances, as far as they have never started, by number. */
    public List<CoordinatorInstance> unstartedTail() {
        String sql = "SELECT COALESCE(MAX(number), 0) FROM instance WHERE run_id = ?"
                + " AND (attempt > 1 OR status NOT IN ('WAITING', 'READY'))";
        return metastore.transaction(session ->
                current(metastore.value(Integer.class, sql, runId).orElseThrow() + 1, Integer.MAX_VALUE));
    }

    /** Deletes the instances of the {@link #unstartedTail} that are for this nominal time or later. */
    public void dropUnstartedFrom(Instant time) {
        metastore.update(session -> unstartedTail().stream()
                .filter(instance -> !instance.nominalTime().isBefore(time))
                .forEach(instance -> {
                    session.execute("DELETE FROM instance WHERE run_id = ? AND number = ?", runId, instance.number());
                    // The number may next go to another nominal time.
                    String subject = Integer.toString(instance.number());
                    session.execute("DELETE FROM sla_miss WHERE run_id = ? AND subject = ?", runId, subject);
                    session.execute("DELETE FROM sla_summary WHERE run_id = ? AND subject = ?", runId, subject);
                }));
    }

    /**
     * Makes the attempts that are ready wait for their inputs again, with a new timeout. A first attempt also loses its
     * details, which hold only the inputs that it had found.
     */
    public void awaitInputsAgain(Instant now) {
        metastore.execute(
                "UPDATE instance SET status = 'WAITING', created = ?, details = CASE WHEN attempt > 1 THEN details END"
                        + " WHERE run_id = ? AND status = 'READY'",
                utc(now),
                runId);
    }

    /** Ends every attempt that has not started as KILLED. Its message goes on to say what it waited for. */
    public void killUnstarted(Instant now) {
        metastore.update(session -> {
            for (CoordinatorInstance instance : select("AND status IN ('WAITING', 'READY') ORDER BY number")) {
                String message = "killed with its coordinator before it started"
                        + instance.message().map("; "::concat).orElse("");
                change(instance, instance.endedAs(CoordinatorInstanceStatus.KILLED, now, Optional.of(message)));
            }
        });
    }

    private void requireOne(CoordinatorInstance instance, int changed) {
        if (changed != 1) {
            throw new ConcurrentChangeException("instance " + instance.number() + " of " + runId);
        }
    }

    private byte @Nullable [] ciphertext(CoordinatorInstance instance) {
        return instance.details().isEmpty() ? null : metastore.encrypt(instance.details());
    }

    Optional<CoordinatorInstance> first(String rest, Object... arguments) {
        return select(rest, arguments).stream().findFirst();
    }

    List<CoordinatorInstance> select(String rest, Object... arguments) {
        Object[] all = Stream.concat(Stream.of(runId), Arrays.stream(arguments)).toArray();
        return metastore.rows(this::read, "SELECT * FROM instance WHERE run_id = ? " + rest, all);
    }

    private CoordinatorInstance read(ResultSet row) throws SQLException {
        return new CoordinatorInstance(
                row.getInt("number"),
                row.getInt("attempt"),
                time(row, "nominal_time").orElseThrow(),
                time(row, "actual_time").orElseThrow(),
                time(row, "created").orElseThrow(),
                CoordinatorInstanceStatus.valueOf(row.getString("status")),
                text(row, "workflow_id"),
                time(row, "started"),
                time(row, "ended"),
                text(row, "message"),
                Optional.ofNullable(row.getBytes("details"))
                        .map(metastore::decrypt)
                        .orElse(""));
    }
}
