package dev.ladle.engine.schedule;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.run.AuditedChange;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunSupervisor;
import dev.ladle.engine.run.StoredJson;
import dev.ladle.engine.workplace.Installation;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.metastore.runs.RunStore;
import dev.ladle.metastore.schedules.ConcurrentChangeException;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.metastore.schedules.InstanceStatus;
import dev.ladle.metastore.schedules.InstanceStore;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stores reruns of a coordinator's instances, whether the coordinator has ended or lives. */
record CoordinatorReruns(Installation installation, RunStore runs, RunSupervisor supervisor) {
    Supplier<Run> prepareReopening(Run run, Rerun rerun) {
        Runnable reopening = prepareRerun(run, rerun, true).orElseThrow(() -> nothingToRerun(run, rerun));
        return () -> installation.metastore().transaction(handle -> {
            reopening.run();
            return runs.get(run.id());
        });
    }

    Optional<BooleanSupplier> rerunLive(Run run, Rerun rerun, AuditedChange audit) {
        List<CoordinatorInstance> attempts = attempts(run, rerun, true);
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

    /** What reopens a coordinator that has ended, to be run in a transaction. Empty if it would have nothing to do. */
    private Optional<Runnable> prepareRerun(Run run, Rerun rerun, boolean strict) {
        List<CoordinatorInstance> attempts = attempts(run, rerun, strict);
        LoadedCoordinator coordinator = load(run.id());
        // Whoever names some instances of a killed coordinator does not mean to set its schedule going again.
        boolean killed = run.status() == RunStatus.KILLED || run.status() == RunStatus.IGNORED;
        boolean halted = killed && InstanceSelector.namesAny(rerun.instances());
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
        List<CoordinatorInstance> attempts = attempts(run, rerun, false);
        return attempts.isEmpty()
                ? Optional.empty()
                : Optional.of(() -> {
                    if (runs.get(run.id()).status().ended()) {
                        throw new ConcurrentChangeException("coordinator " + run.id());
                    }
                    attempts.forEach(instances(run)::add);
                });
    }

    private List<CoordinatorInstance> attempts(Run run, Rerun rerun, boolean strict) {
        return new InstanceRerun(load(run.id()), rerun, installation.clock().instant())
                .attempts(instances(run), strict);
    }

    /** Deletes the outputs that a rerun has marked, for a coordinator that no process drives yet. */
    void cleanUp(String id, RunListener listener) {
        if (runs.claim(id)) {
            try {
                int revision = runs.get(id).revision();
                LoadedCoordinator coordinator = load(id);
                InstanceStateWriter ledger =
                        new InstanceStateWriter(coordinator, revision, installation, runs, listener);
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
        return new LadleException(
                "no " + (InstanceSelector.namesAny(rerun.instances()) ? "chosen " : "") + "instance of " + run.id()
                        + (rerun.all() ? " exists" : " has failed. To run instances again from scratch, add --all"));
    }

    private BooleanSupplier allEnded(Run run, List<CoordinatorInstance> attempts) {
        Set<Integer> numbers =
                attempts.stream().map(CoordinatorInstance::number).collect(Collectors.toSet());
        return () -> Stream.of(InstanceStatus.WAITING, InstanceStatus.READY, InstanceStatus.RUNNING)
                .flatMap(status -> instances(run).oldest(status, Integer.MAX_VALUE).stream())
                .noneMatch(instance -> numbers.contains(instance.number()));
    }

    private LoadedCoordinator load(String id) {
        return LoadedCoordinator.of(id, runs, installation);
    }

    private InstanceStore instances(Run run) {
        return new InstanceStore(installation.metastore(), run.id());
    }
}
