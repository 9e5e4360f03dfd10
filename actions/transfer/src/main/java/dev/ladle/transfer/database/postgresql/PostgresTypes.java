package dev.ladle.transfer.database.postgresql;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.database.column.StandardTypes;
import dev.ladle.transfer.database.column.TimeConversions;
import dev.ladle.transfer.database.column.ValueChecks;
import dev.ladle.transfer.database.column.ValueReader;
import dev.ladle.transfer.database.column.ValueWriter;
import dev.ladle.transfer.database.sql.Parameter;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Set;
import java.util.regex.Pattern;
import org.postgresql.PGStatement;

/**
 * PostgreSQL's types. Values go to the server as text of no declared type, which it reads as the column's own. Dates
 * come back as text too, because the driver's classes shift some and cannot hold others.
 */
final class PostgresTypes {
    private static final ValueWriter UNTYPED = new ValueWriter() {
        @Override
        public void write(PreparedStatement statement, int index, String value) throws SQLException {
            statement.setObject(index, value, Types.OTHER);
        }

        @Override
        public void writeNull(PreparedStatement statement, int index, int sqlType) throws SQLException {
            statement.setNull(index, Types.OTHER);
        }
    };
    private static final ValueReader TIMESTAMP = (result, index, row) -> {
        String value = result.getString(index);
        row.add(value == null ? null : TimeConversions.withFraction(value));
    };

    private static final Set<String> TEXTS = Set.of("text", "varchar", "bpchar", "name");
    private static final Set<String> WITHOUT_ORDER = Set.of(
            "json", "jsonpath", "xml", "xid", "cid", "point", "line", "lseg", "box", "path", "polygon", "circle");

    /** Types carried as text that round the fractions within it to a declared scale. */
    private static final Set<String> ROUNDING =
            Set.of("interval", "timetz", "_interval", "_time", "_timetz", "_timestamp", "_timestamptz", "_numeric");

    /** A negative scale is stored in eleven bits, which the driver reads as unsigned. */
    private static final int SCALE_MODULUS = 2048;

    private PostgresTypes() {}

    static ColumnType of(DeclaredColumn declared, Database database) throws SQLException {
        return switch (declared.typeName()) {
            case "int2", "smallserial", "int4", "serial" -> integer(declared.as(Kind.INT));
            case "int8", "bigserial" -> integer(declared.as(Kind.LONG));
            case "oid" ->
                integer(declared.as(Kind.LONG))
                        .checkedBy(ValueChecks.unsigned(32))
                        .selectedAs(name -> "CAST(" + name + " AS bigint)");
            case "float4" -> untyped(StandardTypes.single(declared));
            case "float8" -> untyped(StandardTypes.doubled(declared));
            case "bool" -> untyped(StandardTypes.bool(declared));
            case "bit" -> declared.precision() == 1 ? bit(declared) : other(declared);
            case "numeric" -> numeric(declared);
            case "money" -> money(declared, database);
            case "date" -> viaText(declared.as(Kind.DATE), ValueReader.TEXT);
            case "time" -> viaText(declared.as(Kind.TIME), ValueReader.TEXT);
            case "timestamp" -> viaText(declared.as(Kind.TIMESTAMP), TIMESTAMP);
            case "timestamptz" ->
                ColumnType.of(declared.as(Kind.INSTANT, Types.TIMESTAMP), TIMESTAMP, UNTYPED)
                        .selectedAs(name -> "CAST(" + name + " AT TIME ZONE 'UTC' AS text)")
                        .respelledBy(value -> value.endsWith("infinity") ? value : value + " +00");
            case "bytea" ->
                ColumnType.of(
                                declared.as(Kind.BINARY),
                                ValueReader.BYTES,
                                ValueWriter.BYTES.streamedBy(PGStatement.class, ValueWriter.Streamer.BYTES))
                        .comparedBy((type, name, operator, value) ->
                                Sql.of(name + " " + operator + " ").plus(Sql.of("?", untyped("\\x" + value))));
            case "name" ->
                ColumnType.of(declared.as(Kind.STRING), ValueReader.TEXT, UNTYPED)
                        .checkedBy(ValueChecks.atMostBytes(63));
            case "char" ->
                other(declared)
                        .checkedBy(ValueChecks.that(
                                text -> text.matches("\\p{ASCII}?|\\\\[0-3][0-7]{2}"),
                                "is more than the column's one byte"));
            default ->
                TEXTS.contains(declared.typeName())
                        ? ColumnType.of(declared.as(Kind.STRING), ValueReader.TEXT, UNTYPED)
                        : other(declared);
        };
    }

    /**
     * What psql would print. A cast to text differs from that for some types, such as {@code inet}, and a row of NULLs
     * passes {@code IS NULL}.
     */
    static ColumnType asText(DeclaredColumn declared) {
        if (TEXTS.contains(declared.typeName())) {
            return StandardTypes.text(declared);
        }
        return ColumnType.of(declared.sized(0, 0).as(Kind.STRING, Types.VARCHAR), ValueReader.TEXT, UNTYPED)
                .selectedAs(name -> "CASE WHEN " + name + " IS DISTINCT FROM NULL THEN concat(" + name + ") END");
    }

    private static ColumnType other(DeclaredColumn declared) {
        ColumnType type = asText(declared);
        String name = declared.typeName();
        if (ROUNDING.contains(name) && declared.precision() > 0) {
            int scale = Math.max(scale(declared), 0);
            Pattern finer = Pattern.compile("\\.\\d{" + scale + "}0*[1-9]");
            type = type.checkedBy(ValueChecks.that(
                            text -> !finer.matcher(text).find(),
                            "is more exact than the column's " + scale + " digits after the point")
                    .roundedByDatabase());
        }
        boolean ordered = !WITHOUT_ORDER.contains(name) && !name.startsWith("_") && declared.sqlType() != Types.STRUCT;
        return ordered ? type : type.unordered();
    }

    /** A bound may lie outside the column's range, or have a fraction. As a bigint it can still use an index. */
    private static ColumnType integer(Column column) {
        return ColumnType.of(column, ValueReader.TEXT, UNTYPED).comparedBy((type, name, operator, value) -> {
            BigDecimal number = new BigDecimal(value);
            boolean fits = number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE;
            return Sql.of(name + " " + operator + " ")
                    .plus(Sql.of(fits ? "CAST(? AS bigint)" : "CAST(? AS numeric)", untyped(value)));
        });
    }

    private static ColumnType bit(DeclaredColumn declared) {
        return untyped(StandardTypes.bool(declared))
                .selectedAs(name -> "(" + name + " = B'1')")
                .respelledBy(value -> value.equals("true") ? "1" : "0");
    }

    private static ColumnType numeric(DeclaredColumn declared) {
        return viaText(declared.sized(declared.precision(), scale(declared)).as(Kind.DECIMAL), ValueReader.TEXT);
    }

    private static int scale(DeclaredColumn declared) {
        return declared.scale() > SCALE_MODULUS / 2 ? declared.scale() - SCALE_MODULUS : declared.scale();
    }

    /** Money's own text follows the server's locale, in which a point may separate thousands. */
    private static ColumnType money(DeclaredColumn declared, Database database) throws SQLException {
        String one =
                database.strings("SELECT CAST(CAST(1 AS money) AS numeric)").get(0);
        Column column = declared.sized(19, new BigDecimal(one).scale()).as(Kind.DECIMAL, Types.NUMERIC);
        return ColumnType.of(column, ValueReader.TEXT, UNTYPED)
                .selectedAs(name -> "CAST(CAST(" + name + " AS numeric) AS text)")
                .writtenAs("CAST(CAST(? AS numeric) AS money)");
    }

    private static ColumnType viaText(Column column, ValueReader reader) {
        return ColumnType.of(column, reader, UNTYPED).selectedAs(name -> "CAST(" + name + " AS text)");
    }

    private static ColumnType untyped(ColumnType standard) {
        return ColumnType.of(standard.column(), standard.reader(), UNTYPED);
    }

    private static Parameter untyped(String value) {
        return new Parameter(value, (statement, index) -> UNTYPED.write(statement, index, value));
    }
}
