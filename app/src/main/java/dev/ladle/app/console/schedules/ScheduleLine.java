package dev.ladle.app.console.schedules;

import dev.ladle.engine.run.Step;
import dev.ladle.engine.schedule.ScheduleStatus;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A coordinator or bundle in a list.
 *
 * @param outlook a coordinator's
 * @param latest a coordinator's latest instances, oldest first
 */
public record ScheduleLine(Run run, Optional<ScheduleStatus> outlook, List<CoordinatorInstance> latest) {

    public Optional<Instant> next() {
        return outlook.flatMap(ScheduleStatus::next).flatMap(Step::nominalTime);
    }
}
