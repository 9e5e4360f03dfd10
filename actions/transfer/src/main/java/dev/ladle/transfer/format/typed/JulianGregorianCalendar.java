package dev.ladle.transfer.format.typed;

import dev.ladle.transfer.format.value.MutableDateTime;
import java.time.LocalDate;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;

/**
 * The calendar of {@code java.sql.Date}, and so of Sqoop's milliseconds: Julian until 4 October 1582, Gregorian from the
 * next day, the 15th. Databases are Gregorian throughout. A conversion keeps the year, month and day, so the
 * count of seconds changes.
 */
final class JulianGregorianCalendar {
    /** A date that the other calendar lacks. */
    static final long MISSING = Long.MIN_VALUE;

    /** The milliseconds that PostgreSQL's driver gave Sqoop for infinite dates. */
    static final long INFINITY = 9_223_372_036_825_200_000L;

    static final long MINUS_INFINITY = -9_223_372_036_832_400_000L;

    /** The Julian day number of 1 January 1970. INT96 timestamps count their days in such numbers. */
    static final int JULIAN_DAY_OF_1970 = 2_440_588;

    private static final long REFORM = LocalDate.of(1582, 10, 15).toEpochDay() * MutableDateTime.SECONDS_PER_DAY;
    private static final long DROPPED_DAYS = 10;

    private JulianGregorianCalendar() {}

    /** A date that the reform dropped moves ten days forward. */
    static long fromGregorian(long seconds) {
        if (seconds >= REFORM) {
            return seconds;
        }
        LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(seconds, MutableDateTime.SECONDS_PER_DAY));
        Calendar hybrid = calendar();
        hybrid.set(date.getYear(), date.getMonthValue() - 1, date.getDayOfMonth());
        return hybrid.getTimeInMillis() / 1000 + Math.floorMod(seconds, MutableDateTime.SECONDS_PER_DAY);
    }

    static boolean dropped(long gregorianSeconds) {
        return gregorianSeconds < REFORM && gregorianSeconds >= REFORM - DROPPED_DAYS * MutableDateTime.SECONDS_PER_DAY;
    }

    /** Gives {@link #MISSING} for a leap day that only the Julian calendar has. */
    static long toGregorian(long seconds) {
        if (seconds >= REFORM) {
            return seconds;
        }
        Calendar hybrid = calendar();
        hybrid.setTimeInMillis(seconds * 1000);
        int yearOfEra = hybrid.get(Calendar.YEAR);
        int year = hybrid.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - yearOfEra : yearOfEra;
        LocalDate first = LocalDate.of(year, hybrid.get(Calendar.MONTH) + 1, 1);
        int day = hybrid.get(Calendar.DAY_OF_MONTH);
        return day > first.lengthOfMonth()
                ? MISSING
                : (first.toEpochDay() + day - 1) * MutableDateTime.SECONDS_PER_DAY
                        + Math.floorMod(seconds, MutableDateTime.SECONDS_PER_DAY);
    }

    private static Calendar calendar() {
        Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone("UTC"), Locale.ROOT);
        calendar.clear();
        return calendar;
    }
}
