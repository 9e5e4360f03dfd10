package dev.ladle.transfer.source;

import dev.ladle.transfer.database.column.TimeConversions;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.format.value.TypedValue;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.ValueException;
import java.math.BigDecimal;
import java.sql.Types;
import java.time.LocalTime;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Java types to which users may map columns. A value is converted exactly or refused; only Float and Double round. */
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
                .orElseThrow(() -> new TransferException(TransferOption.MAP_COLUMN_JAVA + " maps " + column + " to "
                        + name
                        + ", which is none of "
                        + Stream.of(values()).map(type -> type.javaName).collect(Collectors.joining(", ")) + "."));
    }

    /** Whether the column's values need no conversion. */
    boolean isTypeOf(Column column) {
        return column.kind() == kind || (this == TIMESTAMP && column.kind() == Kind.INSTANT);
    }

    Column applyTo(Column column) {
        if (column.kind() == Kind.BINARY || (this == BYTES && column.kind() != Kind.STRING)) {
            throw new TransferException(TransferOption.MAP_COLUMN_JAVA + " cannot make a " + javaName
                    + " of the column " + column.name() + ", which has the type " + column.typeName() + ".");
        }
        return new Column(
                column.name(), kind, sqlType, column.typeName(), 0, this == TIMESTAMP ? 9 : 0, column.nullable());
    }

    /** A cursor for the values that are to be {@link #convert converted}. One serves all columns. */
    static TypedValue newCursor() {
        return new TypedValue(Kind.STRING, (shown, problem) -> new IllegalArgumentException(problem));
    }

    String convert(TypedValue value, Column from) {
        try {
            return switch (this) {
                case STRING, BYTES -> value.asText();
                case INTEGER -> Long.toString(value.asLong(Integer.SIZE));
                case LONG -> Long.toString(value.asLong(Long.SIZE));
                case FLOAT -> Float.toString((float) rounded(value, BigDecimal::floatValue));
                case DOUBLE -> Double.toString(rounded(value, BigDecimal::doubleValue));
                case BOOLEAN -> truth(value);
                case DECIMAL ->
                    value.isNotFinite()
                            ? value.asText().strip()
                            : value.asDecimal().toPlainString();
                case DATE ->
                    TimeConversions.spell(value.asDate().toLocalDateTime().toLocalDate());
                case TIME -> TimeConversions.spell(LocalTime.ofNanoOfDay(value.asNanoOfDay()));
                case TIMESTAMP -> TimeConversions.spell(value.asDateTime().toLocalDateTime());
            };
        } catch (IllegalArgumentException e) {
            String text = value.asText();
            throw new ValueException(
                    from,
                    TransferOption.MAP_COLUMN_JAVA + " asks for " + javaName + ", which cannot hold "
                            + (text.length() > 80 ? text.substring(0, 80) + "..." : text) + " exactly.");
        }
    }

    private static double rounded(TypedValue value, ToDoubleFunction<BigDecimal> rounding) {
        if (value.isNotFinite()) {
            return value.asDouble();
        }
        BigDecimal number = value.asDecimal();
        double rounded = rounding.applyAsDouble(number);
        if (Double.isInfinite(rounded) || (rounded == 0 && number.signum() != 0)) {
            throw value.refuse("is out of range");
        }
        return rounded;
    }

    private static String truth(TypedValue value) {
        return switch (value.asText().strip().toLowerCase(Locale.ROOT)) {
            case "1", "true", "t", "yes", "y" -> "true";
            case "0", "false", "f", "no", "n" -> "false";
            default -> throw value.refuse("is no boolean");
        };
    }
}
