package dev.ladle.transfer.format.value;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;

/** A date with a time of day, in the proleptic Gregorian calendar. It is reused, to save an object for each value. */
public final class MutableDateTime {
    public static final int SECONDS_PER_DAY = 86_400;
    public static final int NO_OFFSET = Integer.MIN_VALUE;

    static final int PLAIN_DATE = 10;

    private static final int DAYS_BEFORE_EPOCH = 719_468;
    private static final int DAYS_PER_400_YEARS = 146_097;
    private static final int MAX_OFFSET_HOURS = 18;
    private static final int PLAIN_SECONDS = 19;

    /** Stands for two characters that are not both digits, and is out of range wherever it goes. */
    private static final int NO_PAIR = 10_000;

    private final TimeTextScanner cursor = new TimeTextScanner();
    private Form form = Form.INVALID;
    private int year;
    private int month;
    private int day;
    private long nanoOfDay;
    private int offset = NO_OFFSET;

    /** What a text turned out to be. */
    public enum Form {
        REGULAR,
        INFINITY,
        MINUS_INFINITY,
        /** MySQL's dates whose year, month or day is zero. They can be printed, but are no point in time. */
        ZERO_PART,
        INVALID
    }

    /** Reads a date that starts with its year, then any of a time, an offset and {@code BC}. */
    public Form parse(byte[] text, int from, int to) {
        if (parsePlain(text, from, to)) {
            return form;
        }
        cursor.reset(text, from, to);
        nanoOfDay = 0;
        int compact = cursor.digits(8, 8);
        if (compact != TimeTextScanner.NONE) {
            form = parseAfterCompactDate(compact);
        } else {
            year = cursor.digits(4, 7);
            form = year == TimeTextScanner.NONE ? parseInfinity() : parseAfterYear();
        }
        if (!cursor.atEnd()) {
            form = Form.INVALID;
        }
        return form;
    }

    /**
     * Reads a real date or timestamp that states no offset, and returns false for any other text. It also takes the years
     * of {@code java.time} that {@link #parse} does not: 0, which is 1 BC, and those of eight or nine digits.
     */
    public boolean parseRegular(byte[] text, int from, int to) {
        if (parse(text, from, to) == Form.INVALID) {
            cursor.reset(text, from, TimeOfDay.withoutBarePoint(text, from, to));
            year = cursor.digits(4, 9);
            form = year == TimeTextScanner.NONE ? Form.INVALID : parseAfterYear();
            form = cursor.atEnd() ? form : Form.INVALID;
        }
        if (form == Form.ZERO_PART && month > 0 && day > 0 && dayExists()) {
            form = Form.REGULAR;
        }
        return form == Form.REGULAR && offset == NO_OFFSET;
    }

    /**
     * Reads the commonest spellings without searching: a real date as {@code 2024-02-29}, alone or with whole seconds as
     * {@code 2024-02-29 13:14:15} or {@code 2024-02-29 13:14:15.0}. Returns false for all others.
     */
    boolean parsePlain(byte[] text, int from, int to) {
        offset = NO_OFFSET;
        int length = to - from;
        boolean timed =
                length == PLAIN_SECONDS || (length == PLAIN_SECONDS + 2 && text[to - 2] == '.' && text[to - 1] == '0');
        if ((!timed && length != PLAIN_DATE) || text[from + 4] != '-' || text[from + 7] != '-') {
            return false;
        }
        if (timed && (text[from + 10] != ' ' || text[from + 13] != ':' || text[from + 16] != ':')) {
            return false;
        }
        year = pair(text, from) * 100 + pair(text, from + 2);
        month = pair(text, from + 5);
        day = pair(text, from + 8);
        int hour = timed ? pair(text, from + 11) : 0;
        int minute = timed ? pair(text, from + 14) : 0;
        int second = timed ? pair(text, from + 17) : 0;
        nanoOfDay = (hour * 3600L + minute * 60L + second) * TimeOfDay.NANOS_PER_SECOND;
        form = Form.REGULAR;
        boolean realTime = hour < 24 && minute < 60 && second < 60;
        return realTime && year > 0 && year < NO_PAIR && month > 0 && month <= 12 && day > 0 && dayExists();
    }

    private static int pair(byte[] text, int at) {
        int tens = text[at] - '0';
        int ones = text[at + 1] - '0';
        return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? NO_PAIR : tens * 10 + ones;
    }

    public MutableDateTime set(long epochSecond, int nano) {
        LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(epochSecond, SECONDS_PER_DAY));
        form = Form.REGULAR;
        year = date.getYear();
        month = date.getMonthValue();
        day = date.getDayOfMonth();
        nanoOfDay = Math.floorMod(epochSecond, SECONDS_PER_DAY) * TimeOfDay.NANOS_PER_SECOND + nano;
        offset = NO_OFFSET;
        return this;
    }

    public LocalDateTime toLocalDateTime() {
        return LocalDate.of(year, month, day).atTime(LocalTime.ofNanoOfDay(nanoOfDay));
    }

    public long epochDay() {
        // Counted in years that start in March, a leap day is the last of its year.
        int marchYear = month <= 2 ? year - 1 : year;
        int yearOfCycle = Math.floorMod(marchYear, 400);
        int dayOfYear = (153 * (month <= 2 ? month + 9 : month - 3) + 2) / 5 + day - 1;
        int dayOfCycle = yearOfCycle * 365 + yearOfCycle / 4 - yearOfCycle / 100 + dayOfYear;
        return (long) Math.floorDiv(marchYear, 400) * DAYS_PER_400_YEARS + dayOfCycle - DAYS_BEFORE_EPOCH;
    }

    /** The wall-clock time as if it were in UTC. */
    public long epochSecond() {
        return epochDay() * SECONDS_PER_DAY + nanoOfDay / TimeOfDay.NANOS_PER_SECOND;
    }

    public int nano() {
        return (int) (nanoOfDay % TimeOfDay.NANOS_PER_SECOND);
    }

    public long nanoOfDay() {
        return nanoOfDay;
    }

    public boolean midnight() {
        return nanoOfDay == 0;
    }

    /** The seconds east of Greenwich that the text stated, or {@link #NO_OFFSET}. */
    public int offset() {
        return offset;
    }

    /**
     * Prints a row's instant as a zone's clocks showed it. Only the first showing of a repeated hour gets an offset:
     * without one, readers take the second. A value such as {@code infinity} is printed as it is.
     */
    public void printInstant(byte[] value, int from, int to, Zone zone, ByteBuilder out) {
        if (zone.utc() || parse(value, from, to) != Form.REGULAR) {
            out.add(value, from, to);
            return;
        }
        long instant = epochSecond();
        int shift = zone.offsetAt(instant);
        set(instant + shift, nano());
        printTimestamp(zone.toInstant(instant + shift) == instant ? NO_OFFSET : shift, out);
    }

    public void printDate(ByteBuilder out) {
        if (printDay(out)) {
            printEra(out);
        }
    }

    public void printTimestamp(ByteBuilder out) {
        printTimestamp(NO_OFFSET, out);
    }

    public void printTimestamp(int offsetSeconds, ByteBuilder out) {
        if (!printDay(out)) {
            return;
        }
        out.add(' ');
        TimeOfDay.print(nanoOfDay, out);
        if (nano() == 0) {
            out.add('.');
            out.add('0');
        }
        if (offsetSeconds != NO_OFFSET) {
            out.add(
                    offsetSeconds == 0
                            ? "+00:00"
                            : ZoneOffset.ofTotalSeconds(offsetSeconds).getId());
        }
        printEra(out);
    }

    /** Returns false for an infinity, which nothing follows. */
    private boolean printDay(ByteBuilder out) {
        if (form == Form.INFINITY || form == Form.MINUS_INFINITY) {
            out.add(form == Form.INFINITY ? "infinity" : "-infinity");
            return false;
        }
        out.addDigits(beforeChrist() ? 1 - year : year, 4);
        out.add('-');
        out.addDigits(month, 2);
        out.add('-');
        out.addDigits(day, 2);
        return true;
    }

    private void printEra(ByteBuilder out) {
        if (beforeChrist()) {
            out.add(" BC");
        }
    }

    private boolean beforeChrist() {
        return year <= 0 && form == Form.REGULAR;
    }

    private Form parseInfinity() {
        boolean negative = cursor.skip('-');
        if (!cursor.skip("infinity")) {
            return Form.INVALID;
        }
        return negative ? Form.MINUS_INFINITY : Form.INFINITY;
    }

    private Form parseAfterYear() {
        month = skipDateSeparator() ? cursor.digits(1, 2) : TimeTextScanner.NONE;
        day = skipDateSeparator() ? cursor.digits(1, 2) : TimeTextScanner.NONE;
        boolean bc = cursor.skip(" bc");
        if (!bc && (cursor.skip(' ') || cursor.skip('T'))) {
            if (!parseTime() || !parseOffset()) {
                return Form.INVALID;
            }
            bc = cursor.skip(" bc");
        }
        if (month < 0 || month > 12 || day < 0 || day > 31) {
            return Form.INVALID;
        }
        if (year == 0 || month == 0 || day == 0) {
            return bc ? Form.INVALID : Form.ZERO_PART;
        }
        if (bc) {
            year = 1 - year;
        }
        return dayExists() ? Form.REGULAR : Form.INVALID;
    }

    /** After {@code 20240229} may come a time, with or without its colons. */
    private Form parseAfterCompactDate(int date) {
        year = date / 10_000;
        month = date / 100 % 100;
        day = date % 100;
        boolean separated = cursor.skip(' ') || cursor.skip('T');
        int time = cursor.digits(6, 6);
        if (time != TimeTextScanner.NONE) {
            int hour = time / 10_000;
            int minute = time / 100 % 100;
            int second = time % 100;
            nanoOfDay = (hour * 3600L + minute * 60L + second) * TimeOfDay.NANOS_PER_SECOND;
            if (hour > 23 || minute > 59 || second > 59 || !parseOffset()) {
                return Form.INVALID;
            }
        } else if (separated && !(parseTime() && parseOffset())) {
            return Form.INVALID;
        }
        return year > 0 && month > 0 && month <= 12 && day > 0 && dayExists() ? Form.REGULAR : Form.INVALID;
    }

    private boolean dayExists() {
        return day <= 28 || day <= Month.of(month).length(Year.isLeap(year));
    }

    private boolean skipDateSeparator() {
        return cursor.skip('-') || cursor.skip('/') || cursor.skip('.');
    }

    private boolean parseTime() {
        int hour = cursor.digits(1, 2);
        long rest = cursor.minutesOnwards();
        nanoOfDay = cursor.afterMeridiem(hour) * TimeOfDay.NANOS_PER_HOUR + rest;
        return hour != TimeTextScanner.NONE && hour < 24 && rest != TimeTextScanner.NONE;
    }

    private boolean parseOffset() {
        if (cursor.atEnd()) {
            return true;
        }
        if (cursor.skip('Z') || cursor.skip(" utc")) {
            offset = 0;
            return true;
        }
        boolean west = cursor.skip('-') || cursor.skip(" -");
        if (!west && !cursor.skip('+') && !cursor.skip(" +")) {
            return true;
        }
        int hours = cursor.digits(2, 2);
        int minutes = cursor.skip(':') ? cursor.digits(2, 2) : Math.max(0, cursor.digits(2, 2));
        int seconds = cursor.skip(':') ? cursor.digits(2, 2) : 0;
        offset = (west ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds);
        return hours >= 0 && hours <= MAX_OFFSET_HOURS && minutes >= 0 && minutes < 60 && seconds >= 0 && seconds < 60;
    }
}
