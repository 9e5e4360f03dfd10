package dev.ladle.schema.time;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.TemporalAdjusters;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;

/** Minutes and hours are elapsed time. The longer units keep the wall-clock time of a zone. */
public enum CalendarUnit {
    MINUTE(1),
    HOUR(60),
    DAY(24 * 60),
    WEEK(7 * 24 * 60),
    MONTH(30 * 24 * 60),
    YEAR(365 * 24 * 60);

    private final long minutes;

    CalendarUnit(long minutes) {
        this.minutes = minutes;
    }

    /** The typical length, which ignores clock changes and the lengths of months. */
    public long minutes() {
        return minutes;
    }

    public Instant add(Instant time, long amount, ZoneId zone) {
        if (this == MINUTE || this == HOUR) {
            return time.plus(Duration.ofMinutes(amount * minutes));
        }
        // Not java.time: where a wall-clock time does not exist, that moves forward and Calendar may move back;
        // existing datasets are named after Calendar's answer.
        var calendar = new GregorianCalendar(TimeZone.getTimeZone(zone.normalized()), Locale.ROOT);
        calendar.setTimeInMillis(time.toEpochMilli());
        int field = this == DAY || this == WEEK ? Calendar.DAY_OF_MONTH : Calendar.MONTH;
        calendar.add(field, Math.toIntExact(amount * (this == WEEK ? 7 : this == YEAR ? 12 : 1)));
        return calendar.toInstant();
    }

    /** The end of the day, week or month that is {@code later} after the one holding a time. Weeks start on Sunday. */
    public Instant end(Instant time, int later, ZoneId zone) {
        LocalDate day = LocalDate.ofInstant(time, zone);
        LocalDate boundary = switch (this) {
            case DAY -> day.plusDays(later + 1L);
            case WEEK ->
                day.with(TemporalAdjusters.previousOrSame(DayOfWeek.SUNDAY)).plusWeeks(later + 1L);
            case MONTH -> day.withDayOfMonth(1).plusMonths(later + 1L);
            default -> throw new IllegalStateException("No frequency ends with each " + this);
        };
        return boundary.atStartOfDay(zone).toInstant();
    }
}
