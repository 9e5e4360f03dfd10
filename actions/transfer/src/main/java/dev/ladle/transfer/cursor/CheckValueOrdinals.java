package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.DeliveryIndexEntry;
import dev.ladle.transfer.cursor.index.DeliveryIndexSegment;
import dev.ladle.transfer.row.Row;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;

/**
 * Maps check values to longs, called ordinals, that sort in the same order. Two values share an ordinal if they differ by less
 * than a microsecond, or only after the 15th digit; integers up to 4 * 10^18 never do. Ordinals are stored in the index, so
 * this mapping must never change.
 */
record CheckValueOrdinals(CheckColumnType scale) {
    private static final int MICROSECOND_DIGITS = 6;
    private static final long MICROS_IN_A_DAY = 86_400_000_000L;
    private static final int DIGITS_THAT_FIT = 18;
    private static final int DOUBLE_DIGITS = 15;
    private static final int DATE_LENGTH = "2024-02-29".length();
    private static final int FRACTION_START = "2024-02-29 13:14:15.".length();

    /** An integer of smaller magnitude is its own ordinal. Larger ones are rounded to a double. */
    private static final long EXACT_LIMIT = 4_000_000_000_000_000_000L;

    private static final BigDecimal EXACT_LIMIT_DECIMAL = BigDecimal.valueOf(EXACT_LIMIT);
    private static final long EXACT_LIMIT_BITS = Double.doubleToLongBits((double) EXACT_LIMIT);

    /** The ordinal of a row's value. This runs for every row, so integers and dates are parsed from their bytes. */
    long of(Row row, int column) {
        if (row.isNull(column)) {
            return DeliveryIndexEntry.NULL;
        }
        byte[] bytes = row.bytes();
        int at = row.offset(column);
        int length = row.length(column);
        if (scale == CheckColumnType.INTEGER && isSmallInteger(row, column)) {
            return smallInteger(row, column);
        }
        if (scale.hasDate() && length >= DATE_LENGTH && bytes[at + 4] == '-' && isDigit(bytes[at + length - 1])) {
            return ofDate(bytes, at, length);
        }
        return scale.parse(row.text(column)).map(this::of).orElse(DeliveryIndexEntry.LOWEST);
    }

    /** The ordinal of the bound's value, whichever side of that value the bound is on. */
    long of(CheckValueBound bound) {
        if (!bound.finite()) {
            return bound.equals(CheckValueBound.LOWEST) ? DeliveryIndexEntry.LOWEST : Long.MAX_VALUE;
        }
        return of(bound.value());
    }

    long of(BigDecimal value) {
        return switch (scale) {
            case DATE -> value.longValueExact();
            case TIME, TIMESTAMP, INSTANT ->
                value.movePointRight(MICROSECOND_DIGITS)
                        .setScale(0, RoundingMode.FLOOR)
                        .max(EXACT_LIMIT_DECIMAL.negate())
                        .min(EXACT_LIMIT_DECIMAL)
                        .longValueExact();
            case NUMBER -> value.signum() * bits(value);
            case INTEGER ->
                value.abs().compareTo(EXACT_LIMIT_DECIMAL) <= 0
                        ? value.longValue()
                        : value.signum() * (EXACT_LIMIT + (bits(value) - EXACT_LIMIT_BITS));
        };
    }

    /** The bound just before the lowest value that has this ordinal. */
    CheckValueBound start(long ordinal) {
        if (ordinal <= DeliveryIndexEntry.LOWEST || ordinal == Long.MAX_VALUE) {
            return ordinal < 0 ? CheckValueBound.LOWEST : CheckValueBound.HIGHEST;
        }
        long size = Math.abs(ordinal);
        return CheckValueBound.before(
                switch (scale) {
                    case DATE -> BigDecimal.valueOf(ordinal);
                    case TIME, TIMESTAMP, INSTANT -> BigDecimal.valueOf(ordinal, MICROSECOND_DIGITS);
                    case NUMBER -> ofBits(Long.signum(ordinal), size);
                    case INTEGER ->
                        size <= EXACT_LIMIT
                                ? BigDecimal.valueOf(ordinal)
                                : ofBits(Long.signum(ordinal), size - EXACT_LIMIT + EXACT_LIMIT_BITS);
                });
    }

    /** The check values whose ordinals are at least {@code from} and less than {@code to}. */
    CheckValueRanges between(long from, long to) {
        return CheckValueRanges.between(start(from), start(to));
    }

    /** Whether the ranges contain the lowest value that has this ordinal. */
    boolean within(CheckValueRanges ranges, long ordinal) {
        return ordinal != DeliveryIndexEntry.NULL && ranges.containsJustAbove(start(ordinal));
    }

    /** Whether another value could have the same ordinal as this row's. */
    boolean mayShare(long ordinal, Row row, int column) {
        return switch (scale) {
            case INTEGER -> ordinal <= -EXACT_LIMIT || EXACT_LIMIT <= ordinal;
            case DATE -> ordinal == DeliveryIndexEntry.LOWEST;
            case TIMESTAMP, INSTANT ->
                ordinal == DeliveryIndexEntry.LOWEST || row.length(column) > FRACTION_START + MICROSECOND_DIGITS;
            case NUMBER, TIME -> true;
        };
    }

    /** Whether these ordinals of an integer column equal the values themselves. */
    static boolean areExact(DeliveryIndexSegment.Span ordinals) {
        return -EXACT_LIMIT < ordinals.least() && ordinals.greatest() < EXACT_LIMIT;
    }

    /** The ordinal's value, for a message. */
    String format(long ordinal) {
        CheckValueBound start = start(ordinal);
        return start.finite()
                ? scale.format(start.value())
                : ordinal == DeliveryIndexEntry.NULL ? "NULL" : "its lowest value";
    }

    /** Whether a non-NULL value is an integer of at most 18 digits, with no plus sign or leading zero. */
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

    /** MySQL can hold dates that do not exist, such as 2024-02-31. They count as the end of the last real day before. */
    private long ofDate(byte[] bytes, int at, int length) {
        int year = (int) digits(bytes, at, 4);
        int month = (int) digits(bytes, at + 5, 2);
        int day = (int) digits(bytes, at + 8, 2);
        if (year == 0) {
            return DeliveryIndexEntry.LOWEST;
        }
        LocalDate first = LocalDate.of(year, Math.max(1, month), 1);
        int days = month == 0 ? 0 : Math.min(day, first.lengthOfMonth());
        long epochDay = first.toEpochDay() + days - 1;
        if (scale == CheckColumnType.DATE) {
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

    /** Rounds a value down to 15 digits, and returns the bits of its magnitude as a double. They sort as it does. */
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
