package dev.ladle.engine.schedule;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.AuditedChange;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunSupervisor;
import dev.ladle.engine.workplace.Installation;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStore;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.metastore.schedules.InstanceStatus;
import dev.ladle.metastore.schedules.InstanceStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Acts on single instances of a coordinator, whichever process drives it. Each change takes all that are chosen, or none. */
public final class InstanceChanges {
    private final Installation installation;
    private final RunStore runs;
    private final RunSupervisor supervisor;

    public InstanceChanges(Installation installation, RunStore runs, RunSupervisor supervisor) {
        this.installation = installation;
        this.runs = runs;
        this.supervisor = supervisor;
    }

    /** The latest attempts at the chosen instances. A part of the choice that matches none is an error. */
    public List<CoordinatorInstance> chosen(Run coordinator, Rerun.Instances choice) {
        StoredCoordinator stored = StoredCoordinator.of(
                ScheduleChanges.requireCoordinator(coordinator).id(), runs);
        return InstanceSelector.among(
                store(coordinator), choice, stored.coordinator(Map.of()).processing(), true);
    }

    /** Those that have ended stay as they are. One that runs ends with its workflow. */
    public Run kill(Run coordinator, Rerun.Instances choice, AuditedChange audit) {
        return audit.with(() -> {
            for (CoordinatorInstance instance : chosen(coordinator, choice)) {
                if (instance.status() == InstanceStatus.RUNNING) {
                    runs.requestKill(instance.workflowId().orElseThrow());
                } else if (instance.status().unstarted()) {
                    store(coordinator)
                            .change(
                                    instance,
                                    instance.endedAs(
                                            InstanceStatus.KILLED,
                                            installation.clock().instant(),
                                            Optional.of("killed on request")));
                }
            }
            supervisor.notice(coordinator);
            return runs.get(coordinator.id());
        });
    }

    /** Marks instances that did not succeed as dealt with. They count as successes, and only a rerun that names them takes them. */
    public Run ignore(Run coordinator, Rerun.Instances choice, AuditedChange audit) {
        InstanceStore instances = store(coordinator);
        return audit.with(() -> {
            for (CoordinatorInstance instance : chosen(coordinator, choice)) {
                if (!instance.status().unsuccessful()) {
                    throw new LadleException("instance " + instance.number() + " of " + coordinator.id() + " is "
                            + instance.status() + ". Only FAILED, KILLED and TIMEDOUT instances can be ignored");
                }
                instances.change(
                        instance,
                        instance.endedAs(
                                InstanceStatus.IGNORED, instance.ended().orElseThrow(), instance.message()));
            }
            Run run = runs.get(coordinator.id());
            if (ScheduleOutcome.followsFromParts(run)) {
                ScheduleOutcome ending = ScheduleOutcome.ofInstances(instances.counts());
                runs.restate(run.id(), ending.status(), ending.error());
                ScheduleOutcome.renewBundleOf(run, runs);
            }
            return runs.get(run.id());
        });
    }

    private InstanceStore store(Run coordinator) {
        return new InstanceStore(installation.metastore(), coordinator.id());
    }
}
