package dev.ladle.app.http;

import dev.ladle.app.access.AuthenticatedCaller;
import dev.ladle.engine.Engine;
import dev.ladle.engine.run.ApplicationSubmission;
import dev.ladle.engine.run.AsyncRunController;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunChangeAuditEntry;
import dev.ladle.engine.schedule.CoordinatorBackfills;
import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.access.AuditEntry;
import dev.ladle.metastore.access.AuditStore;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.runs.OpenFailure;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStore;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Changes runs for a caller. Each method returns once the change is stored and recorded, and otherwise throws a
 * failure that users can fix, or an {@link HttpException}.
 */
public final class RunControlService {
    private static final Duration KILL_TIMEOUT = Duration.ofSeconds(15);
    private static final Duration PAUSE = Duration.ofMillis(100);
    private final AsyncRunController background;
    private final CoordinatorBackfills backfills;
    private final Engine ladle;
    private final RunStore runs;
    private final Metastore metastore;
    private final Clock clock;
    private volatile boolean safeMode;

    public RunControlService(AsyncRunController background, Engine ladle) {
        this.background = background;
        this.backfills = ladle.backfills();
        this.ladle = ladle;
        this.runs = ladle.runStore();
        this.metastore = ladle.metastore();
        this.clock = ladle.installation().clock();
    }

    /** A workflow then waits to be started. */
    public Run submit(AuthenticatedCaller caller, ApplicationSubmission submission) {
        return background.submit(submission, admit(caller, "submit", ""));
    }

    public Run run(AuthenticatedCaller caller, ApplicationSubmission submission) {
        return background.run(submission, admit(caller, "run", ""));
    }

    public Run start(AuthenticatedCaller caller, String id) {
        return background.start(id, admit(caller, "start", ""));
    }

    public Run rerun(AuthenticatedCaller caller, String id, Rerun rerun) {
        return background.rerun(
                id, rerun, admit(caller, "rerun", rerun.describe(runs.get(id).kind())));
    }

    /** Starts a backfill of a stored coordinator, as a run of its own. */
    public Run backfill(AuthenticatedCaller caller, String id, String start, String end) {
        Run coordinator = runs.get(id);
        RunChangeAuditEntry audit =
                admit(caller, "backfill", "from " + start + " until " + end + ", of " + coordinator.id());
        return background.serve(backfills.prepare(coordinator, start, end), audit);
    }

    /** Reruns the caller or coordinator of a workflow, which then has these properties in place of those it is given. */
    public Run rerunAbove(
            AuthenticatedCaller caller, String id, Rerun rerun, Run workflow, Map<String, String> properties) {
        RunChangeAuditEntry setting = admit(caller, "set", String.join(", ", new TreeSet<>(properties.keySet())));
        Supplier<Run> overrides = ladle.workflows().prepareOverrides(workflow, properties);
        RunChangeAuditEntry audit =
                admit(caller, "rerun", rerun.describe(runs.get(id).kind()));
        return background.rerun(id, rerun, audit.together(() -> setting.with(overrides)));
    }

    /** Returns how many workflows and instances it has marked. */
    public int acknowledge(AuthenticatedCaller caller, List<OpenFailure> failures) {
        requireChangesAllowed(caller);
        return ladle.acknowledge(caller.name(), failures);
    }

    public CommitRecord resolve(AuthenticatedCaller caller, String commitId, boolean committed) {
        requireChangesAllowed(caller);
        return ladle.resolveCommit(caller.name(), commitId, committed);
    }

    public Run kill(AuthenticatedCaller caller, String id) {
        return background.kill(id, admit(caller, "kill", ""));
    }

    /** See {@link #awaitKill}. */
    public void killAndWait(AuthenticatedCaller caller, String id) {
        kill(caller, id);
        awaitKill(() -> runs.get(id).status().ended());
    }

    public Run suspend(AuthenticatedCaller caller, String id) {
        return background.suspend(id, admit(caller, "suspend", ""));
    }

    public Run resume(AuthenticatedCaller caller, String id) {
        return background.resume(id, admit(caller, "resume", ""));
    }

    /** Makes the checks for any change to a run, and returns the entry that is to be stored with it. */
    public RunChangeAuditEntry admit(AuthenticatedCaller caller, String action, String detail) {
        requireChangesAllowed(caller);
        return new RunChangeAuditEntry(metastore, clock, caller.name(), action, detail);
    }

    public void requireChangesAllowed(AuthenticatedCaller caller) {
        requireOperator(caller);
        if (safeMode) {
            throw new HttpException(503, "the server is in safe mode, and takes no changes");
        }
    }

    /** Whether changes are refused. Runs go on all the same. */
    public boolean safeMode() {
        return safeMode;
    }

    public void setSafeMode(AuthenticatedCaller caller, boolean on) {
        requireOperator(caller);
        new AuditStore(metastore)
                .add(new AuditEntry(clock.instant(), caller.name(), "safe-mode", "server", on ? "on" : "off"));
        safeMode = on;
    }

    private static void requireOperator(AuthenticatedCaller caller) {
        if (!caller.mayChange()) {
            throw new HttpException(403, "the token " + caller.name() + " is read-only");
        }
    }

    /**
     * Waits until a killed run has ended, because Oozie answers only then and scripts rerun the job on their next line. It
     * gives up if an action is slow to stop; the kill is stored, and still takes effect.
     */
    public static void awaitKill(BooleanSupplier ended) {
        long start = System.nanoTime();
        while (!ended.getAsBoolean() && System.nanoTime() - start < KILL_TIMEOUT.toNanos()) {
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }
}
