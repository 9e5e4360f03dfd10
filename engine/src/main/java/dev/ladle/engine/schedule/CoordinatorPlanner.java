package dev.ladle.engine.schedule;

import dev.ladle.engine.run.ApplicationSubmission;
import dev.ladle.engine.run.Plan;
import dev.ladle.engine.run.RunDriver;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.schema.coordinator.Coordinator;
import dev.ladle.schema.coordinator.CoordinatorControls;
import dev.ladle.schema.coordinator.InputDatasetAvailability;
import dev.ladle.schema.coordinator.MaterializedCoordAction;
import dev.ladle.schema.properties.OozieJobPropertyRules;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says what a coordinator would do, as if all its inputs were there. */
record CoordinatorPlanner(LoadedCoordinator coordinator, RunDriver workflows, Instant now) {
    private static final int LISTED = 100;
    private static final int COUNTED = 100_000;

    Plan plan() {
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
        lines.add("  execution %s, concurrency %s, throttle %d, timeout %d min"
                .formatted(
                        controls.execution(),
                        controls.shownConcurrency(),
                        controls.throttle(),
                        controls.timeout().toMinutes()));
        model.logic().ifPresent(logic -> lines.add("  of its inputs it needs " + logic));
        List<Plan.Instance> instances = IntStream.range(0, Math.min(times.size(), LISTED))
                .mapToObj(i -> describe(assumed(i + 1, times.get(i), now), lines))
                .toList();
        if (times.size() > LISTED) {
            lines.add("  and so on"
                    + (times.size() > COUNTED ? "" : ", up to " + coordinator.format(times.get(times.size() - 1))));
        }
        Plan first = workflows.plan(firstWorkflow());
        lines.addAll(List.of("", "instance 1 runs:"));
        lines.addAll(first.lines());
        return new Plan(
                RunKind.COORDINATOR, coordinator.mask(model.name()), List.of(), instances, List.of(first), mask(lines));
    }

    ApplicationSubmission firstWorkflow() {
        return coordinator.assumedWorkflow(
                assumed(1, coordinator.model().firstTime().orElseThrow(), now));
    }

    /** An instance as it is if it is created on time, or now if that time has passed. */
    static CoordinatorInstance assumed(int number, Instant nominalTime, Instant now) {
        return CoordinatorInstance.first(number, nominalTime, Collections.max(List.of(now, nominalTime)));
    }

    /** Also adds the instance to the lines. */
    private Plan.Instance describe(CoordinatorInstance instance, List<String> lines) {
        String heading = "  instance " + instance.number() + " at " + coordinator.format(instance.nominalTime());
        if (coordinator.skipTime(instance).filter(time -> !now.isBefore(time)).isPresent()) {
            lines.add(heading + " is skipped");
            return new Plan.Instance(instance.number(), instance.nominalTime(), true, Map.of(), Map.of(), Map.of());
        }
        MaterializedCoordAction occurrence = coordinator.occurrence(instance);
        InputDatasetAvailability.Ready inputs = occurrence.assumedInputs();
        Map<String, String> properties = new TreeMap<>(occurrence.launch(inputs).properties());
        coordinator.conceal(properties);
        properties.entrySet().removeAll(coordinator.model().properties().entrySet());
        properties.remove(OozieJobPropertyRules.WORKFLOW_PATH);
        lines.add(heading);
        occurrence
                .inputUris(inputs)
                .forEach((name, uris) -> lines.add("      waits for " + name + ": " + some(uris)
                        + (inputs.found().containsKey(name) ? " (or the nearest that exist)" : "")));
        occurrence.outputUris().forEach((name, uris) -> lines.add("      writes " + name + ": " + some(uris)));
        Stream.of(occurrence.inputUris(inputs), occurrence.outputUris())
                .flatMap(uris -> uris.values().stream())
                .flatMap(uris -> uris.stream().limit(1))
                .flatMap(uri -> coordinator.replacementOf(uri).stream())
                .forEach(replacement -> lines.add("      " + replacement.line()));
        properties.forEach((name, value) -> lines.add("      " + name + "=" + value));
        properties.replaceAll((name, value) -> coordinator.mask(value));
        return new Plan.Instance(
                instance.number(),
                instance.nominalTime(),
                false,
                mask(occurrence.inputUris(inputs)),
                mask(occurrence.outputUris()),
                Map.copyOf(properties));
    }

    private List<String> mask(List<String> texts) {
        return texts.stream().map(coordinator::mask).toList();
    }

    private Map<String, List<String>> mask(Map<String, List<String>> uris) {
        return uris.entrySet().stream()
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, entry -> mask(entry.getValue())));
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
