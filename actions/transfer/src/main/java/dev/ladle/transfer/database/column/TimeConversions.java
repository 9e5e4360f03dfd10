package dev.ladle.transfer.database.column;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;

/** Dates and times between {@code java.time}, the databases' text and the spellings of rows. No zone is involved. */
public final class TimeConversions {
    private static final String BEFORE_CHRIST = " BC";

    private TimeConversions() {}

    public static String spell(LocalDate date) {
        return day(date) + era(date);
    }

    public static String spell(LocalTime time) {
        return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }

    public static String spell(LocalDateTime time) {
        return day(time.toLocalDate())
                + " "
                + spell(time.toLocalTime())
                + (time.get(ChronoField.NANO_OF_SECOND) == 0 ? ".0" : "")
                + era(time.toLocalDate());
    }

    /** Gives a whole second its {@code .0} in a timestamp that has no trailing zeros. */
    public static String withFraction(String timestamp) {
        int lastColon = timestamp.lastIndexOf(':');
        if (lastColon < 0 || timestamp.indexOf('.') >= 0) {
            return timestamp;
        }
        return timestamp.substring(0, lastColon + 3) + ".0" + timestamp.substring(lastColon + 3);
    }

    /**
     * Reads a timestamp, or a date as its first moment.
     *
     * @throws DateTimeParseException for what only a database can hold, such as {@code infinity}
     */
    public static LocalDateTime parse(String spelled) {
        boolean beforeChrist = spelled.endsWith(BEFORE_CHRIST);
        String text = beforeChrist ? spelled.substring(0, spelled.length() - BEFORE_CHRIST.length()) : spelled;
        int yearEnd = text.indexOf('-');
        if (yearEnd < 4 || yearEnd > 9 || !text.chars().limit(yearEnd).allMatch(Character::isDigit)) {
            throw new DateTimeParseException("'" + spelled + "' is not a date", spelled, 0);
        }
        int year = Integer.parseInt(text, 0, yearEnd, 10);
        int isoYear = beforeChrist ? 1 - year : year;
        String iso = (isoYear < 0 ? "-" : isoYear > 9999 ? "+" : "")
                + padded(Math.abs(isoYear), 4)
                + text.substring(yearEnd).replace(' ', 'T');
        return iso.indexOf('T') < 0 ? LocalDate.parse(iso).atStartOfDay() : LocalDateTime.parse(iso);
    }

    private static String day(LocalDate date) {
        int year = date.getYear() > 0 ? date.getYear() : 1 - date.getYear();
        return padded(year, 4) + "-" + padded(date.getMonthValue(), 2) + "-" + padded(date.getDayOfMonth(), 2);
    }

    private static String era(LocalDate date) {
        return date.getYear() > 0 ? "" : BEFORE_CHRIST;
    }

    private static String padded(int number, int width) {
        String digits = Integer.toString(number);
        return "0".repeat(Math.max(width - digits.length(), 0)) + digits;
    }
}
