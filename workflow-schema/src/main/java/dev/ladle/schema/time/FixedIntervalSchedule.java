package dev.ladle.schema.time;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Optional;

/** Times a fixed number of units apart. Each is measured from the origin, so 31 January leads to 28 February and 31 March. */
public record FixedIntervalSchedule(Instant origin, int step, CalendarUnit unit, ZoneId zone)
        implements NominalTimeSchedule {
    /** Index 0 is the origin; earlier times have negative indexes. */
    public Instant at(long index) {
        return unit.add(origin, Math.multiplyExact(index, step), zone);
    }

    /** The index of the last time that is not later than the given one. */
    public long floor(Instant time) {
        long index = Duration.between(origin, time).toMinutes() / (step * unit.minutes());
        while (at(index).isAfter(time)) {
            index--;
        }
        while (!at(index + 1).isAfter(time)) {
            index++;
        }
        return index;
    }

    /** The index of the first time that is not earlier than the given one. */
    public long ceiling(Instant time) {
        return floor(time.minusMillis(1)) + 1;
    }

    @Override
    public Optional<Instant> after(Instant time) {
        return Optional.of(at(floor(time) + 1));
    }

    @Override
    public String toString() {
        return "every " + (step == 1 ? "" : step + " ") + unit.name().toLowerCase(Locale.ROOT) + (step == 1 ? "" : "s")
                + (unit == CalendarUnit.MINUTE || unit == CalendarUnit.HOUR ? "" : " in " + zone);
    }
}
