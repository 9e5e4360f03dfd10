package dev.ladle.engine.schedule;

import dev.ladle.schema.coordinator.Coordinator;
import dev.ladle.schema.coordinator.CoordinatorControls;
import dev.ladle.schema.time.OozieProcessingTimeZone;
import dev.ladle.schema.xml.Place;
import java.time.Instant;
import java.util.Optional;

/**
 * Which of its nominal times a run of a coordinator takes, and from when. Times are in seconds since 1970.
 *
 * @param backfill a range in place of the definition's start and end
 * @param kickOff its bundle's kick-off time, before which it creates nothing
 * @param notBefore it takes no earlier nominal time, because a deploy has moved its times within a period that it had run
 * @param halted whether it only finishes the instances that it has, as after a kill and a rerun of some of them
 * @param removed whether a deploy has taken it out of its bundle, which leaves it no further nominal time
 * @param amendments what operators have changed since it was submitted
 */
record MaterializationRange(
        Optional<Range> backfill,
        Optional<Long> kickOff,
        Optional<Long> notBefore,
        boolean halted,
        boolean removed,
        StoredScheduleEdits amendments) {
    static final MaterializationRange WHOLE = new MaterializationRange(
            Optional.empty(), Optional.empty(), Optional.empty(), false, false, StoredScheduleEdits.NONE);

    record Range(long start, long end) {}

    static MaterializationRange backfill(Instant start, Instant end) {
        Range range = new Range(start.getEpochSecond(), end.getEpochSecond());
        return new MaterializationRange(
                Optional.of(range), Optional.empty(), Optional.empty(), false, false, StoredScheduleEdits.NONE);
    }

    static MaterializationRange kickedOffAt(Optional<Instant> time) {
        return new MaterializationRange(
                Optional.empty(),
                time.map(Instant::getEpochSecond),
                Optional.empty(),
                false,
                false,
                StoredScheduleEdits.NONE);
    }

    MaterializationRange withHalted(boolean newHalted) {
        return new MaterializationRange(backfill, kickOff, notBefore, newHalted, removed, amendments);
    }

    MaterializationRange withNotBefore(Optional<Instant> time) {
        return new MaterializationRange(
                backfill, kickOff, time.map(Instant::getEpochSecond), halted, removed, amendments);
    }

    MaterializationRange asRemoved() {
        return new MaterializationRange(backfill, kickOff, notBefore, halted, true, amendments);
    }

    MaterializationRange with(StoredScheduleEdits newAmendments) {
        return new MaterializationRange(backfill, kickOff, notBefore, halted, removed, newAmendments);
    }

    Coordinator apply(Coordinator coordinator) {
        return amendments.apply(backfill.map(range ->
                        coordinator.backfill(Instant.ofEpochSecond(range.start()), Instant.ofEpochSecond(range.end())))
                .orElse(coordinator));
    }

    /** The nominal time that follows the last one with an instance. A deploy may have moved the start beyond that. */
    Optional<Instant> timeAfter(Optional<Instant> last, Coordinator model) {
        return removed ? Optional.empty() : timeAfterWithoutEnd(last, model).filter(model.end()::isAfter);
    }

    Optional<Instant> timeAfterWithoutEnd(Optional<Instant> last, Coordinator model) {
        Instant earliest = notBefore
                .map(Instant::ofEpochSecond)
                .filter(model.start()::isBefore)
                .orElse(model.start());
        return model.schedule()
                .after(last.filter(time -> !time.isBefore(earliest)).orElse(earliest.minusMillis(1)));
    }

    /** When the instance of a nominal time is created. */
    Instant due(Instant nominalTime) {
        return kickOff.map(Instant::ofEpochSecond).filter(nominalTime::isBefore).orElse(nominalTime);
    }

    /** The sum of the {@link CoordinatorChangeRequest}s to a coordinator, as it is stored. Times are in seconds since 1970. */
    record StoredScheduleEdits(Optional<Long> end, Optional<Long> pause, Optional<Integer> concurrency) {
        static final StoredScheduleEdits NONE =
                new StoredScheduleEdits(Optional.empty(), Optional.empty(), Optional.empty());

        StoredScheduleEdits and(CoordinatorChangeRequest next, OozieProcessingTimeZone zone) {
            Optional<Long> nextPause =
                    next.pause().filter(time -> !time.isBlank()).map(time -> seconds(time, "pausetime", zone));
            return new StoredScheduleEdits(
                    next.end().map(time -> seconds(time, "endtime", zone)).or(() -> end),
                    next.pause().isPresent() ? nextPause : pause,
                    next.concurrency()
                            .map(most -> most < 0 ? CoordinatorControls.NO_LIMIT : most)
                            .or(() -> concurrency));
        }

        StoredScheduleEdits withoutConcurrency() {
            return new StoredScheduleEdits(end, pause, Optional.empty());
        }

        StoredScheduleEdits withoutEnd() {
            return new StoredScheduleEdits(Optional.empty(), pause, concurrency);
        }

        Optional<Instant> pauseTime() {
            return pause.map(Instant::ofEpochSecond);
        }

        boolean paused(Instant nominalTime) {
            return pauseTime().filter(time -> !nominalTime.isBefore(time)).isPresent();
        }

        Coordinator apply(Coordinator model) {
            CoordinatorControls controls = model.controls();
            return new Coordinator(
                    model.name(),
                    model.schedule(),
                    model.start(),
                    end.map(Instant::ofEpochSecond).orElse(model.end()),
                    model.zone(),
                    new CoordinatorControls(
                            controls.timeout(),
                            concurrency.orElse(controls.concurrency()),
                            controls.execution(),
                            controls.throttle()),
                    model.inputs(),
                    model.logic(),
                    model.outputs(),
                    model.action(),
                    model.properties(),
                    model.processing());
        }

        private static long seconds(String time, String name, OozieProcessingTimeZone zone) {
            return zone.parse(time.strip(), Place.of(name)).getEpochSecond();
        }
    }
}
