package dev.ladle.schema.coordinator;

import dev.ladle.schema.coordinator.Coordinator.DataEvent;
import dev.ladle.schema.coordinator.DatasetInstanceElFunctions.DatasetInstances;
import dev.ladle.schema.expression.ExpressionEvaluator;
import dev.ladle.schema.time.FixedIntervalSchedule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Looks for the instances of one {@code <data-in>}.
 *
 * @param exists whether there is a file, a directory or a partition at a URI
 */
record InputSearch(
        MaterializedCoordAction occurrence,
        ExpressionEvaluator evaluator,
        DataEvent event,
        List<DatasetInstances> selections,
        Predicate<String> exists) {

    /** A range may hold thousands of instances, and each look at one is a call to the file system. */
    static final int MOST_NAMED = 10;

    InputSearch(
            MaterializedCoordAction occurrence,
            ExpressionEvaluator evaluator,
            DataEvent event,
            Predicate<String> exists) {
        this(occurrence, evaluator, event, DatasetInstanceResolver.of(occurrence, evaluator, event), exists);
    }

    /** Whether latest or future choose some of the instances. */
    boolean isOpen() {
        return !DatasetInstances.allFixed(selections);
    }

    /** The instances that follow from the nominal time alone. */
    List<Instant> fixed() {
        return DatasetInstances.fixedAmong(selections);
    }

    boolean isComplete(Instant instance) {
        return exists.test(marker(instance));
    }

    /** Names the given instances that are not there. */
    Optional<String> missing(List<Instant> instances) {
        List<Instant> absent = instances.stream()
                .filter(instance -> !isComplete(instance))
                .limit(MOST_NAMED + 1)
                .toList();
        return lacks(event.name(), absent);
    }

    Optional<String> lacks(String input, List<Instant> absent) {
        List<String> named = absent.stream().limit(MOST_NAMED).map(this::marker).toList();
        return absent.isEmpty()
                ? Optional.empty()
                : Optional.of("input " + input + " lacks " + String.join(", ", named)
                        + (absent.size() > MOST_NAMED ? " and more" : ""));
    }

    /** Adds what latest and future find to a list, and says for each that falls short why it does. */
    List<String> find(List<Instant> into) {
        List<String> reasons = new ArrayList<>();
        selections.forEach(selection -> find(selection, into).ifPresent(reasons::add));
        return reasons;
    }

    private Optional<String> find(DatasetInstances selection, List<Instant> into) {
        FixedIntervalSchedule series = event.dataset().series();
        if (selection instanceof DatasetInstances.Latest latest) {
            long newest = series.floor(occurrence.actualTime());
            long oldest = Math.max(0, newest - DatasetInstanceElFunctions.MAX_INSTANCES + 1);
            long probes = newest - oldest + 1;
            String where = oldest > 0
                    ? "or in the " + (probes - 1) + " before it, which is as far as Ladle looks"
                    : "or earlier";
            return take(newest, -1, probes, -(long) latest.newest(), 1L - latest.oldest(), where, into);
        }
        if (selection instanceof DatasetInstances.Future future) {
            long first = Math.max(0, series.floor(occurrence.nominalTime()));
            return take(first, 1, future.limit() + 1L, future.first(), future.last() + 1L, "or later", into);
        }
        return Optional.empty();
    }

    private Optional<String> take(
            long from, int direction, long probes, long skipped, long needed, String where, List<Instant> into) {
        FixedIntervalSchedule series = event.dataset().series();
        var found = new ArrayList<Instant>();
        for (long probe = 0; probe < probes && found.size() < needed; probe++) {
            Instant instance = series.at(from + probe * direction);
            if (isComplete(instance)) {
                found.add(instance);
            }
        }
        found.stream().skip(skipped).forEach(into::add);
        return found.size() < needed
                ? Optional.of("input " + event.name() + " has " + found.size() + " of the " + needed
                        + " instances it needs, at " + marker(series.at(Math.max(0, from))) + " " + where)
                : Optional.empty();
    }

    private String marker(Instant instance) {
        Dataset dataset = event.dataset();
        return dataset.marker(
                dataset.uri(instance, evaluator, occurrence.coordinator().processing()));
    }
}
