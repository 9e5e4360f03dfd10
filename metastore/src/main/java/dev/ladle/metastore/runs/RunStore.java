package dev.ladle.metastore.runs;

import static dev.ladle.metastore.runs.JdbcColumnAccessors.text;
import static dev.ladle.metastore.runs.JdbcColumnAccessors.time;
import static dev.ladle.metastore.runs.JdbcColumnAccessors.utc;

import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.SingleThreadMetastore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs, as one process sees and changes them. Each method is one transaction, or joins the caller's. */
public final class RunStore {

    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,18}");

    private final SingleThreadMetastore metastore;
    private final Clock clock;
    private final ProcessId self;
    private final String storedSelf;

    public RunStore(SingleThreadMetastore metastore, Clock clock, ProcessId self) {
        this.metastore = metastore;
        this.clock = clock;
        this.self = self;
        this.storedSelf = self.stored();
    }

    /** An id in Oozie's shape that no other run has. It comes first because a run's name may depend on it. */
    public String newId(RunKind kind) {
        long number = metastore.transaction(session -> {
            session.execute("UPDATE counter SET last_value = last_value + 1 WHERE name = 'run'");
            return session.value(Long.class, "SELECT last_value FROM counter WHERE name = 'run'")
                    .orElseThrow();
        });
        return RunIds.of(number, clock.instant(), kind);
    }

    /**
     * Stores a running run that this process owns.
     *
     * @param definition all that is needed to continue or rerun it. It is stored encrypted
     */
    public Run create(String id, RunKind kind, String name, String user, Optional<String> parentId, String definition) {
        Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        return metastore.transaction(session -> {
            session.execute(
                    "INSERT INTO run (id, number, kind, name, user_name, parent_id, status, owner, started)"
                            + " VALUES (?, ?, ?, ?, ?, ?, 'RUNNING', ?, ?)",
                    id,
                    RunIds.number(id),
                    kind.name(),
                    name,
                    user,
                    parentId.orElse(null),
                    owner(),
                    utc(now));
            define(id, definition);
            return new Run(
                    id,
                    kind,
                    name,
                    user,
                    parentId,
                    RunStatus.RUNNING,
                    0,
                    0,
                    false,
                    Optional.of(self),
                    false,
                    now,
                    Optional.empty(),
                    Optional.empty());
        });
    }

    /** Finds a run by its id, or by the number that starts the id. */
    public Optional<Run> find(String id) {
        return select(NUMBER.matcher(id).matches() ? "number = ?" : "id = ?", id).stream()
                .findFirst();
    }

    public Run get(String id) {
        return find(id).orElseThrow(() -> new MetastoreException(
                "there is no run " + id + " in " + metastore.location() + ". 'ladle runs' lists them"));
    }

    public List<Run> list(RunFilter filter) {
        return select(
                "status = COALESCE(?, status) AND name = COALESCE(?, name) ORDER BY number DESC LIMIT ?",
                filter.status().map(RunStatus::name).orElse(null),
                filter.name().orElse(null),
                filter.limit());
    }

    /** The runs that this one started and that have not ended. */
    public List<Run> liveChildren(String id) {
        return select("parent_id = ? AND ended IS NULL ORDER BY number", id);
    }

    public String definition(String id) {
        String sql = "SELECT sealed FROM run_definition WHERE run_id = ?";
        return metastore.transaction(session ->
                metastore.decrypt(session.value(byte[].class, sql, id).orElseThrow()));
    }

    public void redefine(String id, String definition) {
        metastore.update(session -> {
            session.execute("DELETE FROM run_definition WHERE run_id = ?", id);
            define(id, definition);
            session.execute("UPDATE run SET revision = revision + 1 WHERE id = ?", id);
        });
    }

    public void rename(String id, String name) {
        metastore.execute("UPDATE run SET name = ? WHERE id = ?", name, id);
    }

    /** The run, provided that this process still owns it. A driver reads this in each transaction that it writes in. */
    public Run owned(String id) {
        Run run = get(id);
        if (!run.owner().equals(Optional.of(self))) {
            throw new MetastoreException("run " + id + " was taken over by another process");
        }
        return run;
    }

    /** Takes over a run that is {@linkplain Run#abandoned() abandoned}. Returns false if it is not. */
    public boolean claim(String id) {
        return metastore.transaction(session ->
                get(id).abandoned() && session.execute("UPDATE run SET owner = ? WHERE id = ?", owner(), id) == 1);
    }

    /** Gives up a run that has not ended, so that it can be resumed. */
    public void release(String id) {
        metastore.execute("UPDATE run SET owner = NULL WHERE id = ? AND owner = ?", id, storedSelf);
    }

    /** Makes a run wait for {@link #start}. Call it in the transaction that creates the run. */
    public Run hold(String id) {
        metastore.execute("UPDATE run SET status = 'PREP', owner = NULL WHERE id = ?", id);
        return get(id);
    }

    /** Makes a run that was held ready to be claimed. */
    public Run start(String id) {
        return metastore.transaction(session -> {
            Run run = get(id);
            if (run.status() != RunStatus.PREP || run.killRequested()) {
                throw new MetastoreException("run " + id + " is " + run.status() + ", and does not wait to be started");
            }
            change(run, RunStatus.RUNNING, ", started = ?", utc(clock.instant()));
            return get(id);
        });
    }

    /** Hands a run to the servers until it ends. */
    public Run serve(String id) {
        return metastore.transaction(session -> {
            session.execute(
                    "INSERT INTO served_run SELECT id FROM run WHERE id = ? AND ended IS NULL"
                            + " AND NOT EXISTS (SELECT 1 FROM served_run WHERE run_id = ?)",
                    id,
                    id);
            return get(id);
        });
    }

    /** Whether the run, or one above it, was handed to the servers. */
    public boolean served(String id) {
        String sql = "SELECT 1 FROM served_run WHERE run_id = ?";
        return metastore.transaction(
                session -> metastore.value(Integer.class, sql, id).isPresent()
                        || get(id).parentId().filter(this::served).isPresent());
    }

    /** The runs that a server should take over, oldest first. */
    public List<Run> servedAndAbandoned() {
        return select("id IN (SELECT run_id FROM served_run) AND COALESCE(owner, '') <> ? ORDER BY id", storedSelf)
                .stream()
                .filter(Run::abandoned)
                .toList();
    }

    /** Asks the run's owner, present or next, to kill it. */
    public void requestKill(String id) {
        metastore.execute("UPDATE run SET kill_requested = TRUE WHERE id = ? AND ended IS NULL", id);
    }

    /** Suspends or continues a run and all below it that have not ended. */
    public void setSuspended(String id, boolean suspended) {
        metastore.update(session -> {
            setSuspendedAlone(id, suspended);
            liveChildren(id).forEach(child -> setSuspended(child.id(), suspended));
        });
    }

    /** As {@link #setSuspended}, but the runs below it stay as they are. */
    public void setSuspendedAlone(String id, boolean suspended) {
        RunStatus status = suspended ? RunStatus.SUSPENDED : RunStatus.RUNNING;
        metastore.update(session -> {
            Run run = get(id);
            if (run.status().ended()) {
                throw new MetastoreException("run " + id + " has ended as " + run.status());
            }
            if (run.status() == RunStatus.PREP) {
                throw new MetastoreException("run " + id + " has not been started");
            }
            if (run.status() != status) {
                change(run, status, "");
            }
        });
    }

    public void end(String id, RunStatus status, Optional<String> error) {
        metastore.update(session -> {
            Run run = owned(id);
            session.execute("DELETE FROM served_run WHERE run_id = ?", id);
            change(
                    run,
                    status,
                    ", ended = ?, error = ?, owner = NULL, kill_requested = FALSE",
                    utc(clock.instant()),
                    error.orElse(null));
        });
    }

    /** Makes a run that has ended run again, owned by this process. */
    public void reopen(String id) {
        metastore.update(session -> {
            Run run = get(id);
            if (!run.status().ended()) {
                throw new MetastoreException("run " + id + " is still " + run.status()
                        + (run.abandoned()
                                ? ", but its process is gone. Continue it with 'ladle resume " + id + "'"
                                : ". Wait for it, or end it with 'ladle kill " + id + "'"));
            }
            change(
                    run,
                    RunStatus.RUNNING,
                    ", reruns = reruns + 1, started = ?, ended = NULL, error = NULL, acknowledged = FALSE, owner = ?",
                    utc(clock.instant()),
                    owner());
        });
    }

    /** As {@link #reopen}, for a server to take over. */
    public void reopenForServers(String id) {
        metastore.update(session -> {
            reopen(id);
            serve(id);
            release(id);
        });
    }

    /** Changes the final status of a run that has ended. */
    public void restate(String id, RunStatus status, Optional<String> error) {
        metastore.update(session -> {
            Run run = get(id);
            if (!run.status().ended() || !status.ended()) {
                throw new IllegalStateException(
                        "run " + id + " cannot be restated from " + run.status() + " to " + status);
            }
            change(run, status, ", error = ?", error.orElse(null));
        });
    }

    private void define(String id, String definition) {
        metastore.execute("INSERT INTO run_definition VALUES (?, ?)", id, metastore.encrypt(definition));
    }

    /** Sets a run's status and the further columns that {@code assignments} names, if it still has the status that it was read with. */
    private void change(Run run, RunStatus next, String assignments, @Nullable Object... values) {
        List<@Nullable Object> arguments = new ArrayList<>(Arrays.asList(values));
        arguments.add(0, next.name());
        arguments.addAll(List.of(run.id(), run.status().name()));
        String sql = "UPDATE run SET status = ?" + assignments + " WHERE id = ? AND status = ?";
        if (!run.status().mayBecome(next) || metastore.execute(sql, arguments.toArray()) != 1) {
            throw new IllegalStateException("run " + run.id() + " cannot go from " + run.status() + " to " + next);
        }
    }

    private List<Run> select(String condition, @Nullable Object... arguments) {
        return metastore.rows(this::read, "SELECT * FROM run WHERE " + condition, arguments);
    }

    /** This process as a run's owner. From here on it stores heartbeats. */
    private String owner() {
        metastore.keepAlive(self);
        return storedSelf;
    }

    /** A bundle has no work of its own while other processes drive all its live coordinators. */
    private boolean needsDriver(RunKind kind, String id) {
        List<Run> live = kind == RunKind.BUNDLE ? liveChildren(id) : List.of();
        return live.isEmpty() || live.stream().anyMatch(Run::abandoned);
    }

    private Run read(ResultSet row) throws SQLException {
        RunStatus status = RunStatus.valueOf(row.getString("status"));
        boolean waitsForStart = status == RunStatus.PREP && !row.getBoolean("kill_requested");
        // Most rows are this process's own, and asking the system whether it lives costs more than the query.
        Optional<String> stored = text(row, "owner");
        boolean own = stored.equals(Optional.of(storedSelf));
        Optional<ProcessId> owner = own ? Optional.of(self) : stored.map(ProcessId::parse);
        return new Run(
                row.getString("id"),
                RunKind.valueOf(row.getString("kind")),
                row.getString("name"),
                row.getString("user_name"),
                text(row, "parent_id"),
                status,
                row.getInt("reruns"),
                row.getInt("revision"),
                row.getBoolean("kill_requested"),
                owner,
                !status.ended()
                        && !waitsForStart
                        && !own
                        && owner.map(metastore::dead).orElse(true)
                        && needsDriver(RunKind.valueOf(row.getString("kind")), row.getString("id")),
                time(row, "started").orElseThrow(),
                time(row, "ended"),
                text(row, "error"));
    }
}
