package dev.ladle.engine.schedule;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.RunScopedFileSystems;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunSupervisor;
import dev.ladle.engine.schedule.CoordinatorInstanceUpdater.Change;
import dev.ladle.engine.workflow.WorkflowDriver;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.metastore.runs.RunStore;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.metastore.schedules.CoordinatorInstanceStatus;
import dev.ladle.schema.coordinator.MaterializedCoordAction;
import dev.ladle.schema.xml.DefinitionException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Starts the workflows of ready instances, and ends instances as their workflows end. */
record CoordinatorWorkflowLauncher(
        LoadedCoordinator coordinator,
        CoordinatorInstanceUpdater writer,
        WorkflowDriver workflows,
        RunStore runs,
        ChildRuns children) {

    private static final Semaphore PREPARING =
            new Semaphore(Math.max(1, Runtime.getRuntime().availableProcessors() - 1), true);

    /** After this long a coordinator goes ahead without a permit, so that one that is stuck holds up nobody. */
    private static final Duration LONGEST_WAIT = Duration.ofMillis(500);

    /** Starts the instance whose turn it is, if there is room. Returns whether it tried. */
    boolean launchNext(ActiveCoordinatorInstances open, Instant now) {
        if (open.ready().isEmpty() || !hasRoom(open)) {
            return false;
        }

        CoordinatorInstance instance = open.ready().get(0);
        try {
            if (instance.workflowId().isPresent()) {
                continueWorkflow(instance, launchOf(instance), now);
            } else {
                startWorkflow(instance, running -> writer.instances().change(instance, running));
            }
        } catch (DefinitionException | LadleException e) {
            writer.store(List.of(new Change(instance, writer.failed(instance, e, now))), List.of());
        }
        return true;
    }

    /**
     * Stores a new instance that is ready together with its workflow. If that cannot start, it stores nothing and
     * returns false.
     */
    boolean launchNew(CoordinatorInstance instance) {
        try {
            return startWorkflow(instance, writer.instances()::add);
        } catch (DefinitionException | LadleException e) {
            // The caller stores the instance, whose next launch then fails it with the same error.
            return false;
        }
    }

    boolean hasRoom(ActiveCoordinatorInstances open) {
        return open.running().size() < coordinator.model().controls().mostAtOnce();
    }

    /**
     * Ends the instances whose workflows have ended, and returns whether any has. The ids of live workflows that no
     * thread here follows go to {@code unended}.
     */
    boolean settle(List<CoordinatorInstance> running, Instant now, Consumer<String> unended) {
        List<Change> changes = new ArrayList<>();
        List<CoordinatorInstance> continued = new ArrayList<>();
        for (CoordinatorInstance instance : running) {
            String id = instance.workflowId().orElseThrow();
            if (children.has(id)) {
                continue;
            }
            Run workflow = runs.get(id);
            if (!workflow.status().ended()) {
                unended.accept(id);
                continue;
            }
            CoordinatorInstanceStatus end =
                    CoordinatorInstanceStatus.valueOf(workflow.status().name());
            changes.add(
                    new Change(instance, instance.endedAs(end, workflow.ended().orElse(now), workflow.error())));
            // The workflow was only stopped with the engine, so it continues when the coordinator does.
            if (workflow.error().equals(Optional.of(RunSupervisor.STOPPED))) {
                continued.add(instance.next(instance.actualTime(), now, instance.workflowId(), instance.details())
                        .ready());
            }
        }
        return writer.store(changes, continued);
    }

    private MaterializedCoordAction.Launch launchOf(CoordinatorInstance instance) {
        return coordinator
                .occurrence(instance)
                .launch(CoordinatorInstanceDetails.of(instance).inputs());
    }

    /** One transaction makes the workflow and links it, so a crash leaves both or neither. Returns whether it did. */
    private boolean startWorkflow(CoordinatorInstance instance, Consumer<CoordinatorInstance> link) {
        Supplier<Supplier<Run>> preparation =
                () -> coordinator.prepare(instance, coordinator.workflow(instance, launchOf(instance)), workflows);
        // Reading files from a cluster mostly waits, so it needs no limit on processor use.
        Supplier<Run> create =
                RunScopedFileSystems.isLocal(coordinator.stored().submission().file())
                        ? limited(preparation)
                        : preparation.get();

        Optional<Run> created = writer.owned(state -> {
            if (!RunSupervisor.proceeds(state)) {
                return Optional.empty();
            }
            Run workflow = create.get();
            link.accept(instance.running(workflow.id(), workflow.started()));
            return Optional.of(workflow);
        });
        created.ifPresent(workflow -> {
            writer.tell(instance.running(workflow.id(), workflow.started()));
            children.drive(workflow);
        });
        return created.isPresent();
    }

    /**
     * One transaction reopens the workflow and links it, or a fault in between would leave it with nothing to drive it.
     * One that has succeeded or runs by now was rerun by itself, and is only linked.
     */
    private void continueWorkflow(CoordinatorInstance instance, MaterializedCoordAction.Launch launch, Instant now) {
        Run workflow = runs.get(instance.workflowId().orElseThrow());
        Optional<Supplier<Run>> reopening = workflow.status().ended() && workflow.status() != RunStatus.SUCCEEDED
                ? Optional.of(workflows.prepareContinuation(workflow, propertiesForRerun(instance, launch)))
                : Optional.empty();
        CoordinatorInstance running = instance.running(workflow.id(), now);
        Optional<Run> linked = writer.owned(state -> {
            if (!RunSupervisor.proceeds(state) || runs.get(workflow.id()).status() != workflow.status()) {
                return Optional.empty();
            }
            writer.instances().change(instance, running);
            return Optional.of(reopening.map(Supplier::get).orElse(workflow));
        });
        linked.ifPresent(run -> {
            writer.tell(running);
            if (reopening.isPresent()) {
                children.drive(run);
            }
        });
    }

    private Map<String, String> propertiesForRerun(
            CoordinatorInstance instance, MaterializedCoordAction.Launch launch) {
        Map<String, String> properties =
                new HashMap<>(coordinator.workflow(instance, launch).properties());
        // Node choices among the job's own properties were not meant for this rerun.
        properties.keySet().removeIf(name -> name.startsWith(Rerun.CHOICE_PREFIX));
        return properties;
    }

    /**
     * Lets only a few coordinators at a time prepare a workflow. Hundreds that wake together would take the processors
     * from the console, and from the metastore's thread, which they all need next.
     */
    private static <T> T limited(Supplier<T> work) {
        boolean acquired = false;
        try {
            acquired = PREPARING.tryAcquire(LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        try {
            return work.get();
        } finally {
            if (acquired) {
                PREPARING.release();
            }
        }
    }
}
