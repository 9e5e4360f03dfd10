package dev.ladle.transfer.source;

import dev.ladle.transfer.database.column.TimeConversions;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.ValueException;
import java.math.BigDecimal;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The types of {@code --map-column-java}. A value is converted exactly or refused; only Float and Double round. */
enum JavaTypeMapping {
    STRING(Kind.STRING, Types.VARCHAR, "String", "java.lang.String"),
    INTEGER(Kind.INT, Types.INTEGER, "Integer", "java.lang.Integer"),
    LONG(Kind.LONG, Types.BIGINT, "Long", "java.lang.Long"),
    FLOAT(Kind.FLOAT, Types.REAL, "Float", "java.lang.Float"),
    DOUBLE(Kind.DOUBLE, Types.DOUBLE, "Double", "java.lang.Double"),
    BOOLEAN(Kind.BOOLEAN, Types.BIT, "Boolean", "java.lang.Boolean"),
    DECIMAL(Kind.DECIMAL, Types.NUMERIC, "java.math.BigDecimal", "BigDecimal"),
    DATE(Kind.DATE, Types.DATE, "java.sql.Date", "Date"),
    TIME(Kind.TIME, Types.TIME, "java.sql.Time", "Time"),
    TIMESTAMP(Kind.TIMESTAMP, Types.TIMESTAMP, "java.sql.Timestamp", "Timestamp"),
    BYTES(Kind.BINARY, Types.VARBINARY, "BytesWritable", "org.apache.hadoop.io.BytesWritable");

    /** More digits than any database's decimal has on either side of its point, yet too few to fill the heap. */
    private static final int LONGEST_DECIMAL = 200_000;

    private final Kind kind;
    private final int sqlType;
    private final String javaName;
    private final String otherName;

    JavaTypeMapping(Kind kind, int sqlType, String javaName, String otherName) {
        this.kind = kind;
        this.sqlType = sqlType;
        this.javaName = javaName;
        this.otherName = otherName;
    }

    static JavaTypeMapping named(String name, String column) {
        return Stream.of(values())
                .filter(type -> type.javaName.equals(name) || type.otherName.equals(name))
                .findFirst()
                .orElseThrow(() -> new TransferException("--map-column-java maps " + column + " to " + name
                        + ", which is none of "
                        + Stream.of(values()).map(type -> type.javaName).collect(Collectors.joining(", ")) + "."));
    }

    /** Whether the column's values need no conversion. */
    boolean isTypeOf(Column column) {
        return column.kind() == kind || (this == TIMESTAMP && column.kind() == Kind.INSTANT);
    }

    Column applyTo(Column column) {
        if (column.kind() == Kind.BINARY || (this == BYTES && column.kind() != Kind.STRING)) {
            throw new TransferException("--map-column-java cannot make a " + javaName + " of the column "
                    + column.name() + ", which has the type " + column.typeName() + ".");
        }
        return new Column(
                column.name(), kind, sqlType, column.typeName(), 0, this == TIMESTAMP ? 9 : 0, column.nullable());
    }

    String convert(String value, Column from) {
        try {
            return switch (this) {
                case STRING, BYTES -> value;
                case INTEGER -> Integer.toString(number(value, from).intValueExact());
                case LONG -> Long.toString(number(value, from).longValueExact());
                case FLOAT -> Float.toString((float) inRange(value, from, number -> number.floatValue()));
                case DOUBLE -> Double.toString(inRange(value, from, BigDecimal::doubleValue));
                case BOOLEAN -> toBoolean(value);
                case DECIMAL -> isSpecial(value) ? value : number(value, from).toPlainString();
                case DATE -> TimeConversions.spell(toDate(TimeConversions.parse(value)));
                case TIME -> TimeConversions.spell(LocalTime.parse(value));
                case TIMESTAMP -> TimeConversions.spell(TimeConversions.parse(value));
            };
        } catch (ArithmeticException | IllegalArgumentException | DateTimeException e) {
            throw new ValueException(
                    from,
                    "--map-column-java asks for " + javaName + ", which cannot hold "
                            + (value.length() > 80 ? value.substring(0, 80) + "..." : value) + " exactly.");
        }
    }

    private static BigDecimal number(String value, Column from) {
        if (from.kind() == Kind.BOOLEAN && (value.equals("true") || value.equals("false"))) {
            return value.equals("true") ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        BigDecimal number = new BigDecimal(value.strip());
        if (number.scale() > LONGEST_DECIMAL || number.scale() < -LONGEST_DECIMAL) {
            throw new ArithmeticException();
        }
        return number;
    }

    private static double inRange(String value, Column from, ToDoubleFunction<BigDecimal> rounding) {
        if (isSpecial(value)) {
            return Double.parseDouble(value);
        }
        BigDecimal number = number(value, from);
        double rounded = rounding.applyAsDouble(number);
        if (Double.isInfinite(rounded) || (rounded == 0 && number.signum() != 0)) {
            throw new ArithmeticException();
        }
        return rounded;
    }

    private static boolean isSpecial(String value) {
        return value.equals("NaN") || value.equals("Infinity") || value.equals("-Infinity");
    }

    private static String toBoolean(String value) {
        return switch (value.strip().toLowerCase(Locale.ROOT)) {
            case "1", "true", "t", "yes", "y" -> "true";
            case "0", "false", "f", "no", "n" -> "false";
            default -> throw new IllegalArgumentException();
        };
    }

    private static LocalDate toDate(LocalDateTime time) {
        if (!time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new ArithmeticException();
        }
        return time.toLocalDate();
    }
}
