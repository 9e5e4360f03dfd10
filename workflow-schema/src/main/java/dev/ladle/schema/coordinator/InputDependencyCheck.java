package dev.ladle.schema.coordinator;

import dev.ladle.schema.time.FixedIntervalSchedule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Looks for the instances of one {@code <data-in>}. */
final class InputDependencyCheck {
    private final CoordinatorOccurrence occurrence;
    private final DataEvent event;
    private final Function<Instant, String> marker;
    private final Predicate<String> exists;

    InputDependencyCheck(
            CoordinatorOccurrence occurrence,
            DataEvent event,
            Function<Instant, String> marker,
            Predicate<String> exists) {
        this.occurrence = occurrence;
        this.event = event;
        this.marker = marker;
        this.exists = exists;
    }

    /** Why the given instances are not all there. It stops at the first that is missing. */
    Optional<String> missing(List<Instant> instances) {
        return instances.stream()
                .map(marker)
                .filter(exists.negate())
                .findFirst()
                .map(path -> "input " + event.name() + " lacks " + path);
    }

    /** Adds what a search finds to a list, or says why it falls short. */
    Optional<String> find(DatasetInstances selection, List<Instant> into) {
        FixedIntervalSchedule series = event.dataset().series();
        if (selection instanceof DatasetInstances.Latest latest) {
            long newest = series.floor(occurrence.actualTime());
            long oldest = Math.max(0, newest - InstanceFunctions.MAX_INSTANCES + 1);
            return take(
                    newest, -1, newest - oldest + 1, -(long) latest.newest(), 1L - latest.oldest(), "or earlier", into);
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
            if (exists.test(marker.apply(instance))) {
                found.add(instance);
            }
        }
        if (found.size() < needed) {
            return Optional.of("input " + event.name() + " has " + found.size() + " of the " + needed
                    + " instances it needs, at " + marker.apply(series.at(Math.max(0, from))) + " " + where);
        }
        into.addAll(found.subList((int) skipped, found.size()));
        return Optional.empty();
    }
}
