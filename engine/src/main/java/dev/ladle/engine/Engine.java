package dev.ladle.engine;

import static dev.ladle.engine.run.UniformRunListener.guarded;

import dev.ladle.engine.action.ActionType;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.alerts.Alerts;
import dev.ladle.engine.alerts.MailSender;
import dev.ladle.engine.application.AppDefinitionService;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.HadoopSiteSettings;
import dev.ladle.engine.files.PathResolutionContext;
import dev.ladle.engine.run.AsyncRunController;
import dev.ladle.engine.run.RunChangeAuditEntry;
import dev.ladle.engine.run.RunDriver;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunSupervisor;
import dev.ladle.engine.schedule.BundleDriver;
import dev.ladle.engine.schedule.CoordinatorBackfills;
import dev.ladle.engine.schedule.CoordinatorChangeService;
import dev.ladle.engine.schedule.CoordinatorDriver;
import dev.ladle.engine.schedule.ScheduleDeployer;
import dev.ladle.engine.schedule.SlaChangeService;
import dev.ladle.engine.secrets.PostgresUrlLogFilter;
import dev.ladle.engine.settings.MetastoreFactory;
import dev.ladle.engine.settings.SavedJobStoreFactory;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.settings.SettingsLoader;
import dev.ladle.engine.task.Monitor;
import dev.ladle.engine.workflow.WorkflowDriver;
import dev.ladle.engine.workplace.SandboxJobStoreCopies;
import dev.ladle.engine.workplace.SharedInstallationServices;
import dev.ladle.engine.workplace.StandaloneCommandRun;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.SingleThreadMetastore;
import dev.ladle.metastore.access.AuditEntry;
import dev.ladle.metastore.access.AuditStore;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitStore;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.runs.OpenFailure;
import dev.ladle.metastore.runs.OpenFailureStore;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunChangeNotifier;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStore;
import dev.ladle.schema.xml.OozieXsdValidator;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The wiring behind {@link Ladle}, for Ladle's own modules. It is not part of the API, and may change in any version.
 */
public final class Engine implements AutoCloseable {
    private static final Duration COMMAND_STOP_TIMEOUT = Duration.ofSeconds(30);

    private final SingleThreadMetastore metastore;
    private final SharedInstallationServices installation;
    private final PathResolutionContext scope = new PathResolutionContext(
            System.getProperty("user.name"), Path.of("").toAbsolutePath().toString(), Optional.empty());
    private final OozieXsdValidator schemas = new OozieXsdValidator();
    private final RunStore runs;
    final RunSupervisor supervisor;
    private final CoordinatorDriver coordinators;
    private final WorkflowDriver workflows;
    private final Duration listenerTimeout;
    private final Set<StandaloneCommandRun> commands = ConcurrentHashMap.newKeySet();

    /** Each run holds a permit until it has been reported. Closing takes them all. */
    final Semaphore inUse = new Semaphore(Integer.MAX_VALUE);

    private volatile boolean stopped;
    private volatile @Nullable AsyncRunController background;

    Engine(Ladle.Builder options) {
        PostgresUrlLogFilter.maskUrls();
        Path home = options.home;
        Clock clock = options.clock;
        Map<String, String> environment = new HashMap<>(options.environment);
        environment.putAll(options.keys);
        Settings settings = SettingsLoader.load(home, environment, options.settings);
        metastore = MetastoreFactory.open(home, settings, environment);
        JobStore jobs = SavedJobStoreFactory.open(home, settings, environment, metastore, clock);
        Map<String, ActionType> types = new HashMap<>();
        ServiceLoader.load(ActionType.class, Engine.class.getClassLoader())
                .forEach(type -> types.put(type.name(), type));
        Optional<MailSender> mail = Stream.concat(options.actionTypes.stream(), types.values().stream())
                .filter(MailSender.class::isInstance)
                .map(MailSender.class::cast)
                .findFirst();
        options.actionTypes.forEach(type -> types.put(type.name(), type));
        installation = new SharedInstallationServices(
                home,
                MetastoreFactory.withoutSecrets(environment),
                settings,
                clock,
                metastore,
                jobs,
                new SandboxJobStoreCopies(jobs, environment, clock),
                new HadoopSiteSettings(environment, settings),
                types,
                options.secrets,
                new Alerts(metastore, jobs, settings, mail, clock));
        listenerTimeout = options.listenerTimeout;
        runs = new RunStore(metastore, clock, ProcessId.current());
        Map<RunKind, RunDriver> drivers = new EnumMap<>(RunKind.class);
        supervisor = new RunSupervisor(
                new RunChangeNotifier(metastore), runs, kind -> Objects.requireNonNull(drivers.get(kind)));
        workflows = new WorkflowDriver(installation, runs, supervisor, schemas);
        installation.alerts().findRunSettingsWith(workflows::settingsOf);
        coordinators = new CoordinatorDriver(installation, runs, supervisor, schemas, workflows);
        drivers.put(RunKind.WORKFLOW, workflows);
        drivers.put(RunKind.COORDINATOR, coordinators);
        drivers.put(RunKind.BUNDLE, new BundleDriver(installation, runs, supervisor, coordinators));
    }

    public static Engine of(Ladle ladle) {
        return ladle.engine;
    }

    /** The API, with listeners that are called on the run's own threads, so that the command line loses no line. */
    public Ladle api() {
        return new Ladle(this, false);
    }

    /** Does work outside any workflow, in the current directory. Messages and failures come back masked. */
    public <T> T command(Monitor monitor, Function<Workplace, T> work) {
        return run(newCommand(), monitor, work);
    }

    /** As {@link #command}, on a new thread. The listener hears its messages and rows as those of a step. */
    public <T> Handle<T> startCommand(String step, RunListener listener, Function<Workplace, T> work) {
        StandaloneCommandRun command = newCommand();
        AtomicLong rows = new AtomicLong();
        return new Handle<>(command::cancel, onNewThread(step, listener, queue -> {
            Monitor monitor = Monitor.of(
                    line -> queue.logged("", step, line), added -> queue.moved("", step, rows.addAndGet(added)));
            return run(command, monitor, work);
        }));
    }

    /**
     * Drives runs without making the caller wait, as a server does. It can be started once, and stops with the engine.
     */
    public synchronized AsyncRunController background(RunListener listener) {
        if (background != null) {
            throw new IllegalStateException("the engine already drives runs in the background");
        }
        metastore.expectLongUse();
        AsyncRunController started =
                new AsyncRunController(installation.metastore(), runs, supervisor, guarded(listener));
        background = started;
        return started;
    }

    public AppDefinitionService definitions() {
        return new AppDefinitionService(installation, scope, supervisor, schemas);
    }

    public CoordinatorChangeService scheduleChanges() {
        return new CoordinatorChangeService(installation, runs, supervisor, coordinators);
    }

    ScheduleDeployer deployer() {
        return new ScheduleDeployer(coordinators, scope.user());
    }

    public CoordinatorBackfills backfills() {
        return new CoordinatorBackfills(coordinators);
    }

    public WorkflowDriver workflows() {
        return workflows;
    }

    public SlaChangeService slaChanges() {
        return new SlaChangeService(installation, runs, supervisor);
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
    public SharedInstallationServices installation() {
        return installation;
    }

    /** For backups and key rotation. */
    public SingleThreadMetastore metastore() {
        return metastore;
    }

    public void stop() {
        stopped = true;
        Optional.ofNullable(background).ifPresent(AsyncRunController::close);
        commands.forEach(StandaloneCommandRun::cancel);
        supervisor.close();
        commands.forEach(command -> command.awaitEnd(COMMAND_STOP_TIMEOUT));
    }

    @Override
    public void close() {
        stop();
        inUse.acquireUninterruptibly(Integer.MAX_VALUE);
        try {
            installation.alerts().close();
            installation.sandboxes().close();
            installation.jobs().close();
            metastore.close();
        } finally {
            inUse.release(Integer.MAX_VALUE);
        }
    }

    /** Keeps the stores from being closed while the work runs. */
    <T> T whileOpen(Supplier<T> work) {
        inUse.acquireUninterruptibly();
        try {
            return work.get();
        } finally {
            inUse.release();
        }
    }

    /** Runs work whose events reach the listener through a queue, and then lets the listener catch up. */
    <T> T queued(RunListener listener, Function<RunListener, T> work) {
        try (ListenerEventQueue queue = new ListenerEventQueue(guarded(listener), listenerTimeout)) {
            return work.apply(RunListener.SILENT.equals(listener) ? listener : guarded(queue));
        }
    }

    <T> CompletableFuture<T> onNewThread(String name, RunListener listener, Function<RunListener, T> work) {
        return CompletableFuture.supplyAsync(() -> queued(listener, work), task -> {
            Thread thread = new Thread(task, "ladle-" + name);
            thread.setDaemon(false);
            thread.start();
        });
    }

    private StandaloneCommandRun newCommand() {
        StandaloneCommandRun command = new StandaloneCommandRun(installation, scope);
        commands.add(command);
        if (stopped) {
            command.cancel();
        }
        return command;
    }

    private <T> T run(StandaloneCommandRun command, Monitor monitor, Function<Workplace, T> work) {
        try {
            return command.run(monitor, work);
        } finally {
            commands.remove(command);
        }
    }

    /** Takes failures off the console's overview, and records who did. Returns how many workflows and instances it marked. */
    public int acknowledge(String caller, List<OpenFailure> failures) {
        return metastore.transaction(handle -> {
            int total = 0;
            for (OpenFailure failure : failures) {
                int count = new OpenFailureStore(metastore).acknowledge(failure);
                if (count > 0) {
                    Run run = runs.get(failure.runId());
                    String detail = (failure.killedOnRequest() ? "the kill" : "the failure")
                            + (run.kind() == RunKind.WORKFLOW
                                    ? ""
                                    : " of " + count + (count == 1 ? " instance" : " instances"));
                    new RunChangeAuditEntry(metastore, installation.clock(), caller, "acknowledge", detail)
                            .with(() -> run);
                }
                total += count;
            }
            return total;
        });
    }

    /** Gives a commit of unknown outcome the one that a caller has found, and records who did. */
    public CommitRecord resolveCommit(String caller, String id, boolean committed) {
        CommitStore commits = installation.jobs().commits();
        CommitRecord commit = commits.find(id)
                .filter(found -> commits.resolve(id, committed))
                .orElseThrow(() -> new LadleException("there is no commit " + id + " whose outcome is unknown"));
        String detail = "as " + (committed ? "committed" : "discarded") + ": " + commit.rows() + " rows for "
                + commit.destination();
        new AuditStore(metastore)
                .add(new AuditEntry(installation.clock().instant(), caller, "resolve", "commit " + id, detail));
        return commit;
    }

    /** Records a change that this process's user has made to something other than a run. */
    public void audit(String action, String subject, String detail) {
        new AuditStore(metastore)
                .add(new AuditEntry(installation.clock().instant(), AuditEntry.localCaller(), action, subject, detail));
    }
}
