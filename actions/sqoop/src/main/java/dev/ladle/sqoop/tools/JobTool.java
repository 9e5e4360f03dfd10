package dev.ladle.sqoop.tools;

import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.action.Origin;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.jobs.Execution;
import dev.ladle.metastore.jobs.JobName;
import dev.ladle.sqoop.arguments.Command;
import dev.ladle.sqoop.arguments.CommandParser;
import dev.ladle.sqoop.arguments.Flag;
import dev.ladle.sqoop.arguments.HiveRules;
import dev.ladle.sqoop.arguments.Rules;
import dev.ladle.sqoop.connections.Connections;
import dev.ladle.sqoop.options.DriverParameters;
import dev.ladle.sqoop.options.GenericSettings;
import dev.ladle.sqoop.options.HiveFlags;
import dev.ladle.sqoop.options.ImportFlags;
import dev.ladle.sqoop.options.LocalFiles;
import dev.ladle.sqoop.options.Passwords;
import dev.ladle.sqoop.options.Surprises;
import dev.ladle.sqoop.saved.JobGroups;
import dev.ladle.sqoop.saved.JobProperties;
import dev.ladle.sqoop.saved.Overrides;
import dev.ladle.sqoop.saved.SavedCommands;
import dev.ladle.transfer.importing.Tracking;
import dev.ladle.transfer.storage.Location;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** {@code job} and {@code metastore}. */
final class JobTool {

    private final Call call;
    private final Command command;
    private final SavedCommands saved;

    JobTool(Call call) {
        this.call = call;
        this.command = call.command();
        this.saved = new SavedCommands(call.workplace());
    }

    /** Does all but {@code --exec}. */
    void manage() {
        if (command.has(Flag.CREATE)) {
            create(name(Flag.CREATE));
        } else if (command.has(Flag.SHOW)) {
            show(name(Flag.SHOW));
        } else if (command.has(Flag.DELETE)) {
            JobName name = name(Flag.DELETE);
            Once.change(call, "the saved " + name.key(), () -> saved.delete(name));
        } else {
            List<String> names = saved.names(group());
            call.console().println("Available jobs:");
            names.forEach(name -> call.console().println("  " + name));
        }
    }

    void metastore() {
        call.console()
                .println("Ladle needs no metastore server, so there is none to "
                        + (command.has(Flag.SHUTDOWN) ? "stop." : "start."));
        call.console()
                .println("Saved jobs are in " + call.workplace().jobs().location()
                        + ". Each --meta-connect URL names a group of them.");
    }

    boolean exists() {
        JobName name = name(Flag.EXEC);
        return saved.names(name.group()).contains(name.name());
    }

    /** The call that {@code --exec} stands for. */
    Call execution() {
        JobName name = name(Flag.EXEC);
        Command job = saved.get(name);
        Command overrides = CommandParser.parse(job.tool(), command.trailing());
        Command run = Overrides.apply(job.withGeneric(job.generic().with(command.generic())), overrides);
        if (run.has(Flag.P) && !overrides.has(Flag.P)) {
            run = run.without(Flag.P).with(Flag.PASSWORD, askForUnrecorded(name));
        }
        if (!job.has(Flag.INCREMENTAL)) {
            return call.running(run, call.tracking());
        }
        Optional<Flag> selecting = Overrides.selectingOtherRows(job, run);
        boolean ownStart = ImportFlags.lastValue(overrides).isPresent();
        if (selecting.isEmpty()) {
            return call.running(
                    startingAt(run, ImportFlags.lastValue(ownStart ? overrides : job)),
                    new Tracking.Saved(name.key(), ownStart));
        }
        if (!ownStart) {
            boolean sameColumn = job.text(Flag.CHECK_COLUMN).equals(run.text(Flag.CHECK_COLUMN));
            run = startingAt(run, sameColumn ? saved.lastValue(name, job) : Optional.empty());
        }
        Call detached = call.running(run, new Tracking.None());
        if (Flag.TARGET_DIR.belongsTo(job.tool())) {
            refuseOwnDirectory(name, job, detached, selecting.get());
        }
        return detached;
    }

    /** Does the work of {@code --exec}, and adds it to the job's history. */
    ActionResult recorded(Supplier<ActionResult> work) {
        Instant started = call.workplace().clock().instant();
        Optional<ActionResult> result = Optional.empty();
        try {
            result = Optional.of(work.get());
            return result.get();
        } finally {
            addToHistory(started, result);
        }
    }

    /** A job that has committed must not fail over its history. */
    private void addToHistory(Instant started, Optional<ActionResult> result) {
        Workplace workplace = call.workplace();
        try {
            workplace
                    .jobs()
                    .executions()
                    .add(
                            name(Flag.EXEC),
                            new Execution(
                                    started,
                                    workplace.clock().instant(),
                                    result.isPresent(),
                                    result.map(ActionResult::rows).orElse(OptionalLong.empty()),
                                    call.origin().map(Origin::runId),
                                    call.origin().map(Origin::node)));
        } catch (MetastoreException e) {
            workplace.monitor().warn("This run is missing from the job's history: " + e.getMessage());
        }
    }

    private static Command startingAt(Command run, Optional<String> lastValue) {
        return lastValue.map(value -> run.with(Flag.LAST_VALUE, value)).orElseGet(() -> run.without(Flag.LAST_VALUE));
    }

    private void refuseOwnDirectory(JobName name, Command job, Call run, Flag selecting) {
        Rules.check(run.command());
        if (HiveFlags.sameTable(job, run.command())) {
            throw new LadleException("This run overrides " + selecting + ", so it leaves the last value of job "
                    + name.name() + " alone, and the job's next run could repeat its rows in the Hive table "
                    + HiveFlags.table(job) + ". Give it another table");
        }
        if (HiveRules.applyTo(run.command())) {
            return;
        }
        Location own =
                ImportFlags.directory(job, call.running(job, call.tracking()).transfers()::locate);
        if (ImportFlags.contains(own, ImportFlags.directory(run.command(), run.transfers()::locate))) {
            throw new LadleException("This run overrides " + selecting + ", so it leaves the last value of job "
                    + name.name() + " alone, and the job's next run could repeat its rows in " + own
                    + ". Give it another " + Flag.TARGET_DIR);
        }
    }

    private String askForUnrecorded(JobName name) {
        return call.console()
                .askPassword("Password for job " + name.name() + ": ")
                .orElseThrow(() -> new LadleException("The password of job " + name.name() + " was not recorded ("
                        + SavedCommands.RECORD_PASSWORD + " was false), and there is no terminal to ask on. Record it"
                        + " with 'ladle secrets set " + name.key() + "', or add '-- " + Flag.PASSWORD_FILE + " FILE'"));
    }

    private void create(JobName name) {
        Command given = CommandParser.parse(command.trailing());
        Rules.check(given);
        Surprises.in(given).forEach(call.workplace().monitor()::warn);
        // Sqoop reads these files when the job is made; a workflow that runs it later does not have them.
        LocalFiles files = call.localFiles();
        Command job =
                given.withGeneric(GenericSettings.inlined(command.generic().with(given.generic()), files));
        if (job.has(Flag.CONNECTION_PARAM_FILE)) {
            job = job.without(Flag.CONNECTION_PARAM_FILE)
                    .with(Flag.CONNECTION_PARAMS, DriverParameters.spell(DriverParameters.of(given, files)));
        }
        Workplace workplace = call.running(job, call.tracking()).workplace();
        boolean record = SavedCommands.recordsPasswords(workplace.settings());
        if (record || !job.has(Flag.P)) {
            // This also finds a wrong file or alias now, and not on the first night.
            Optional<String> password = new Passwords(workplace, call.console()).of(job);
            job = job.has(Flag.P) ? job.without(Flag.P).with(Flag.PASSWORD, password.orElseThrow()) : job;
        }
        if (record && job.has(Flag.CASSANDRA_USERNAME)) {
            String password = new Passwords(workplace, call.console()).ofCassandra(job);
            job = job.has(Flag.CASSANDRA_PASSWORD_FILE) ? job : job.with(Flag.CASSANDRA_PASSWORD, password);
        }
        Command complete = job;
        Once.change(call, "the saved " + name.key(), () -> store(name, complete, record));
    }

    private void store(JobName name, Command job, boolean recordPassword) {
        job.text(Flag.CONNECTION).ifPresent(new Connections(call.workplace())::get);
        if (!saved.create(name, job, recordPassword)) {
            throw new LadleException("There is already a job " + name.name() + " in " + saved.place(name.group())
                    + ". 'sqoop job --delete' removes it, with its last value");
        }
    }

    private void show(JobName name) {
        Command job = saved.get(name);
        call.console().println("Job: " + name.name());
        call.console().println("Tool: " + job.tool());
        call.console().println("Options:");
        call.console().println("-".repeat(28));
        JobProperties.show(startingAt(job, saved.lastValue(name, job)))
                .forEach((property, value) -> call.console().println(property + " = " + value));
    }

    private JobName name(Flag flag) {
        return new JobName(group(), command.required(flag));
    }

    private String group() {
        return JobGroups.chosen(command.text(Flag.META_CONNECT), call.workplace());
    }
}
