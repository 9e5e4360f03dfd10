package dev.ladle.engine.schedule;

import dev.ladle.engine.run.StoredJson;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import dev.ladle.schema.coordinator.InputAvailability;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * What the engine keeps with an attempt at an instance.
 *
 * @param found the dataset instances that latest and future chose, by input
 * @param overrides the properties that reruns gave this instance
 * @param cleanUp whether its output directories are still to be deleted
 */
record InstanceDetails(Map<String, List<String>> found, Map<String, String> overrides, boolean cleanUp) {
    private static final InstanceDetails NONE = new InstanceDetails(Map.of(), Map.of(), false);

    static InstanceDetails of(CoordinatorInstance instance) {
        return instance.details().isEmpty() ? NONE : StoredJson.read(instance.details(), InstanceDetails.class);
    }

    String stored() {
        return equals(NONE) ? "" : StoredJson.write(this);
    }

    InputAvailability.Ready inputs() {
        return new InputAvailability.Ready(convert(found, Instant::parse));
    }

    InstanceDetails with(InputAvailability.Ready inputs) {
        return new InstanceDetails(convert(inputs.found(), Instant::toString), overrides, cleanUp);
    }

    InstanceDetails cleanedUp() {
        return new InstanceDetails(found, overrides, false);
    }

    @Override
    public String toString() {
        return found.toString();
    }

    private static <A, B> Map<String, List<B>> convert(Map<String, List<A>> lists, Function<A, B> conversion) {
        return lists.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        entry -> entry.getValue().stream().map(conversion).toList()));
    }
}
