package dev.ladle.engine.schedule;

import dev.ladle.engine.action.Finding;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.Audit;
import dev.ladle.engine.run.Description;
import dev.ladle.engine.run.Driver;
import dev.ladle.engine.run.DryRun;
import dev.ladle.engine.run.Parent;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.Step;
import dev.ladle.engine.run.StoredJson;
import dev.ladle.engine.run.Submission;
import dev.ladle.engine.run.Supervisor;
import dev.ladle.engine.run.Wakeup;
import dev.ladle.engine.secrets.DefinitionMasker;
import dev.ladle.engine.workflow.WorkflowDriver;
import dev.ladle.engine.workplace.Installation;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.metastore.runs.RunStore;
import dev.ladle.metastore.schedules.Instance;
import dev.ladle.metastore.schedules.InstanceStatus;
import dev.ladle.metastore.schedules.InstanceStore;
import dev.ladle.metastore.schedules.Overtaken;
import dev.ladle.schema.coordinator.Coordinator;
import dev.ladle.schema.coordinator.CoordinatorCheck;
import dev.ladle.schema.time.ProcessingZone;
import dev.ladle.schema.time.TimeSettings;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Place;
import dev.ladle.schema.xml.Schemas;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts, reruns and drives coordinators. */
public final class CoordinatorDriver implements Driver {
    /** Stands for a run's id where none exists yet. */
    private static final String NO_ID = "ID";

    private final Installation installation;
    private final RunStore runs;
    private final Supervisor supervisor;
    private final Schemas schemas;
    private final WorkflowDriver workflows;

    public CoordinatorDriver(
            Installation installation,
            RunStore runs,
            Supervisor supervisor,
            Schemas schemas,
            WorkflowDriver workflows) {
        this.installation = installation;
        this.runs = runs;
        this.supervisor = supervisor;
        this.schemas = schemas;
        this.workflows = workflows;
    }

    @Override
    public Supplier<Run> prepare(Submission submission, Optional<Parent> parent) {
        Function<Optional<String>, Run> create = creation(checked(read(submission)));
        return () -> create.apply(parent.map(Parent::runId));
    }

    /** As {@link #prepare}, for the nominal times from start up to end, which must all have passed. */
    public Supplier<Run> prepareBackfill(Submission submission, String start, String end) {
        Function<Optional<String>, Run> create = creation(checked(backfill(submission, start, end)));
        return () -> create.apply(Optional.empty());
    }

    public List<String> planBackfill(Submission submission, String start, String end) {
        return plan(backfill(submission, start, end)).lines();
    }

    @Override
    public Supplier<Run> prepareReopening(Run run, Rerun rerun) {
        Runnable reopening = prepareRerun(run, rerun, true).orElseThrow(() -> nothingToRerun(run, rerun));
        return () -> installation.metastore().transaction(handle -> {
            reopening.run();
            return runs.get(run.id());
        });
    }

    @Override
    public Optional<BooleanSupplier> rerunLive(Run run, Rerun rerun, Audit audit) {
        List<Instance> attempts = attempts(run, rerun, true);
        if (attempts.isEmpty()) {
            throw nothingToRerun(run, rerun);
        }
        return installation.metastore().transaction(handle -> {
            if (runs.get(run.id()).status().ended()) {
                return Optional.empty();
            }
            audit.with(() -> {
                attempts.forEach(instances(run)::add);
                supervisor.notice(run);
                return run;
            });
            return Optional.of(allEnded(run, attempts));
        });
    }

    @Override
    public void drive(String id, Wakeup wakeup, RunListener listener) {
        Children children = new Children(supervisor, wakeup, listener);
        try {
            boolean over = false;
            while (!over) {
                over = new CoordinatorRun(id, children, installation, runs, supervisor, wakeup, listener).drive();
            }
        } finally {
            children.stop();
        }
    }

    @Override
    public List<String> plan(Submission submission) {
        return plan(read(submission)).lines();
    }

    @Override
    public DryRun dryRun(Submission submission) {
        return new CoordinatorDryRun(
                        new LoadedCoordinator(NO_ID, checked(read(submission)), installation),
                        installation.clock().instant())
                .result();
    }

    @Override
    public List<Finding> check(Element root, Submission submission) {
        return KnownProperties.check(
                root,
                submission,
                properties -> CoordinatorCheck.check(
                        root,
                        properties,
                        TimeSettings.of(installation.settings().with(properties)::text)));
    }

    @Override
    public List<Step> steps(Run run) {
        return InstanceSteps.of(
                run,
                instances(run).history(),
                () -> load(run.id()),
                installation.clock().instant());
    }

    @Override
    public Description describe(Run run) {
        // Its workflow may have been edited since it was submitted, or have come to sub-workflows that only a run can
        // find.
        DefinitionMasker masker = instances(run)
                .lastWorkflow()
                .flatMap(runs::find)
                .map(workflow -> workflows.describe(workflow).masker())
                .orElseGet(DefinitionMasker::new);
        return StoredCoordinator.of(run.id(), runs).describe(masker);
    }

    StoredCoordinator read(Submission submission) {
        return StoredCoordinator.read(submission, installation, schemas);
    }

    /** What stores the run of a coordinator that was checked, given its parent's id. */
    Function<Optional<String>, Run> creation(StoredCoordinator stored) {
        LoadedCoordinator coordinator = new LoadedCoordinator(NO_ID, stored, installation);
        String name = coordinator.mask(coordinator.model().name());

        return parentId -> installation
                .metastore()
                .transaction(handle -> runs.create(
                        runs.newId(RunKind.COORDINATOR),
                        RunKind.COORDINATOR,
                        name,
                        stored.scope().user(),
                        parentId,
                        StoredJson.write(stored)));
    }

    /** Checks the first workflow, as one refusal now is kinder than a failed instance for every nominal time. */
    StoredCoordinator checked(StoredCoordinator stored) {
        Submission first = plan(stored).firstWorkflow();
        return stored.knowing(workflows.passwordsAmong(first));
    }

    CoordinatorPlan plan(StoredCoordinator stored) {
        return new CoordinatorPlan(
                new LoadedCoordinator(NO_ID, stored, installation),
                workflows,
                installation.clock().instant());
    }

    /** What reopens a coordinator that has ended, to be run in a transaction. Empty if it would have nothing to do. */
    Optional<Runnable> prepareRerun(Run run, Rerun rerun, boolean strict) {
        List<Instance> attempts = attempts(run, rerun, strict);
        LoadedCoordinator coordinator = load(run.id());
        // Whoever names some instances of a killed coordinator does not mean to set its schedule going again.
        boolean killed = run.status() == RunStatus.KILLED || run.status() == RunStatus.IGNORED;
        boolean halted = killed && InstanceChoice.namesAny(rerun.instances());
        // Only a kill leaves nominal times without an instance.
        boolean goesOn = !halted && run.status() == RunStatus.KILLED;
        if (attempts.isEmpty() && !goesOn && run.status().ended()) {
            return Optional.empty();
        }
        StoredCoordinator stored = coordinator.stored();
        return Optional.of(() -> {
            runs.reopen(run.id());
            runs.redefine(run.id(), StoredJson.write(stored.with(stored.course().withHalted(halted))));
            attempts.forEach(instances(run)::add);
        });
    }

    /** As {@link #prepareRerun}, for a bundle's coordinator, which need not have ended. It is left for the bundle to drive. */
    Optional<Runnable> prepareAnyRerun(Run run, Rerun rerun) {
        if (run.status().ended()) {
            return prepareRerun(run, rerun, false).map(reopen -> () -> {
                reopen.run();
                runs.release(run.id());
            });
        }
        List<Instance> attempts = attempts(run, rerun, false);
        return attempts.isEmpty()
                ? Optional.empty()
                : Optional.of(() -> {
                    if (runs.get(run.id()).status().ended()) {
                        throw new Overtaken("coordinator " + run.id());
                    }
                    attempts.forEach(instances(run)::add);
                });
    }

    private List<Instance> attempts(Run run, Rerun rerun, boolean strict) {
        return new InstanceRerun(load(run.id()), rerun, installation.clock().instant())
                .attempts(instances(run), strict);
    }

    /** Deletes the outputs that a rerun has marked, for a coordinator that no process drives yet. */
    void cleanUp(String id, RunListener listener) {
        if (runs.claim(id)) {
            try {
                int revision = runs.get(id).revision();
                LoadedCoordinator coordinator = load(id);
                Ledger ledger = new Ledger(coordinator, revision, installation, runs, listener);
                new OutputCleanup(coordinator, ledger)
                        .run(
                                ledger.instances().oldest(InstanceStatus.WAITING, Integer.MAX_VALUE),
                                installation.clock().instant());
            } finally {
                runs.release(id);
            }
        }
    }

    static LadleException nothingToRerun(Run run, Rerun rerun) {
        return new LadleException("no " + (InstanceChoice.namesAny(rerun.instances()) ? "chosen " : "") + "instance of "
                + run.id() + (rerun.all() ? " exists" : " has failed. To run instances again from scratch, add --all"));
    }

    private BooleanSupplier allEnded(Run run, List<Instance> attempts) {
        Set<Integer> numbers = attempts.stream().map(Instance::number).collect(Collectors.toSet());
        return () -> Stream.of(InstanceStatus.WAITING, InstanceStatus.READY, InstanceStatus.RUNNING)
                .flatMap(status -> instances(run).oldest(status, Integer.MAX_VALUE).stream())
                .noneMatch(instance -> numbers.contains(instance.number()));
    }

    private StoredCoordinator backfill(Submission submission, String start, String end) {
        if (submission.kind() != RunKind.COORDINATOR) {
            throw new LadleException("only a coordinator can be backfilled, and " + submission + " is not one");
        }
        StoredCoordinator whole = read(submission);
        ProcessingZone zone = whole.coordinator(Map.of()).processing();
        StoredCoordinator stored = whole.with(Course.backfill(time(start, "--start", zone), time(end, "--end", zone)));
        Coordinator coordinator = stored.coordinator(Map.of());
        if (coordinator.firstTime().isEmpty()) {
            throw new LadleException("the coordinator runs " + coordinator.schedule() + ", and so at no time from "
                    + start + " up to, but not including, " + end);
        }
        Instant now = installation.clock().instant();
        coordinator.timeAfter(now).ifPresent(future -> {
            throw new LadleException("a backfill is for times that have passed, and " + zone.format(future)
                    + " has not. Give an earlier --end");
        });
        return stored;
    }

    /** A date alone means its first minute. */
    private static Instant time(String text, String option, ProcessingZone zone) {
        return zone.parse(
                text.matches("\\d{4}-\\d\\d-\\d\\d")
                        ? text + "T00:00" + zone.offset().getId()
                        : text,
                Place.of(option));
    }

    private LoadedCoordinator load(String id) {
        return LoadedCoordinator.of(id, runs, installation);
    }

    private InstanceStore instances(Run run) {
        return new InstanceStore(installation.metastore(), run.id());
    }
}
