package dev.ladle.engine.schedule;

import dev.ladle.engine.action.Finding;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.AuditedChange;
import dev.ladle.engine.run.DryRun;
import dev.ladle.engine.run.ParentRun;
import dev.ladle.engine.run.Plan;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunDescription;
import dev.ladle.engine.run.RunDriver;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunSupervisor;
import dev.ladle.engine.run.Step;
import dev.ladle.engine.run.StoredJson;
import dev.ladle.engine.run.Submission;
import dev.ladle.engine.run.WakeUpSignal;
import dev.ladle.engine.secrets.DefinitionMasker;
import dev.ladle.engine.workflow.WorkflowDriver;
import dev.ladle.engine.workplace.Installation;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStore;
import dev.ladle.metastore.schedules.InstanceStore;
import dev.ladle.schema.coordinator.Coordinator;
import dev.ladle.schema.coordinator.CoordinatorValidator;
import dev.ladle.schema.properties.DeclaredParameter;
import dev.ladle.schema.time.ProcessingZone;
import dev.ladle.schema.time.TimeSettings;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Place;
import dev.ladle.schema.xml.Problem;
import dev.ladle.schema.xml.SchemaValidator;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/** Starts, reruns and drives coordinators. */
public record CoordinatorDriver(
        Installation installation,
        RunStore runs,
        RunSupervisor supervisor,
        SchemaValidator schemas,
        WorkflowDriver workflows)
        implements RunDriver {
    /** Stands for a run's id where none exists yet. */
    private static final String NO_ID = "ID";

    @Override
    public Supplier<Run> prepare(Submission submission, Optional<ParentRun> parent) {
        Function<Optional<String>, Run> create = creation(checked(read(submission)));
        return () -> create.apply(parent.map(ParentRun::runId));
    }

    /** As {@link #prepare}, for the nominal times from start up to end, which must all have passed. */
    public Supplier<Run> prepareBackfill(Submission submission, String start, String end) {
        Function<Optional<String>, Run> create = creation(checked(backfill(submission, start, end)));
        return () -> create.apply(Optional.empty());
    }

    public Plan planBackfill(Submission submission, String start, String end) {
        return planner(backfill(submission, start, end)).plan();
    }

    @Override
    public Supplier<Run> prepareReopening(Run run, Rerun rerun) {
        return reruns().prepareReopening(run, rerun);
    }

    @Override
    public Optional<BooleanSupplier> rerunLive(Run run, Rerun rerun, AuditedChange audit) {
        return reruns().rerunLive(run, rerun, audit);
    }

    @Override
    public void drive(String id, WakeUpSignal wakeup, RunListener listener) {
        ChildRuns children = new ChildRuns(supervisor, wakeup, listener);
        try {
            boolean over = false;
            while (!over) {
                over = new CoordinatorRun(this, id, children, wakeup, listener).drive();
            }
        } finally {
            children.stop();
        }
    }

    @Override
    public Plan plan(Submission submission) {
        return planner(read(submission)).plan();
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
        return checkWithKnownProperties(
                root,
                submission,
                properties -> CoordinatorValidator.check(
                        root,
                        properties,
                        TimeSettings.of(installation.settings().with(properties)::text)));
    }

    @Override
    public List<Step> steps(Run run) {
        return InstanceSteps.of(
                run,
                instances(run).history(),
                () -> LoadedCoordinator.of(run.id(), runs, installation),
                installation.clock().instant());
    }

    @Override
    public RunDescription describe(Run run) {
        // Its workflow may have been edited since it was submitted, or have come to sub-workflows that only a run can
        // find.
        DefinitionMasker masker = instances(run)
                .lastWorkflow()
                .flatMap(runs::find)
                .map(workflow -> workflows.describe(workflow).masker())
                .orElseGet(DefinitionMasker::new);
        return StoredCoordinator.of(run.id(), runs).describe(masker);
    }

    CoordinatorReruns reruns() {
        return new CoordinatorReruns(installation, runs, supervisor);
    }

    StoredCoordinator read(Submission submission) {
        return StoredCoordinator.read(submission, installation, schemas);
    }

    /** Returns a function that stores a checked coordinator as a run, given its parent's id. */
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

    /** Checks the first workflow, since one error now is better than a failed instance for every nominal time. */
    StoredCoordinator checked(StoredCoordinator stored) {
        Submission first = planner(stored).firstWorkflow();
        return stored.knowing(workflows.passwordsAmong(first));
    }

    CoordinatorPlanner planner(StoredCoordinator stored) {
        return new CoordinatorPlanner(
                new LoadedCoordinator(NO_ID, stored, installation),
                workflows,
                installation.clock().instant());
    }

    private StoredCoordinator backfill(Submission submission, String start, String end) {
        if (submission.kind() != RunKind.COORDINATOR) {
            throw new LadleException("only a coordinator can be backfilled, and " + submission + " is not one");
        }
        return narrow(read(submission), start, end, installation.clock().instant());
    }

    private InstanceStore instances(Run run) {
        return new InstanceStore(installation.metastore(), run.id());
    }

    /** Narrows a coordinator to the past times from start up to end. Each is a time as in definitions, or a date. */
    private static StoredCoordinator narrow(StoredCoordinator whole, String start, String end, Instant now) {
        ProcessingZone zone = whole.coordinator(Map.of()).processing();
        StoredCoordinator stored =
                whole.with(MaterializationRange.backfill(time(start, "--start", zone), time(end, "--end", zone)));
        Coordinator coordinator = stored.coordinator(Map.of());
        if (coordinator.firstTime().isEmpty()) {
            throw new LadleException("the coordinator runs " + coordinator.schedule() + ", and so at no time from "
                    + start + " up to, but not including, " + end);
        }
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

    /** Runs a check with the properties that are known before a run. */
    static List<Finding> checkWithKnownProperties(
            Element root, Submission submission, Function<Map<String, String>, List<Problem>> check) {
        try {
            Map<String, String> properties = submission.knownProperties(
                    DeclaredParameter.allIn(root), Map.of(), root.place().file());
            return check.apply(properties).stream().map(Finding::of).toList();
        } catch (DefinitionException e) {
            return List.of(Finding.of(Problem.of(e)));
        }
    }
}
