package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.IndexEntry;
import dev.ladle.transfer.row.Row;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;

/**
 * Numbers a check column's values with longs, in their order. Values that differ by less than a microsecond, or beyond 15
 * digits unless they are integers of the usual size, share an ordinal. {@link #start} gives the lowest value of each. Ordinals are stored: never change them.
 */
record CheckValueOrdinals(CheckValueScale scale) {
    private static final int MICROSECOND_DIGITS = 6;
    private static final long MICROS_IN_A_DAY = 86_400_000_000L;
    private static final int DIGITS_THAT_FIT = 18;
    private static final int DOUBLE_DIGITS = 15;
    private static final int DATE_LENGTH = "2024-02-29".length();
    private static final int FRACTION_START = "2024-02-29 13:14:15.".length();

    /** Integers below this are their own ordinals. */
    private static final long WIDE = 4_000_000_000_000_000_000L;

    private static final BigDecimal WIDE_DECIMAL = BigDecimal.valueOf(WIDE);
    private static final long WIDE_BITS = Double.doubleToLongBits((double) WIDE);

    /** The ordinal of a row's value. The usual spellings are read without making an object. */
    long of(Row row, int column) {
        if (row.isNull(column)) {
            return IndexEntry.NULL;
        }
        byte[] bytes = row.bytes();
        int at = row.offset(column);
        int length = row.length(column);
        if (scale == CheckValueScale.INTEGER && isSmallInteger(row, column)) {
            return smallInteger(row, column);
        }
        if (scale.dated() && length >= DATE_LENGTH && bytes[at + 4] == '-' && isDigit(bytes[at + length - 1])) {
            return ofDate(bytes, at, length);
        }
        return scale.parse(row.text(column)).map(this::of).orElse(IndexEntry.LOWEST);
    }

    /** The ordinal of the value that a cut lies beside. */
    long of(Bound cut) {
        if (!cut.finite()) {
            return cut.equals(Bound.LOWEST) ? IndexEntry.LOWEST : Long.MAX_VALUE;
        }
        return of(cut.value());
    }

    long of(BigDecimal value) {
        return switch (scale) {
            case DATE -> value.longValueExact();
            case TIME, TIMESTAMP, INSTANT ->
                value.movePointRight(MICROSECOND_DIGITS)
                        .setScale(0, RoundingMode.FLOOR)
                        .max(WIDE_DECIMAL.negate())
                        .min(WIDE_DECIMAL)
                        .longValueExact();
            case NUMBER -> value.signum() * bits(value);
            case INTEGER ->
                value.abs().compareTo(WIDE_DECIMAL) <= 0
                        ? value.longValue()
                        : value.signum() * (WIDE + (bits(value) - WIDE_BITS));
        };
    }

    /** Where the values with an ordinal start. */
    Bound start(long ordinal) {
        if (ordinal <= IndexEntry.LOWEST || ordinal == Long.MAX_VALUE) {
            return ordinal < 0 ? Bound.LOWEST : Bound.HIGHEST;
        }
        long size = Math.abs(ordinal);
        return Bound.before(
                switch (scale) {
                    case DATE -> BigDecimal.valueOf(ordinal);
                    case TIME, TIMESTAMP, INSTANT -> BigDecimal.valueOf(ordinal, MICROSECOND_DIGITS);
                    case NUMBER -> ofBits(Long.signum(ordinal), size);
                    case INTEGER ->
                        size <= WIDE
                                ? BigDecimal.valueOf(ordinal)
                                : ofBits(Long.signum(ordinal), size - WIDE + WIDE_BITS);
                });
    }

    /** The values of the ordinals from one up to, but without, another. */
    CheckValueRanges between(long from, long to) {
        return CheckValueRanges.between(start(from), start(to));
    }

    /** Whether some ranges hold the lowest value of an ordinal. */
    boolean within(CheckValueRanges ranges, long ordinal) {
        return ordinal != IndexEntry.NULL && ranges.holdsAbove(start(ordinal));
    }

    /** Whether a row's value may share its ordinal with another. */
    boolean mayShare(long ordinal, Row row, int column) {
        return switch (scale) {
            case INTEGER -> !isOwnOrdinal(ordinal);
            case DATE -> ordinal == IndexEntry.LOWEST;
            case TIMESTAMP, INSTANT ->
                ordinal == IndexEntry.LOWEST || row.length(column) > FRACTION_START + MICROSECOND_DIGITS;
            case NUMBER, TIME -> true;
        };
    }

    /** Whether an ordinal stands for the integer that it is, and no other. */
    static boolean isOwnOrdinal(long ordinal) {
        return -WIDE < ordinal && ordinal < WIDE;
    }

    /** For messages. */
    String spell(long ordinal) {
        Bound start = start(ordinal);
        return start.finite() ? scale.spell(start.value()) : ordinal == IndexEntry.NULL ? "NULL" : "its lowest value";
    }

    /** Whether a value that is not NULL is a whole number of at most 18 digits, in its shortest spelling. */
    static boolean isSmallInteger(Row row, int column) {
        byte[] bytes = row.bytes();
        int end = row.offset(column) + row.length(column);
        int first = row.offset(column) + (row.length(column) > 1 && bytes[row.offset(column)] == '-' ? 1 : 0);
        if (first == end || end - first > DIGITS_THAT_FIT || (bytes[first] == '0' && row.length(column) > 1)) {
            return false;
        }
        for (int at = first; at < end; at++) {
            if (!isDigit(bytes[at])) {
                return false;
            }
        }
        return true;
    }

    static long smallInteger(Row row, int column) {
        int at = row.offset(column);
        return row.bytes()[at] == '-'
                ? -digits(row.bytes(), at + 1, row.length(column) - 1)
                : digits(row.bytes(), at, row.length(column));
    }

    /** MySQL can hold days that do not exist, such as 2024-02-31. They count as the end of the day before them. */
    private long ofDate(byte[] bytes, int at, int length) {
        int year = (int) digits(bytes, at, 4);
        int month = (int) digits(bytes, at + 5, 2);
        int day = (int) digits(bytes, at + 8, 2);
        if (year == 0) {
            return IndexEntry.LOWEST;
        }
        LocalDate first = LocalDate.of(year, Math.max(1, month), 1);
        int days = month == 0 ? 0 : Math.min(day, first.lengthOfMonth());
        long epochDay = first.toEpochDay() + days - 1;
        if (scale == CheckValueScale.DATE) {
            return epochDay;
        }
        if (days != day || day == 0) {
            return (epochDay + 1) * MICROS_IN_A_DAY - 1;
        }
        long micros = (digits(bytes, at + 11, 2) * 60 + digits(bytes, at + 14, 2)) * 60 + digits(bytes, at + 17, 2);
        for (int digit = FRACTION_START; digit < FRACTION_START + MICROSECOND_DIGITS; digit++) {
            micros = 10 * micros + (digit < length ? bytes[at + digit] - '0' : 0);
        }
        return epochDay * MICROS_IN_A_DAY + micros;
    }

    /** The size of a value that is rounded down to the digits which a double keeps, as that double's bits. */
    private static long bits(BigDecimal value) {
        double size = Math.abs(
                value.round(new MathContext(DOUBLE_DIGITS, RoundingMode.FLOOR)).doubleValue());
        return Double.doubleToLongBits(Math.min(size, Double.MAX_VALUE));
    }

    private static BigDecimal ofBits(int sign, long bits) {
        return new BigDecimal(sign * Double.longBitsToDouble(bits)).round(new MathContext(DOUBLE_DIGITS));
    }

    private static boolean isDigit(byte character) {
        return character >= '0' && character <= '9';
    }

    private static long digits(byte[] bytes, int from, int count) {
        long number = 0;
        for (int at = from; at < from + count; at++) {
            number = 10 * number + bytes[at] - '0';
        }
        return number;
    }
}
