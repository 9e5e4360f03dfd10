package dev.ladle.transfer.database.column;

import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.ValueException;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/** Column types by what JDBC 4.2 promises of any driver. */
public final class StandardTypes {
    private static final int LONG_DIGITS = 18;

    private StandardTypes() {}

    public static ColumnType of(DeclaredColumn declared) {
        return switch (declared.sqlType()) {
            case Types.BOOLEAN -> bool(declared);
            case Types.BIT -> declared.precision() > 1 ? text(declared) : bool(declared);
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> integer(declared.as(Kind.INT));
            case Types.BIGINT -> integer(declared.as(Kind.LONG));
            case Types.REAL -> single(declared);
            case Types.FLOAT, Types.DOUBLE -> doubled(declared);
            case Types.NUMERIC, Types.DECIMAL -> decimal(declared);
            case Types.DATE -> date(declared);
            case Types.TIME -> time(declared);
            case Types.TIMESTAMP -> timestamp(declared);
            case Types.TIMESTAMP_WITH_TIMEZONE -> instant(declared);
            case Types.BINARY ->
                bytes(declared)
                        .checkedBy(
                                declared.precision() == 0
                                        ? ValueCheck.NONE
                                        : ValueChecks.exactlyBytes(declared.precision()));
            case Types.VARBINARY -> bytes(declared);
            case Types.LONGVARBINARY, Types.BLOB -> bytes(declared).unordered();
            case Types.CHAR, Types.VARCHAR -> text(declared);
            case Types.NCHAR, Types.NVARCHAR -> national(declared);
            case Types.LONGNVARCHAR, Types.NCLOB -> national(declared).unordered();
            default -> other(declared);
        };
    }

    public static ColumnType text(DeclaredColumn declared) {
        return ColumnType.of(declared.as(Kind.STRING), ValueReader.TEXT, ValueWriter.TEXT);
    }

    /** An ordinary string parameter may pass through the database's code page, and lose what that lacks. */
    private static ColumnType national(DeclaredColumn declared) {
        return ColumnType.of(declared.as(Kind.STRING), ValueReader.TEXT, PreparedStatement::setNString);
    }

    /** A driver that has no text for a type may answer null for a value that is there. */
    private static ColumnType other(DeclaredColumn declared) {
        Column column = declared.as(Kind.STRING);
        ValueReader reader = (result, index, row) -> {
            String value = result.getString(index);
            if (value == null && !result.wasNull()) {
                throw new ValueException(
                        column,
                        "the driver has no text for the type " + column.typeName() + ". Convert it in a "
                                + TransferOption.QUERY + ", or leave it out with " + TransferOption.COLUMNS + ".");
            }
            row.add(value);
        };
        return ColumnType.of(column, reader, ValueWriter.TEXT).unordered();
    }

    public static ColumnType bytes(DeclaredColumn declared) {
        return ColumnType.of(declared.as(Kind.BINARY), ValueReader.BYTES, ValueWriter.BYTES);
    }

    public static ColumnType bool(DeclaredColumn declared) {
        return ColumnType.of(
                declared.as(Kind.BOOLEAN),
                (result, index, row) -> {
                    boolean value = result.getBoolean(index);
                    row.add(result.wasNull() ? null : Boolean.toString(value));
                },
                (statement, index, value) -> statement.setBoolean(index, Boolean.parseBoolean(value)));
    }

    private static ColumnType integer(Column column) {
        return ColumnType.of(
                        column,
                        (result, index, row) -> {
                            long value = result.getLong(index);
                            row.add(result.wasNull() ? null : Long.toString(value));
                        },
                        (statement, index, value) -> {
                            if (value.length() <= LONG_DIGITS && value.indexOf('.') < 0) {
                                statement.setLong(index, Long.parseLong(value));
                            } else {
                                statement.setBigDecimal(index, new BigDecimal(value));
                            }
                        })
                // A parameter must lie in the column's range, and SQL Server takes only 2,100 of them.
                .comparedBy((type, name, operator, value) ->
                        Sql.of(name + " " + operator + " " + new BigDecimal(value).toPlainString()));
    }

    public static ColumnType single(DeclaredColumn declared) {
        return ColumnType.of(
                declared.as(Kind.FLOAT, Types.REAL),
                (result, index, row) -> {
                    float value = result.getFloat(index);
                    row.add(result.wasNull() ? null : Float.toString(value));
                },
                (statement, index, value) -> statement.setFloat(index, Float.parseFloat(value)));
    }

    public static ColumnType doubled(DeclaredColumn declared) {
        return ColumnType.of(
                declared.as(Kind.DOUBLE, Types.DOUBLE),
                (result, index, row) -> {
                    double value = result.getDouble(index);
                    row.add(result.wasNull() ? null : Double.toString(value));
                },
                (statement, index, value) -> statement.setDouble(index, Double.parseDouble(value)));
    }

    public static ColumnType decimal(DeclaredColumn declared) {
        return ColumnType.of(
                declared.as(Kind.DECIMAL),
                (result, index, row) -> {
                    BigDecimal value = result.getBigDecimal(index);
                    row.add(value == null ? null : value.toPlainString());
                },
                ValueWriter.NUMBER);
    }

    public static ColumnType date(DeclaredColumn declared) {
        return ColumnType.of(
                declared.as(Kind.DATE),
                (result, index, row) -> {
                    LocalDate value = result.getObject(index, LocalDate.class);
                    row.add(value == null ? null : TimeConversions.spell(value));
                },
                (statement, index, value) ->
                        statement.setObject(index, TimeConversions.parse(value).toLocalDate()));
    }

    public static ColumnType time(DeclaredColumn declared) {
        return ColumnType.of(
                declared.as(Kind.TIME),
                (result, index, row) -> {
                    LocalTime value = result.getObject(index, LocalTime.class);
                    row.add(value == null ? null : TimeConversions.spell(value));
                },
                (statement, index, value) -> statement.setObject(index, LocalTime.parse(value)));
    }

    public static ColumnType timestamp(DeclaredColumn declared) {
        return ColumnType.of(
                declared.as(Kind.TIMESTAMP, Types.TIMESTAMP),
                (result, index, row) -> {
                    LocalDateTime value = result.getObject(index, LocalDateTime.class);
                    row.add(value == null ? null : TimeConversions.spell(value));
                },
                (statement, index, value) -> statement.setObject(index, TimeConversions.parse(value)));
    }

    public static ColumnType instant(DeclaredColumn declared) {
        return ColumnType.of(
                declared.as(Kind.INSTANT, Types.TIMESTAMP),
                (result, index, row) -> {
                    OffsetDateTime value = result.getObject(index, OffsetDateTime.class);
                    row.add(
                            value == null
                                    ? null
                                    : TimeConversions.spell(
                                            LocalDateTime.ofInstant(value.toInstant(), ZoneOffset.UTC)));
                },
                (statement, index, value) ->
                        statement.setObject(index, TimeConversions.parse(value).atOffset(ZoneOffset.UTC)));
    }
}
