package dev.ladle.engine.schedule;

import dev.ladle.engine.run.RunDriver;
import dev.ladle.engine.run.Submission;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.schema.coordinator.Coordinator;
import dev.ladle.schema.coordinator.CoordinatorControls;
import dev.ladle.schema.coordinator.CoordinatorOccurrence;
import dev.ladle.schema.coordinator.InputAvailability;
import dev.ladle.schema.properties.JobProperties;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Says what a coordinator would do, as if all its inputs were there. */
record CoordinatorPlan(LoadedCoordinator coordinator, RunDriver workflows, Instant now) {
    private static final int LISTED = 100;
    private static final int COUNTED = 100_000;

    List<String> lines() {
        Coordinator model = coordinator.model();
        CoordinatorControls controls = model.controls();
        List<Instant> times = model.times().limit(COUNTED + 1).toList();
        List<String> lines = new ArrayList<>();
        lines.add("coordinator " + model.name() + " ("
                + coordinator.stored().definition().name() + ")");
        lines.add("  %s, from %s until %s: %s"
                .formatted(
                        model.schedule(),
                        coordinator.format(model.start()),
                        coordinator.format(model.end()),
                        count(times.size())));
        lines.add("  execution %s, concurrency %d, throttle %d, timeout %d min"
                .formatted(
                        controls.execution(),
                        Math.min(controls.concurrency(), InstanceLauncher.MAX_AT_ONCE),
                        controls.throttle(),
                        controls.timeout().toMinutes()));
        for (int i = 0; i < Math.min(times.size(), LISTED); i++) {
            lines.addAll(describe(instance(i + 1, times.get(i))));
        }
        if (times.size() > LISTED) {
            lines.add("  and so on"
                    + (times.size() > COUNTED ? "" : ", up to " + coordinator.format(times.get(times.size() - 1))));
        }
        lines.add("");
        lines.add("instance 1 runs:");
        lines.addAll(workflows.plan(firstWorkflow()));
        return lines.stream().map(coordinator::mask).toList();
    }

    Submission firstWorkflow() {
        return coordinator.assumedWorkflow(
                instance(1, coordinator.model().firstTime().orElseThrow()));
    }

    private CoordinatorInstance instance(int number, Instant nominalTime) {
        return CoordinatorInstance.first(number, nominalTime, Collections.max(List.of(now, nominalTime)));
    }

    private List<String> describe(CoordinatorInstance instance) {
        String heading = "  instance " + instance.number() + " at " + coordinator.format(instance.nominalTime());
        if (coordinator.skipTime(instance).filter(time -> !now.isBefore(time)).isPresent()) {
            return List.of(heading + " is skipped");
        }
        CoordinatorOccurrence occurrence = coordinator.occurrence(instance);
        InputAvailability.Ready inputs = occurrence.assumedInputs();
        Map<String, String> properties = new TreeMap<>(occurrence.launch(inputs).properties());
        coordinator.conceal(properties);
        properties.entrySet().removeAll(coordinator.model().properties().entrySet());
        properties.remove(JobProperties.WORKFLOW_PATH);
        List<String> lines = new ArrayList<>(List.of(heading));
        occurrence
                .inputUris(inputs)
                .forEach((name, uris) -> lines.add("      waits for " + name + ": " + some(uris)
                        + (inputs.found().containsKey(name) ? " (or the nearest that exist)" : "")));
        occurrence.outputUris().forEach((name, uris) -> lines.add("      writes " + name + ": " + some(uris)));
        properties.forEach((name, value) -> lines.add("      " + name + "=" + value));
        return lines;
    }

    private static String some(List<String> uris) {
        if (uris.size() > 3) {
            return uris.size() + " instances, " + uris.get(0) + " to " + uris.get(uris.size() - 1);
        }
        return uris.isEmpty() ? "nothing" : String.join(", ", uris);
    }

    private static String count(int instances) {
        return instances > COUNTED
                ? "more than " + COUNTED + " instances"
                : instances + (instances == 1 ? " instance" : " instances");
    }
}
