package dev.ladle.engine;

import dev.ladle.engine.action.ActionType;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.application.ApplicationLocator;
import dev.ladle.engine.application.DefinitionService;
import dev.ladle.engine.application.Request;
import dev.ladle.engine.background.BackgroundRunner;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.HadoopSiteSettings;
import dev.ladle.engine.files.PathScope;
import dev.ladle.engine.inspection.RunInspector;
import dev.ladle.engine.run.AuditedChange;
import dev.ladle.engine.run.GuardedListener;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunDriver;
import dev.ladle.engine.run.RunFiles;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunPurger;
import dev.ladle.engine.run.RunReport;
import dev.ladle.engine.run.RunSupervisor;
import dev.ladle.engine.run.Step;
import dev.ladle.engine.run.Submission;
import dev.ladle.engine.schedule.BundleDriver;
import dev.ladle.engine.schedule.CoordinatorDriver;
import dev.ladle.engine.schedule.InstanceChanges;
import dev.ladle.engine.schedule.ScheduleChanges;
import dev.ladle.engine.secrets.DriverLogFilter;
import dev.ladle.engine.settings.JobStoreFactory;
import dev.ladle.engine.settings.MetastoreFactory;
import dev.ladle.engine.settings.SettingSources;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.task.Monitor;
import dev.ladle.engine.validation.DefinitionValidator;
import dev.ladle.engine.validation.Verdict;
import dev.ladle.engine.workflow.WorkflowDriver;
import dev.ladle.engine.workplace.Installation;
import dev.ladle.engine.workplace.RehearsalStores;
import dev.ladle.engine.workplace.StandaloneCommand;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.SerialMetastore;
import dev.ladle.metastore.access.AuditEntry;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunChangeNotices;
import dev.ladle.metastore.runs.RunFilter;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStore;
import dev.ladle.metastore.runs.SlaStore;
import dev.ladle.schema.xml.SchemaValidator;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The engine. One instance serves any number of threads, and any number of processes may share a home.
 *
 * <pre>{@code
 * try (var ladle = Ladle.open(home)) {
 *     RunReport report = ladle.run(application, Map.of("day", "2024-01-31"));
 * }
 * }</pre>
 *
 * <p>A run that fails is reported, not thrown. A definition that cannot start, or a fault in the metastore, is thrown;
 * {@link Failures} tells those from bugs. An id may be shortened to the number that starts it.
 *
 * <p>The methods from {@link #command} to {@link #metastore} serve the command line and the server, and may change in
 * any version.
 */
public final class Ladle implements AutoCloseable {

    private static final Duration COMMAND_PATIENCE = Duration.ofSeconds(30);

    private final SerialMetastore metastore;
    private final Installation installation;
    private final PathScope scope = new PathScope(
            System.getProperty("user.name"), Path.of("").toAbsolutePath().toString(), Optional.empty());
    private final SchemaValidator schemas = new SchemaValidator();
    private final RunStore runs;
    private final RunSupervisor supervisor;
    private final CoordinatorDriver coordinators;
    private final Map<RunKind, RunDriver> drivers = new EnumMap<>(RunKind.class);
    private final ReadWriteLock inUse = new ReentrantReadWriteLock();
    private final Set<StandaloneCommand> commands = ConcurrentHashMap.newKeySet();

    private volatile @Nullable BackgroundRunner background;

    private Ladle(Path home, Map<String, String> environment, Clock clock, List<ActionType> moreTypes) {
        DriverLogFilter.maskUrls();
        Settings settings = SettingSources.load(home, environment);
        metastore = MetastoreFactory.open(home, settings, environment);
        JobStore jobs = JobStoreFactory.open(home, settings, environment, metastore, clock);
        Map<String, ActionType> types = new HashMap<>();
        ServiceLoader.load(ActionType.class, Ladle.class.getClassLoader())
                .forEach(type -> types.put(type.name(), type));
        moreTypes.forEach(type -> types.put(type.name(), type));
        installation = new Installation(
                home,
                MetastoreFactory.withoutSecrets(environment),
                settings,
                clock,
                metastore,
                jobs,
                new RehearsalStores(jobs, environment, clock),
                new HadoopSiteSettings(environment, settings),
                types);
        runs = new RunStore(metastore, clock, ProcessId.current());
        supervisor = new RunSupervisor(
                new RunChangeNotices(metastore), runs, kind -> Objects.requireNonNull(drivers.get(kind)));
        WorkflowDriver workflows = new WorkflowDriver(installation, runs, supervisor, schemas);
        coordinators = new CoordinatorDriver(installation, runs, supervisor, schemas, workflows);
        drivers.put(RunKind.WORKFLOW, workflows);
        drivers.put(RunKind.COORDINATOR, coordinators);
        drivers.put(RunKind.BUNDLE, new BundleDriver(installation, runs, supervisor, schemas, coordinators));
    }

    /** Opens the engine on a home directory, which is made on first use. */
    public static Ladle open(Path home) {
        return open(home, System.getenv(), Clock.systemUTC(), List.of());
    }

    /** As {@link #open(Path)}, with action types besides those on the class path. */
    public static Ladle open(Path home, Map<String, String> environment, Clock clock, List<ActionType> moreTypes) {
        return new Ladle(home.toAbsolutePath().normalize(), environment, clock, moreTypes);
    }

    /** Runs a workflow, coordinator or bundle to its end. */
    public RunReport run(Path application, Map<String, String> properties) {
        return run(Request.of(application, properties), RunListener.SILENT);
    }

    /** As {@link #run(Path, Map)}, with a properties file or a rehearsal, and with news on the way. */
    public RunReport run(Request request, RunListener listener) {
        Submission submission = locate(request);
        Run run = supervisor
                .driver(submission.kind())
                .prepare(submission, Optional.empty())
                .get();
        return reportAfter(() -> supervisor.drive(run, new GuardedListener(listener)));
    }

    /** Stores an application for a server to run, be it one that is up or the next to start. */
    public Run submit(Request request) {
        Submission submission = locate(request);
        Supplier<Run> create = supervisor.driver(submission.kind()).prepare(submission, Optional.empty());
        return audit("run", "").with(() -> {
            String id = create.get().id();
            runs.release(id);
            return runs.serve(id);
        });
    }

    /**
     * Runs a coordinator's instances for a range in the past, as a run of their own.
     *
     * @param start a time as definitions write it, or a date
     * @param end the first time after the range
     */
    public RunReport backfill(Request request, String start, String end, RunListener listener) {
        Run run = coordinators.prepareBackfill(locate(request), start, end).get();
        return reportAfter(() -> supervisor.drive(run, new GuardedListener(listener)));
    }

    /** Says what {@link #backfill} would do, and does nothing. */
    public List<String> planBackfill(Request request, String start, String end) {
        return coordinators.planBackfill(locate(request), start, end);
    }

    /** Runs parts of a run again, under the same id. Only a coordinator need not have ended. */
    public RunReport rerun(String id, Rerun rerun, RunListener listener) {
        if (GuardedListener.isCalling() && !runs.get(id).status().ended()) {
            throw new LadleException(
                    "a listener cannot wait for the rerun of a run that has not ended. Call rerun on another thread");
        }
        return reportAfter(
                () -> supervisor.rerun(id, rerun, audit("rerun", rerun.toString()), new GuardedListener(listener)));
    }

    /** Returns once the run has ended, whichever process drives it. Called from a listener, it does not wait for that. */
    public RunReport kill(String id) {
        return reportAfter(() -> {
            Run run = supervisor.requestKill(id, audit("kill", ""));
            return GuardedListener.isCalling() && !run.abandoned()
                    ? run
                    : supervisor.follow(run.id(), RunListener.SILENT);
        });
    }

    /** Lets running actions finish, and starts no others. */
    public RunReport suspend(String id) {
        return report(supervisor.setSuspended(id, true, audit("suspend", "")));
    }

    /** Lets a suspended run go on. A run whose process has died is taken over, and driven to its end. */
    public RunReport resume(String id, RunListener listener) {
        return reportAfter(() -> supervisor.resume(id, audit("resume", ""), new GuardedListener(listener)));
    }

    /** Newest first. */
    public List<Run> runs(RunFilter filter) {
        return runs.list(filter);
    }

    /** A run as it stands now, whichever process drives it. */
    public RunReport show(String id) {
        return report(runs.get(id));
    }

    /** The log of an attempt at a workflow's action, if it wrote one. */
    public Optional<Path> log(RunReport report, Step step) {
        return Optional.of(new RunFiles(installation.home()).log(report.id(), step.name(), step.attempt()))
                .filter(Files::exists);
    }

    /** Deletes the runs that ended before a time, with their logs, and returns their number. Cursors stay. */
    public int purge(Instant before) {
        return new RunPurger(installation, runs).runs(before);
    }

    /** Deletes only the logs of the runs that ended before a time, and returns the number of those runs. */
    public int purgeLogs(Instant before) {
        return new RunPurger(installation, runs).logs(before);
    }

    /** Says what {@link #run} would do, and does nothing. */
    public List<String> plan(Request request) {
        Submission submission = locate(request);
        return supervisor.driver(submission.kind()).plan(submission);
    }

    /** Checks a definition, or all below a directory, without touching a database or cluster. */
    public List<Verdict> validate(Path path, Map<String, String> properties) {
        return new DefinitionValidator(
                        schemas,
                        supervisor::driver,
                        scope,
                        new ApplicationLocator(installation, scope).supplied(),
                        properties)
                .validate(path);
    }

    /** Does work outside any workflow, in the current directory. Messages and failures come back masked. */
    public <T> T command(Monitor monitor, Function<Workplace, T> work) {
        StandaloneCommand command = new StandaloneCommand(installation, scope);
        commands.add(command);
        try {
            return command.run(monitor, work);
        } finally {
            commands.remove(command);
        }
    }

    /** Drives runs without making the caller wait, as a server does. It can be started once, and stops with the engine. */
    public synchronized BackgroundRunner background(RunListener listener) {
        if (background != null) {
            throw new IllegalStateException("the engine already drives runs in the background");
        }
        metastore.expectLongUse();
        BackgroundRunner started =
                new BackgroundRunner(installation.metastore(), runs, supervisor, new GuardedListener(listener));
        background = started;
        return started;
    }

    public DefinitionService definitions() {
        return new DefinitionService(installation, scope, supervisor, schemas);
    }

    public ScheduleChanges scheduleChanges() {
        return new ScheduleChanges(metastore, runs, supervisor, coordinators);
    }

    public InstanceChanges instanceChanges() {
        return new InstanceChanges(installation, runs, supervisor);
    }

    /** For reading runs without their steps. */
    public RunStore runStore() {
        return runs;
    }

    /** Searches runs, and reads the parts of one. */
    public RunInspector inspector() {
        return new RunInspector(installation, runs);
    }

    /** The home directory, settings, clock and stores. */
    public Installation installation() {
        return installation;
    }

    /** For backups and key rotation. */
    public SerialMetastore metastore() {
        return metastore;
    }

    /**
     * Kills the workflows and commands that this instance is running, and waits for them to clear up. Runs that were
     * handed to a server are only interrupted. Called from a listener, it returns at once and another thread waits.
     */
    public void stop() {
        if (GuardedListener.isCalling()) {
            finishElsewhere(this::stop);
            return;
        }
        Optional.ofNullable(background).ifPresent(BackgroundRunner::close);
        supervisor.close();
        commands.forEach(command -> command.stop(COMMAND_PATIENCE));
    }

    /** Calls {@link #stop()}, then lets go of the metastore. */
    @Override
    public void close() {
        if (GuardedListener.isCalling()) {
            finishElsewhere(this::close);
            return;
        }
        stop();
        inUse.writeLock().lock();
        try {
            installation.rehearsals().close();
            installation.jobs().close();
            metastore.close();
        } finally {
            inUse.writeLock().unlock();
        }
    }

    /** A listener's thread is one of those that stopping waits for. */
    private void finishElsewhere(Runnable stopping) {
        supervisor.requestStop();
        new Thread(stopping, "ladle-stop").start();
    }

    private AuditedChange audit(String action, String detail) {
        return new AuditedChange(metastore, installation.clock(), AuditEntry.localCaller(), action, detail);
    }

    private Submission locate(Request request) {
        return definitions().locate(request);
    }

    /** Closing waits for this, so that a run which it stops can still be reported. */
    private RunReport reportAfter(Supplier<Run> work) {
        inUse.readLock().lock();
        try {
            return report(work.get());
        } finally {
            inUse.readLock().unlock();
        }
    }

    private RunReport report(Run run) {
        return new RunReport(run, supervisor.driver(run.kind()).steps(run), new SlaStore(metastore).of(run.id()));
    }
}
