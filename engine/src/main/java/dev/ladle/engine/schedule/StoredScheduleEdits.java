package dev.ladle.engine.schedule;

import dev.ladle.schema.coordinator.Coordinator;
import dev.ladle.schema.coordinator.CoordinatorControls;
import dev.ladle.schema.time.ProcessingZone;
import dev.ladle.schema.xml.Place;
import java.time.Instant;
import java.util.Optional;

/** The sum of the {@link ScheduleEdit}s to a coordinator, as it is stored. Times are in seconds since 1970. */
record StoredScheduleEdits(Optional<Long> end, Optional<Long> pause, Optional<Integer> concurrency) {
    static final StoredScheduleEdits NONE =
            new StoredScheduleEdits(Optional.empty(), Optional.empty(), Optional.empty());

    StoredScheduleEdits and(ScheduleEdit next, ProcessingZone zone) {
        Optional<Long> nextPause =
                next.pause().filter(time -> !time.isBlank()).map(time -> seconds(time, "pausetime", zone));
        return new StoredScheduleEdits(
                next.end().map(time -> seconds(time, "endtime", zone)).or(() -> end),
                next.pause().isPresent() ? nextPause : pause,
                next.concurrency()
                        .map(most -> most < 0 ? Integer.MAX_VALUE : most)
                        .or(() -> concurrency));
    }

    StoredScheduleEdits withoutConcurrency() {
        return new StoredScheduleEdits(end, pause, Optional.empty());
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
                model.outputs(),
                model.action(),
                model.properties(),
                model.processing());
    }

    private static long seconds(String time, String name, ProcessingZone zone) {
        return zone.parse(time.strip(), Place.of(name)).getEpochSecond();
    }
}
