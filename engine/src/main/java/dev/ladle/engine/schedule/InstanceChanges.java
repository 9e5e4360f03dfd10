package dev.ladle.engine.schedule;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.Audit;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.Supervisor;
import dev.ladle.engine.workplace.Installation;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStore;
import dev.ladle.metastore.schedules.Instance;
import dev.ladle.metastore.schedules.InstanceStatus;
import dev.ladle.metastore.schedules.InstanceStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Acts on single instances of a coordinator, whichever process drives it. Each change takes all that are chosen, or none. */
public final class InstanceChanges {
    private final Installation installation;
    private final RunStore runs;
    private final Supervisor supervisor;

    public InstanceChanges(Installation installation, RunStore runs, Supervisor supervisor) {
        this.installation = installation;
        this.runs = runs;
        this.supervisor = supervisor;
    }

    /** The latest attempts at the chosen instances. A part of the choice that matches none is an error. */
    public List<Instance> chosen(Run coordinator, Rerun.Instances choice) {
        StoredCoordinator stored = StoredCoordinator.of(
                ScheduleChanges.requireCoordinator(coordinator).id(), runs);
        return InstanceChoice.among(
                store(coordinator), choice, stored.coordinator(Map.of()).processing(), true);
    }

    /** Those that have ended stay as they are. One that runs ends with its workflow. */
    public Run kill(Run coordinator, Rerun.Instances choice, Audit audit) {
        return audit.with(() -> {
            for (Instance instance : chosen(coordinator, choice)) {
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
    public Run ignore(Run coordinator, Rerun.Instances choice, Audit audit) {
        InstanceStore instances = store(coordinator);
        return audit.with(() -> {
            for (Instance instance : chosen(coordinator, choice)) {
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
            if (Ending.followsFromParts(run)) {
                Ending ending = Ending.ofInstances(instances.counts());
                runs.restate(run.id(), ending.status(), ending.error());
                Ending.renewBundleOf(run, runs);
            }
            return runs.get(run.id());
        });
    }

    private InstanceStore store(Run coordinator) {
        return new InstanceStore(installation.metastore(), coordinator.id());
    }
}
