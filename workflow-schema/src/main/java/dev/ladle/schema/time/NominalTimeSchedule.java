package dev.ladle.schema.time;

import java.time.Instant;
import java.util.Optional;

/** The nominal times of a coordinator, without its start and end. */
public sealed interface NominalTimeSchedule permits FixedIntervalSchedule, CronSchedule {
    /** The first time that is later than the given one. */
    Optional<Instant> after(Instant time);
}
