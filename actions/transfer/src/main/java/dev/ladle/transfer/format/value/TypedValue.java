package dev.ladle.transfer.format.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.ValueException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Set;

/**
 * Reads a row's value as a number, a boolean, a date or a time. Each getter returns the value exactly or throws: nothing
 * is rounded or cut.
 *
 * <p>One instance serves one column and one thread, and is pointed {@link #at} each value in turn. The getters that
 * return primitives, dates and times create no object for ordinary values.
 */
public final class TypedValue {
    /** More than any database keeps on either side of the point. Expanding a larger exponent would take minutes. */
    private static final int MOST_DIGITS = 150_000;

    private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

    private final Kind kind;
    private final Refusal refusal;
    private final MutableDateTime dateTime = new MutableDateTime();
    private final TimeOfDay timeOfDay = new TimeOfDay();
    private byte[] bytes = {};
    private int from;
    private int to;

    /** Words the error for a value that does not fit, so that a destination can add its own column and advice. */
    @FunctionalInterface
    public interface Refusal {
        /**
         * Returns the exception to throw.
         *
         * @param value quoted and shortened for a message
         * @param problem the rest of a sentence that starts with the value, such as "is not a whole number"
         */
        RuntimeException of(String value, String problem);
    }

    /** The getters throw a {@link ValueException} that names the column, the value and the cause. */
    public TypedValue(Column column) {
        this(column.kind(), (value, problem) -> new ValueException(column, value + " " + problem + "."));
    }

    public TypedValue(Kind kind, Refusal refusal) {
        this.kind = kind;
        this.refusal = refusal;
    }

    /** Points at a value that is not NULL. It stays valid until the row changes. */
    public TypedValue at(Row row, int column) {
        row.load(column);
        // A row keeps its buffer, and storing a reference costs the garbage collector's write barrier.
        if (bytes != row.bytes()) {
            bytes = row.bytes();
        }
        from = row.offset(column);
        to = from + row.length(column);
        return this;
    }

    /** Points at a value that is in no row, such as one from the command line. */
    public TypedValue at(String text) {
        bytes = text.getBytes(UTF_8);
        from = 0;
        to = bytes.length;
        return this;
    }

    /** The array that holds the value, between {@link #from} and {@link #to}. */
    public byte[] bytes() {
        return bytes;
    }

    public int from() {
        return from;
    }

    public int to() {
        return to;
    }

    public String asText() {
        return Utf8.decode(bytes, from, to);
    }

    public boolean asBoolean() {
        if (kind == Kind.BOOLEAN && (bytes[from] == 't' || bytes[from] == 'f')) {
            return bytes[from] == 't';
        }
        return switch (asText().toLowerCase(Locale.ROOT)) {
            case "true", "1" -> true;
            case "false", "0" -> false;
            default -> throw refuse("is neither true, false, 1 nor 0");
        };
    }

    /** A whole number that fits a signed type of so many bits, up to 64. */
    public long asLong(int bits) {
        long lowest = -1L << (bits - 1);
        long small = NumberText.unscaled(bytes, from, to, 0);
        if (small != NumberText.NOT_SMALL && small >= lowest && small <= ~lowest) {
            return small;
        }
        return asLongSlowly(bits, lowest);
    }

    private long asLongSlowly(int bits, long lowest) {
        BigInteger number = asBigInteger();
        if (number.bitLength() >= bits) {
            throw refuse("is outside the range " + lowest + " to " + ~lowest);
        }
        return number.longValue();
    }

    public BigInteger asBigInteger() {
        try {
            return asDecimal().toBigIntegerExact();
        } catch (ArithmeticException e) {
            throw refuse("is not a whole number");
        }
    }

    /** Spaces around the number are ignored. A boolean counts as 1 or 0, since MySQL's is a small integer. */
    public BigDecimal asDecimal() {
        String text = asText().strip();
        if (text.equals("true") || text.equals("false")) {
            return text.equals("true") ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        try {
            if (text.length() <= 2 * MOST_DIGITS) {
                BigDecimal number = new BigDecimal(text);
                if (Math.abs((long) number.scale()) <= MOST_DIGITS) {
                    return number;
                }
            }
        } catch (NumberFormatException e) {
            throw refuse(isNotFinite() ? "is not a finite number" : "is not a number");
        }
        throw refuse("has more than " + MOST_DIGITS + " digits");
    }

    /** The number with exactly this scale. */
    public BigDecimal asDecimal(int precision, int scale) {
        BigDecimal number = asDecimal();
        if (!NumberText.fits(number, precision, scale)) {
            throw refuse("does not fit " + precision + " digits, " + scale + " of them after the point");
        }
        return number.setScale(scale);
    }

    /**
     * The unscaled value of {@link #asDecimal(int, int)}, without creating an object. It is {@link NumberText#NOT_SMALL}
     * if only that method can tell, as for a number of more than 18 digits.
     */
    public long asUnscaled(int precision, int scale) {
        long small = NumberText.unscaled(bytes, from, to, scale);
        boolean fits = precision >= NumberText.LONG_DIGITS || Math.abs(small) < NumberText.powerOfTen(precision);
        return fits ? small : NumberText.NOT_SMALL;
    }

    /** Whether the value is {@code NaN} or an infinity. Of the numeric getters, only those for floats accept these. */
    public boolean isNotFinite() {
        return NOT_FINITE.contains(asText().strip());
    }

    /** A number of another kind counts as exact if the float is printed with the same digits. */
    public float asFloat() {
        if (kind == Kind.FLOAT) {
            return NumberText.parseFloat(bytes, from, to);
        }
        float nearest = Float.parseFloat(floatingText());
        requireSameDigits(Float.toString(nearest), "float");
        return nearest;
    }

    /** As {@link #asFloat}. A float keeps its printed digits, so that 0.1 stays 0.1. */
    public double asDouble() {
        if (kind == Kind.FLOAT || kind == Kind.DOUBLE) {
            return NumberText.parseDouble(bytes, from, to);
        }
        double nearest = Double.parseDouble(floatingText());
        requireSameDigits(Double.toString(nearest), "double");
        return nearest;
    }

    /** A date, or a timestamp at midnight. The result is valid until the next call. */
    public MutableDateTime asDate() {
        if (!asDateTime().midnight()) {
            throw refuse("has a time of day, which a date would lose");
        }
        return dateTime;
    }

    /** A timestamp, a date at midnight, or an instant's time in UTC. The result is valid until the next call. */
    public MutableDateTime asDateTime() {
        if (!dateTime.parseRegular(bytes, from, to)) {
            throw refuse("is not a date of the calendar, such as 2024-02-29 or 2024-02-29 13:14:15");
        }
        return dateTime;
    }

    /** The nanoseconds since midnight. MySQL's times that are negative or exceed a day are refused. */
    public long asNanoOfDay() {
        long nanos = timeOfDay.parse(bytes, from, TimeOfDay.withoutBarePoint(bytes, from, to));
        if (nanos < 0 || nanos >= TimeOfDay.NANOS_PER_DAY) {
            throw refuse("is not a time of day, from 00:00:00 to 23:59:59");
        }
        return nanos;
    }

    /** The error for the current value, for a limit that only the caller knows. */
    public RuntimeException refuse(String problem) {
        return refusal.of(shown(), problem);
    }

    /** The value for a message. */
    public String shown() {
        return Utf8.shown(bytes, from, to);
    }

    /** A BigDecimal has no negative zero, so the sign is taken from the text. */
    private String floatingText() {
        String text = asText().strip();
        return isNotFinite()
                ? text
                : (text.startsWith("-") ? "-" : "") + asDecimal().abs();
    }

    private void requireSameDigits(String nearest, String type) {
        if (!isNotFinite() && (NOT_FINITE.contains(nearest) || asDecimal().compareTo(new BigDecimal(nearest)) != 0)) {
            throw refuse("would become " + nearest + " as a " + type);
        }
    }
}
