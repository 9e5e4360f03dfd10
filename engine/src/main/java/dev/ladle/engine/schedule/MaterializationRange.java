package dev.ladle.engine.schedule;

import dev.ladle.schema.coordinator.Coordinator;
import java.time.Instant;
import java.util.Optional;

/**
 * Which of its nominal times a run of a coordinator takes, and from when. Times are in seconds since 1970.
 *
 * @param backfill a range in place of the definition's start and end
 * @param kickOff its bundle's kick-off time, before which it creates nothing
 * @param halted whether it only finishes the instances that it has, as after a kill and a rerun of some of them
 * @param amendments what operators have changed since it was submitted
 */
record MaterializationRange(
        Optional<Range> backfill, Optional<Long> kickOff, boolean halted, StoredScheduleEdits amendments) {
    static final MaterializationRange WHOLE =
            new MaterializationRange(Optional.empty(), Optional.empty(), false, StoredScheduleEdits.NONE);

    record Range(long start, long end) {}

    static MaterializationRange backfill(Instant start, Instant end) {
        return new MaterializationRange(
                Optional.of(new Range(start.getEpochSecond(), end.getEpochSecond())),
                Optional.empty(),
                false,
                StoredScheduleEdits.NONE);
    }

    static MaterializationRange kickedOffAt(Optional<Instant> time) {
        return new MaterializationRange(
                Optional.empty(), time.map(Instant::getEpochSecond), false, StoredScheduleEdits.NONE);
    }

    MaterializationRange withHalted(boolean newHalted) {
        return new MaterializationRange(backfill, kickOff, newHalted, amendments);
    }

    MaterializationRange with(StoredScheduleEdits newAmendments) {
        return new MaterializationRange(backfill, kickOff, halted, newAmendments);
    }

    Coordinator apply(Coordinator coordinator) {
        return amendments.apply(backfill.map(range ->
                        coordinator.backfill(Instant.ofEpochSecond(range.start()), Instant.ofEpochSecond(range.end())))
                .orElse(coordinator));
    }

    /** When the instance of a nominal time is created. */
    Instant due(Instant nominalTime) {
        return kickOff.map(Instant::ofEpochSecond).filter(nominalTime::isBefore).orElse(nominalTime);
    }
}
