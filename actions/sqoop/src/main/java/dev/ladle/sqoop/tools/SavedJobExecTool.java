package dev.ladle.sqoop.tools;

import dev.ladle.connector.Flag;
import dev.ladle.connector.HadoopGenericArguments;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.connector.TransferConnector;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.jobs.SavedJobName;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.sqoop.arguments.FlagToken;
import dev.ladle.sqoop.arguments.SqoopCommandParser;
import dev.ladle.sqoop.arguments.SqoopFlagRules;
import dev.ladle.sqoop.arguments.UnsupportedFeatures;
import dev.ladle.sqoop.options.GenericArgumentsApplier;
import dev.ladle.sqoop.options.ImportFlags;
import dev.ladle.sqoop.options.StoredPasswordGuard;
import dev.ladle.sqoop.saved.SavedJobFlagOverrides;
import dev.ladle.sqoop.saved.SavedJobManager;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.sqlsource.IncrementalCursorOwner;
import dev.ladle.transfer.storage.Location;
import java.util.Optional;
import java.util.function.Supplier;

/** {@code job --exec}. */
final class SavedJobExecTool {

    private final ToolInvocation call;
    private final SqoopCommand command;
    private final SavedJobManager saved;
    private final SavedJobName name;

    SavedJobExecTool(ToolInvocation call) {
        this(call, call.jobName(Flag.EXEC));
    }

    SavedJobExecTool(ToolInvocation call, SavedJobName name) {
        this.call = call;
        this.command = call.command();
        this.saved = new SavedJobManager(call.workplace());
        this.name = name;
    }

    /** The job's own jars, and those of the flags that are given for it, may hold its connector. */
    static ConnectorRegistry connectors(SavedJobName name, ToolInvocation call) {
        HadoopGenericArguments generic = new SavedJobManager(call.workplace())
                .get(name, ConnectorRegistry.STANDARD)
                .generic()
                .with(SqoopCommandParser.generic(call.command().trailing()));
        return GenericArgumentsApplier.connectors(generic, call.workplace());
    }

    boolean exists() {
        return call.workplace().jobs().find(name).isPresent();
    }

    /** The call that {@code --exec} stands for. */
    ToolInvocation resolved() {
        ConnectorRegistry connectors = connectors(name, call);
        SqoopCommand job = saved.get(name, connectors);
        UnsupportedFeatures.requireConnectors(job, connectors);
        SqoopCommand overrides = SqoopCommandParser.parse(job.tool(), command.trailing(), connectors);
        SqoopCommand run = SavedJobFlagOverrides.apply(
                job.withGeneric(job.generic().with(command.generic())), overrides, connectors);
        if (run.has(Flag.P) && !overrides.has(Flag.P)) {
            run = run.without(Flag.P).with(Flag.PASSWORD, askForUnrecorded());
        }
        ToolInvocation resolved = withCursor(job, overrides, run);
        boolean recordedPassword =
                job.filled(Flag.PASSWORD).isPresent() && run.has(Flag.PASSWORD) && !overrides.has(Flag.PASSWORD);
        run.filled(Flag.CONNECT)
                .filter(url -> recordedPassword
                        || (!overrides.has(Flag.CONNECT)
                                && !ConnectionOptions.of(url).secrets().isEmpty()))
                .ifPresent(url ->
                        StoredPasswordGuard.requireNotMoved("The saved job " + name.name(), url, resolved.workplace()));
        return resolved;
    }

    private ToolInvocation withCursor(SqoopCommand job, SqoopCommand overrides, SqoopCommand run) {
        if (job.runs(Tool.IMPORT_ALL_TABLES) || ImportFlags.followsLog(job)) {
            return withTableCursors(job, run);
        }
        if (!job.has(Flag.INCREMENTAL)) {
            return call.running(run, call.tracking());
        }
        Optional<Flag> selecting = SavedJobFlagOverrides.selectingOtherRows(job, run);
        boolean ownStart = ImportFlags.lastValue(overrides).isPresent();
        if (selecting.isEmpty()) {
            return call.running(
                    ImportFlags.startingAt(run, ImportFlags.lastValue(ownStart ? overrides : job)),
                    new IncrementalCursorOwner.Saved(name.key(), ownStart));
        }
        boolean sameColumn = job.text(Flag.CHECK_COLUMN).equals(run.text(Flag.CHECK_COLUMN));
        SqoopCommand started = ownStart
                ? run
                : ImportFlags.startingAt(run, sameColumn ? saved.lastValue(name, job) : Optional.empty());
        ToolInvocation detached = call.running(started, new IncrementalCursorOwner.AdHoc());
        refuseOwnDestination(job, detached, selecting.get());
        return detached;
    }

    /** The job keeps the status and the cursors of its tables, so a run must not read others under their names. */
    private ToolInvocation withTableCursors(SqoopCommand job, SqoopCommand run) {
        Optional<Flag> selecting = SavedJobFlagOverrides.selectingOtherRows(job, run);
        if (selecting.isPresent() && run.has(Flag.INCREMENTAL) && !run.has(Flag.DRY_RUN)) {
            throw new LadleException("A run of job " + name.name() + " cannot override " + selecting.get()
                    + ", since the cursors of its tables would no longer hold. 'sqoop job --update' changes the job");
        }
        return call.running(run, new IncrementalCursorOwner.Saved(name.key(), false));
    }

    /** Does the work of {@code --exec}, and adds it to the job's history unless it is a dry run. */
    ActionResult recorded(Supplier<ActionResult> work) {
        if (command.trailing().stream()
                .flatMap(word -> FlagToken.of(word.text()).stream())
                .anyMatch(token -> token.flag().equals(Flag.DRY_RUN))) {
            return work.get();
        }
        return new ExecutionRecorder(
                        call, execution -> call.workplace().jobs().executions().add(name, execution))
                .record(work, ActionResult::rows);
    }

    private void refuseOwnDestination(SqoopCommand job, ToolInvocation run, Flag selecting) {
        ConnectorRegistry connectors = run.connectors();
        SqoopFlagRules.check(run.command(), connectors);
        Optional<TransferConnector> connector = connectors.handling(run.command());
        if (connector.isPresent()) {
            Optional<String> shared =
                    connector.filter(own -> own.handles(job)).flatMap(own -> own.sharedDestination(job, run.command()));
            if (shared.isPresent()) {
                throw wouldRepeat(selecting, shared.get(), "table");
            }
            return;
        }
        Location own = call.running(job, call.tracking()).targetDirectory();
        if (ImportFlags.contains(run.canonical(own), run.canonical(run.targetDirectory()))) {
            throw wouldRepeat(selecting, own.toString(), Flag.TARGET_DIR.toString());
        }
    }

    private LadleException wouldRepeat(Flag selecting, String destination, String other) {
        return new LadleException("This run overrides " + selecting + ", so it leaves the last value of job "
                + name.name() + " alone, and the job's next run could repeat its rows in " + destination
                + ". Give it another " + other);
    }

    private String askForUnrecorded() {
        return call.console()
                .askPassword("Password for job " + name.name() + ": ")
                .orElseThrow(() -> new LadleException("The password of job " + name.name() + " was not recorded ("
                        + SavedJobManager.RECORD_PASSWORD + " was false), and there is no terminal to ask on. Record it"
                        + " with 'ladle secrets set " + name.key() + "', or add '-- " + Flag.PASSWORD_FILE + " FILE'"));
    }
}
