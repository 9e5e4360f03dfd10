package dev.ladle.transfer.database.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.format.value.NumberText;
import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.row.Column;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.Types;
import java.util.Optional;
import java.util.function.Predicate;

/** The limits that most databases share. The common cases look at bytes and make no object. */
public final class ValueChecks {
    private ValueChecks() {}

    /** What a column's kind, precision and scale imply. */
    public static ValueCheck of(Column column) {
        return switch (column.kind()) {
            case INT -> signed(column.sqlType() == Types.SMALLINT ? 16 : 32);
            case LONG -> signed(64);
            case DECIMAL -> column.precision() == 0 ? ValueCheck.NONE : digits(column.precision(), column.scale());
            case STRING -> characters(column);
            case TIME, TIMESTAMP, INSTANT -> fraction(column.scale());
            case BOOLEAN -> that(text -> text.equals("true") || text.equals("false"), "is neither true nor false");
            case FLOAT, DOUBLE, BINARY, DATE -> ValueCheck.NONE;
        };
    }

    public static ValueCheck that(Predicate<String> accepted, String problem) {
        return (bytes, start, end) ->
                accepted.test(new String(bytes, start, end - start, UTF_8)) ? Optional.empty() : Optional.of(problem);
    }

    public static ValueCheck signed(int bits) {
        BigInteger half = BigInteger.ONE.shiftLeft(bits - 1);
        return between(half.negate(), half.subtract(BigInteger.ONE));
    }

    public static ValueCheck unsigned(int bits) {
        return between(BigInteger.ZERO, BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE));
    }

    private static ValueCheck between(BigInteger lowest, BigInteger highest) {
        int safeDigits = highest.toString().length() - 1;
        ValueCheck exact = that(
                text -> {
                    BigInteger value = new BigInteger(text);
                    return value.compareTo(lowest) >= 0 && value.compareTo(highest) <= 0;
                },
                "is outside the column's range, " + lowest + " to " + highest);
        boolean signed = lowest.signum() < 0;
        return (bytes, start, end) -> end - start <= safeDigits && (signed || bytes[start] != '-')
                ? Optional.empty()
                : exact.problem(bytes, start, end);
    }

    /** A decimal of so many digits, so many of them after the point. */
    public static ValueCheck digits(int precision, int scale) {
        ValueCheck exact = that(
                text -> NumberText.fits(new BigDecimal(text), precision, scale),
                "does not fit " + precision + " digits, " + scale + " of them after the point, without rounding");
        // NaN and the infinities pass, since a database that lacks them refuses them itself.
        ValueCheck quick = (bytes, start, end) ->
                bytes[end - 1] > '9' || NumberText.fitsAsWritten(bytes, start, end, precision, scale)
                        ? Optional.empty()
                        : exact.problem(bytes, start, end);
        // Databases round half away from zero. It is done here, since the result may still be too large.
        return quick.roundedBy(text -> exact.rounded(
                new BigDecimal(text).setScale(scale, RoundingMode.HALF_UP).toPlainString()));
    }

    /** A time with at most so many digits after the point. */
    public static ValueCheck fraction(int scale) {
        Optional<String> problem = Optional.of(
                scale == 0
                        ? "has a fraction of a second, and the column keeps whole seconds"
                        : "is more exact than the column's " + scale + " digits after the point");
        ValueCheck exact = (bytes, start, end) -> {
            int point = start;
            while (point < end && bytes[point] != '.') {
                point++;
            }
            for (int at = point + 1; at < end && bytes[at] >= '0' && bytes[at] <= '9'; at++) {
                if (at - point > scale && bytes[at] != '0') {
                    return problem;
                }
            }
            return Optional.empty();
        };
        return exact.roundedByDatabase();
    }

    /** Databases cut surplus blanks off silently. That changes nothing only in a column that pads with blanks. */
    private static ValueCheck characters(Column column) {
        boolean padded = ColumnType.pads(column);
        boolean limited = padded || column.sqlType() == Types.VARCHAR || column.sqlType() == Types.NVARCHAR;
        int limit = column.precision();
        if (!limited || limit == 0) {
            return ValueCheck.NONE;
        }
        return (bytes, start, end) -> {
            if (end - start <= limit) {
                return Optional.empty();
            }
            int last = end;
            while (padded && last > start && bytes[last - 1] == ' ') {
                last--;
            }
            int characters = Utf8.characters(bytes, start, last);
            return characters <= limit
                    ? Optional.empty()
                    : Optional.of("has " + characters + " characters, and the column holds " + limit);
        };
    }

    public static ValueCheck atMostBytes(long limit) {
        return (bytes, start, end) -> end - start <= limit
                ? Optional.empty()
                : Optional.of("has " + (end - start) + " bytes, and the column holds " + limit);
    }

    /** For a column that would fill a shorter value up with zeros. */
    public static ValueCheck exactlyBytes(int length) {
        return (bytes, start, end) -> end - start == length
                ? Optional.empty()
                : Optional.of("has " + (end - start) + " bytes, and the column holds exactly " + length);
    }
}
