package dev.ladle.engine.schedule;

import dev.ladle.engine.action.Finding;
import dev.ladle.engine.hcatalog.HCatalogClient;
import dev.ladle.engine.run.ApplicationSubmission;
import dev.ladle.engine.run.DryRunOutput;
import dev.ladle.engine.run.MaskedRunInputs;
import dev.ladle.engine.run.Plan;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunChangeAuditEntry;
import dev.ladle.engine.run.RunDriver;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunStateJsonCodec;
import dev.ladle.engine.run.RunSupervisor;
import dev.ladle.engine.run.Step;
import dev.ladle.engine.run.WakeUpSignal;
import dev.ladle.engine.secrets.DefinitionMasker;
import dev.ladle.engine.workflow.WorkflowDriver;
import dev.ladle.engine.workplace.SharedInstallationServices;
import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.RunStore;
import dev.ladle.schema.coordinator.CoordinatorValidator;
import dev.ladle.schema.properties.DeclaredParameter;
import dev.ladle.schema.time.CoordinatorTimeSettings;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.OozieXsdValidator;
import dev.ladle.schema.xml.Problem;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/** Starts, reruns and drives coordinators. */
public record CoordinatorDriver(
        SharedInstallationServices installation,
        RunStore runs,
        RunSupervisor supervisor,
        OozieXsdValidator schemas,
        WorkflowDriver workflows)
        implements RunDriver {
    /** Stands for a run's id where none exists yet. */
    private static final String NO_ID = "ID";

    @Override
    public Supplier<Run> prepare(ApplicationSubmission submission) {
        return withoutParent(read(submission));
    }

    @Override
    public Supplier<Run> prepareReopening(Run run, Rerun rerun) {
        return reruns().prepareReopening(run, rerun);
    }

    @Override
    public Optional<BooleanSupplier> rerunLive(Run run, Rerun rerun, RunChangeAuditEntry audit) {
        return reruns().rerunLive(run, rerun, audit);
    }

    @Override
    public void drive(String id, WakeUpSignal wakeup, RunListener listener) {
        namesakes().warnOfDuplicates(id, listener);
        ChildRuns children = new ChildRuns(supervisor, wakeup, listener);
        try {
            boolean over = false;
            while (!over) {
                over = new CoordinatorRunLoop(this, id, children, wakeup, listener).drive();
            }
        } finally {
            children.stop();
        }
    }

    @Override
    public Plan plan(ApplicationSubmission submission) {
        return plan(read(submission));
    }

    @Override
    public Set<String> actionNames(ApplicationSubmission submission) {
        return workflows.actionNames(planner(read(submission)).firstWorkflow());
    }

    @Override
    public DryRunOutput dryRun(ApplicationSubmission submission) {
        return new CoordinatorDryRun(
                        unstored(checked(read(submission))),
                        installation.clock().instant())
                .result();
    }

    @Override
    public List<Finding> check(Element root, ApplicationSubmission submission) {
        return check(root, submission, (properties, times) -> CoordinatorValidator.check(root, properties, times));
    }

    @Override
    public List<Step> steps(Run run) {
        return CoordinatorReportSteps.of(run, installation.instancesOf(run.id()).history(), runs, installation);
    }

    @Override
    public MaskedRunInputs describe(Run run) {
        // Its workflow may have been edited since, or have come to sub-workflows that only a run can find.
        DefinitionMasker masker = installation
                .instancesOf(run.id())
                .lastWorkflow()
                .flatMap(runs::find)
                .map(workflow -> workflows.describe(workflow).masker())
                .orElseGet(DefinitionMasker::new);
        return StoredCoordinator.of(run.id(), runs).describe(masker);
    }

    BundleStatus bundleStatus() {
        return new BundleStatus(runs, supervisor);
    }

    Namesakes namesakes() {
        return new Namesakes(installation, runs);
    }

    CoordinatorReruns reruns() {
        return new CoordinatorReruns(installation, runs, supervisor);
    }

    StoredCoordinator read(ApplicationSubmission submission) {
        return StoredCoordinator.read(submission, installation, schemas);
    }

    /** Returns a function that stores a checked coordinator as a run, given its parent's id. */
    Function<Optional<String>, Run> creation(StoredCoordinator stored) {
        String name = shownName(stored);
        String user = stored.submission().scope().user();
        Metastore metastore = installation.metastore();
        return parentId -> metastore.transaction(handle -> runs.create(
                runs.newId(RunKind.COORDINATOR),
                RunKind.COORDINATOR,
                name,
                user,
                parentId,
                RunStateJsonCodec.write(stored)));
    }

    String shownName(StoredCoordinator stored) {
        LoadedCoordinator coordinator = unstored(stored);
        return coordinator.mask(coordinator.model().name());
    }

    /** Checks the first workflow, since one error now is better than a failed instance for every nominal time. */
    StoredCoordinator checked(StoredCoordinator stored) {
        LoadedCoordinator loaded = unstored(stored);
        installation.alerts().check(loaded.settings(), loaded.model().properties());
        if (loaded.model().waitsForHCatalog()) {
            try (HCatalogClient hive = loaded.hCatalog()) {
                hive.requireConfigured();
            }
        }
        new InstanceSlaRules(loaded, installation).check();
        return stored.knowing(workflows.passwordsAmong(planner(stored).firstWorkflow(), true));
    }

    /** The plan also hides the values that only the workflow marks as passwords. */
    Plan plan(StoredCoordinator stored) {
        return planner(stored.knowing(workflows.passwordsAmong(planner(stored).firstWorkflow(), false)))
                .plan();
    }

    private CoordinatorPlanner planner(StoredCoordinator stored) {
        return new CoordinatorPlanner(
                unstored(stored), workflows, installation.clock().instant());
    }

    private LoadedCoordinator unstored(StoredCoordinator stored) {
        return new LoadedCoordinator(NO_ID, stored, installation);
    }

    Supplier<Run> withoutParent(StoredCoordinator stored) {
        Function<Optional<String>, Run> create = creation(checked(stored));
        return () -> create.apply(Optional.empty());
    }

    /** Runs a check with the properties and time settings that are known before a run. */
    List<Finding> check(
            Element root,
            ApplicationSubmission submission,
            BiFunction<Map<String, String>, CoordinatorTimeSettings, List<Problem>> check) {
        try {
            Map<String, String> properties = submission.knownProperties(
                    DeclaredParameter.allIn(root), Map.of(), root.place().file());
            CoordinatorTimeSettings times =
                    CoordinatorTimeSettings.of(installation.settings().with(properties)::text);
            return check.apply(properties, times).stream().map(Finding::of).toList();
        } catch (DefinitionException e) {
            return List.of(Finding.of(Problem.of(e)));
        }
    }
}
