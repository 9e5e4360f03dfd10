package dev.ladle.engine.schedule;

import dev.ladle.engine.run.Step;
import dev.ladle.engine.workplace.SharedInstallationServices;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.metastore.runs.RunStore;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.metastore.schedules.CoordinatorInstanceStatus;
import dev.ladle.schema.coordinator.CoordinatorControls;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** A coordinator's instances as the lines of its report. */
public final class CoordinatorReportSteps {

    private static final String SUSPENDED = "the coordinator is suspended";

    private CoordinatorReportSteps() {}

    static String name(CoordinatorInstance instance) {
        return Integer.toString(instance.number());
    }

    public static Step of(CoordinatorInstance instance) {
        return step(instance, instance.status().name(), instance.message());
    }

    /** Every attempt and, while the coordinator lives, the instance that comes next. */
    static List<Step> of(
            Run run, List<CoordinatorInstance> history, RunStore runs, SharedInstallationServices installation) {
        return run.status().ended()
                ? history.stream().map(CoordinatorReportSteps::of).toList()
                : ofLive(
                        run,
                        history,
                        installation.instancesOf(run.id()).suspended(),
                        LoadedCoordinator.of(run.id(), runs, installation),
                        installation.clock().instant());
    }

    /** As {@link #of}. {@code suspended} holds the numbers of the instances whose workflows are suspended. */
    static List<Step> ofLive(
            Run run,
            List<CoordinatorInstance> history,
            Set<Integer> suspended,
            LoadedCoordinator coordinator,
            Instant now) {
        CoordinatorControls controls = coordinator.model().controls();
        Optional<CoordinatorInstance> nextInLine = history.stream()
                .filter(instance -> instance.status() == CoordinatorInstanceStatus.READY)
                .reduce((first, later) -> controls.execution() == CoordinatorControls.Execution.LIFO ? later : first);
        List<Step> steps = new ArrayList<>();
        for (CoordinatorInstance instance : history) {
            Optional<String> message = instance.message();
            if (instance.status() == CoordinatorInstanceStatus.WAITING && run.status() == RunStatus.SUSPENDED) {
                // Only a process that drives the coordinator keeps the list of missing inputs true.
                message = Optional.of(SUSPENDED
                        + message.filter(any -> !run.abandoned())
                                .map("; "::concat)
                                .orElse(""));
            } else if (instance.status() == CoordinatorInstanceStatus.WAITING) {
                message = Optional.of(message.orElse("its inputs have not been looked for yet") + "; it times out at "
                        + coordinator.format(instance.created().plus(controls.timeout())));
            } else if (nextInLine.equals(Optional.of(instance))) {
                message = Optional.of(waitReason(
                        run,
                        "it waits for a running instance to end, under <concurrency> " + controls.shownConcurrency()));
            }
            boolean held =
                    instance.status() == CoordinatorInstanceStatus.RUNNING && suspended.contains(instance.number());
            steps.add(step(
                    instance,
                    held ? Step.State.SUSPENDED.name() : instance.status().name(),
                    message));
        }
        upcoming(run, history, coordinator, now).ifPresent(steps::add);
        return steps;
    }

    private static Optional<Step> upcoming(
            Run run, List<CoordinatorInstance> history, LoadedCoordinator coordinator, Instant now) {
        Optional<CoordinatorInstance> last = history.stream().reduce((earlier, later) -> later);
        MaterializationRange range = coordinator.stored().range();
        int throttle = coordinator.model().controls().throttle();
        long waiting = history.stream()
                .filter(instance -> instance.status() == CoordinatorInstanceStatus.WAITING)
                .count();
        return coordinator.timeAfter(last).filter(time -> !range.halted()).map(time -> {
            String reason = range.amendments().paused(time)
                    ? "the coordinator is paused from "
                            + coordinator.format(range.amendments().pauseTime().orElseThrow())
                    : now.isBefore(range.due(time)) && run.status() != RunStatus.SUSPENDED
                            ? "it is due at " + coordinator.format(range.due(time))
                            : waitReason(
                                    run,
                                    waiting >= throttle
                                            ? "it is held back by <throttle> " + throttle
                                            : "it follows the instances before it");
            int number = last.map(CoordinatorInstance::number).orElse(0) + 1;
            return step(CoordinatorInstance.first(number, time, now), Step.State.PREP.name(), Optional.of(reason));
        });
    }

    private static String waitReason(Run run, String otherwise) {
        if (run.status() == RunStatus.SUSPENDED) {
            return SUSPENDED;
        }
        return run.abandoned() ? "no process drives the coordinator" : otherwise;
    }

    private static Step step(CoordinatorInstance instance, String status, Optional<String> message) {
        return new Step(
                name(instance),
                "instance",
                false,
                status,
                instance.attempt(),
                Optional.of(instance.nominalTime()),
                instance.started(),
                instance.ended(),
                instance.workflowId(),
                OptionalLong.empty(),
                Optional.empty(),
                Optional.empty(),
                message);
    }
}
