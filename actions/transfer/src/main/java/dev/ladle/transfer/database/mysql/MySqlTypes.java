package dev.ladle.transfer.database.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.database.column.TimeConversions;
import dev.ladle.transfer.database.column.ValueCheck;
import dev.ladle.transfer.database.column.ValueChecks;
import dev.ladle.transfer.database.column.ValueReader;
import dev.ladle.transfer.database.column.ValueWriter;
import dev.ladle.transfer.database.sql.Parameter;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.ValueException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The types of MySQL and MariaDB. All but binary values are read from the server's own text: the drivers' classes cannot
 * hold zero dates, long times or unsigned numbers. The type numbers are those that Connector/J gave Sqoop.
 */
public final class MySqlTypes {
    private static final Pattern MEMBER = Pattern.compile("'((?:[^']|'')*+)'");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)");

    private static final Pattern FOUR_BYTES = Pattern.compile("[\\x{10000}-\\x{10FFFF}]");

    private static final int MOST_FLOAT_DECIMALS = 30;
    private static final Set<String> DATED = Set.of("DATE", "DATETIME", "TIMESTAMP");
    private static final Set<String> SHAPES = Set.of(
            "POINT",
            "LINESTRING",
            "POLYGON",
            "MULTIPOINT",
            "MULTILINESTRING",
            "MULTIPOLYGON",
            "GEOMETRYCOLLECTION",
            "GEOMCOLLECTION");

    // Connector/J reads a stream of text twice, and sends the second, empty reading.
    private static final ValueWriter STREAMED_TEXT =
            ValueWriter.TEXT.streamedBy(org.mariadb.jdbc.Statement.class, ValueWriter.Streamer.TEXT);
    private static final ValueWriter STREAMED_BYTES =
            ValueWriter.BYTES.streamedBy(org.mariadb.jdbc.Statement.class, ValueWriter.Streamer.BYTES);

    private final boolean tinyIntIsBoolean;
    private final boolean zeroDatesAreNull;
    private final boolean timestampIsInstant;

    MySqlTypes(ConnectionOptions options) {
        MySqlDriverOptions given = new MySqlDriverOptions(options);
        tinyIntIsBoolean = given.tinyIntIsBoolean();
        zeroDatesAreNull = given.zeroDatesAreNull();
        timestampIsInstant = given.preservesInstants().orElse(true);
    }

    ColumnType of(DeclaredColumn declared) {
        boolean unsigned = declared.typeName().endsWith(" UNSIGNED");
        return switch (base(declared.typeName())) {
            case "BOOLEAN" -> bool(declared, ValueChecks.signed(8));
            case "TINYINT" ->
                tinyIntIsBoolean && declared.precision() == 1 && !unsigned
                        ? bool(declared, ValueChecks.signed(8))
                        : integer(declared.as(Kind.INT, Types.TINYINT), 8);
            case "SMALLINT" -> integer(declared.as(Kind.INT, Types.SMALLINT), 16);
            case "MEDIUMINT" -> integer(declared.as(Kind.INT, Types.INTEGER), 24);
            case "INT", "INTEGER" ->
                integer(unsigned ? declared.as(Kind.LONG, Types.BIGINT) : declared.as(Kind.INT, Types.INTEGER), 32);
            case "BIGINT" -> integer(declared.as(Kind.LONG, Types.BIGINT), 64);
            case "BIT" -> bit(declared);
            case "YEAR" -> year(declared);
            case "DECIMAL" -> viaText(declared.as(Kind.DECIMAL, Types.DECIMAL), ValueWriter.NUMBER);
            case "FLOAT" ->
                floating(declared.as(Kind.FLOAT, Types.REAL))
                        // The server compares and range-checks a float as the double that it widens to.
                        .respelledBy(value -> Double.toString(Float.parseFloat(value)));
            case "DOUBLE" -> floating(declared.as(Kind.DOUBLE, Types.DOUBLE));
            case "DATE" -> calendar(dated(declared).as(Kind.DATE, Types.DATE));
            case "TIME" -> viaText(declared.as(Kind.TIME, Types.TIME), ValueWriter.TEXT);
            case "DATETIME" -> calendar(dated(declared).as(Kind.TIMESTAMP, Types.TIMESTAMP));
            case "TIMESTAMP" ->
                timestampIsInstant
                        ? MySqlInstants.of(
                                viaText(dated(declared).as(Kind.INSTANT, Types.TIMESTAMP), ValueWriter.NUMBER))
                        : calendar(dated(declared).as(Kind.TIMESTAMP, Types.TIMESTAMP));
            default -> stringType(declared);
        };
    }

    private static ColumnType stringType(DeclaredColumn declared) {
        return switch (base(declared.typeName())) {
            case "CHAR" -> text(declared, Types.CHAR);
            case "VARCHAR" -> text(declared, Types.VARCHAR);
            case "ENUM", "SET" -> enumOrSet(declared);
            case "TINYTEXT" -> longText(declared, Types.VARCHAR, 255);
            case "TEXT" -> longText(declared, Types.LONGVARCHAR, 65_535);
            case "MEDIUMTEXT" -> longText(declared, Types.LONGVARCHAR, 16_777_215);
            case "LONGTEXT" -> text(declared.sized(0, 0), Types.LONGVARCHAR);
            case "JSON" -> text(declared.sized(0, 0), Types.LONGVARCHAR).unordered();
            case "BINARY" -> bytes(declared, Types.BINARY).checkedBy(ValueChecks.exactlyBytes(declared.precision()));
            case "VARBINARY" ->
                bytes(declared, Types.VARBINARY).checkedBy(ValueChecks.atMostBytes(declared.precision()));
            case "TINYBLOB" -> bytes(declared, Types.VARBINARY).checkedBy(ValueChecks.atMostBytes(255));
            case "BLOB" -> bytes(declared, Types.LONGVARBINARY).checkedBy(ValueChecks.atMostBytes(65_535));
            case "MEDIUMBLOB", "LONGBLOB" -> bytes(declared, Types.LONGVARBINARY);
            case "GEOMETRY", "VECTOR" ->
                bytes(declared.sized(0, 0), Types.BINARY).unordered();
            default -> text(declared.sized(0, 0), Types.VARCHAR);
        };
    }

    ColumnType asText(DeclaredColumn declared) {
        ColumnType own = of(declared);
        if (own.kind() == Kind.STRING) {
            return own;
        }
        Column column = dated(declared).sized(0, 0).as(Kind.STRING, Types.VARCHAR);
        if (own.kind() == Kind.BINARY) {
            // The server would turn bytes that are no text into question marks.
            return ColumnType.of(
                    column, (result, index, row) -> row.add(utf8(column, result.getBytes(index))), ValueWriter.TEXT);
        }
        return ColumnType.of(column, ValueReader.TEXT, ValueWriter.TEXT)
                .selectedAs(name -> asChar(expression(column, name)));
    }

    private static @Nullable String utf8(Column column, byte @Nullable [] value) {
        try {
            return value == null
                    ? null
                    : UTF_8.newDecoder().decode(ByteBuffer.wrap(value)).toString();
        } catch (CharacterCodingException e) {
            throw new ValueException(column, "the bytes are not UTF-8 text, so they cannot be mapped to String.");
        }
    }

    /** Whether {@link MySqlTextValueDecoder} alone can make the row's value of the bytes that the server sends. */
    boolean needsNoReader(ColumnType type) {
        Column column = type.column();
        return column.kind() != Kind.STRING
                || stringType(new DeclaredColumn(column.name(), Types.OTHER, column.typeName(), 0, 0, true))
                                .kind()
                        == Kind.STRING;
    }

    /** What to select for {@link MySqlTextValueDecoder} to read. */
    String expression(Column column, String name) {
        return switch (base(column.typeName())) {
            case "BIT", "BOOLEAN" -> name + " + 0";
            case "TINYINT" -> column.precision() == 1 ? name + " + 0" : name;
            case "FLOAT" -> name + " * 1e0";
            case "DATE", "DATETIME" -> withoutZero(name, name);
            case "TIMESTAMP" ->
                withoutZero(name, column.kind() == Kind.INSTANT ? "UNIX_TIMESTAMP(" + name + ")" : name);
            default -> name;
        };
    }

    private String withoutZero(String name, String expression) {
        return zeroDatesAreNull ? "IF(" + name + " + 0 = 0, NULL, " + expression + ")" : expression;
    }

    private DeclaredColumn dated(DeclaredColumn declared) {
        return zeroDatesAreNull ? declared.orNull() : declared;
    }

    private ColumnType viaText(Column column, ValueWriter writer) {
        MySqlTextValueDecoder spelling = MySqlTextValueDecoder.of(column.kind());
        ValueReader reader = (result, index, row) -> {
            String value = result.getString(index);
            if (value == null) {
                row.addNull();
            } else {
                byte[] text = value.getBytes(UTF_8);
                spelling.add(text, 0, text.length, row);
            }
        };
        // Connector/J makes a date of a year, and gives a small decimal an exponent.
        boolean driversAgree =
                (column.kind() == Kind.INT || column.kind() == Kind.LONG) && column.sqlType() != Types.DATE;
        return ColumnType.of(column, reader, writer)
                .selectedAs(name -> driversAgree ? expression(column, name) : asChar(expression(column, name)));
    }

    /** MySQL refuses to compare with a day that no calendar has, such as a zero date. As a number it takes any. */
    private ColumnType calendar(Column column) {
        ColumnType type = viaText(column, ValueWriter.TEXT);
        ColumnType.Comparison asDate = type.comparison().orElseThrow();
        return type.comparedBy((self, name, operator, value) -> isInCalendar(value)
                ? asDate.sql(self, name, operator, value)
                : Sql.of(name + " + 0 " + operator + " "
                        + new BigDecimal(value.replaceAll("[- :]", "")).toPlainString()));
    }

    private static boolean isInCalendar(String value) {
        try {
            return LocalDate.parse(value.split(" ", 2)[0]).getYear() > 0;
        } catch (DateTimeParseException e) {
            return false;
        }
    }

    private static String asChar(String expression) {
        return "CAST(" + expression + " AS CHAR)";
    }

    private ColumnType integer(Column column, int bits) {
        return viaText(column, ValueWriter.NUMBER)
                .checkedBy(
                        column.typeName().endsWith(" UNSIGNED")
                                ? ValueChecks.unsigned(bits)
                                : ValueChecks.signed(bits));
    }

    private ColumnType bool(DeclaredColumn declared, ValueCheck numbers) {
        return viaText(declared.as(Kind.BOOLEAN, Types.BIT), ValueWriter.NUMBER)
                .checkedBy((bytes, start, end) ->
                        bytes[end - 1] == 'e' ? Optional.empty() : numbers.problem(bytes, start, end))
                .respelledBy(value -> value.equals("true") ? "1" : value.equals("false") ? "0" : value);
    }

    /** Text would be stored as its bytes, not as the number that it spells. */
    private ColumnType bit(DeclaredColumn declared) {
        ValueCheck range = ValueChecks.unsigned(Math.max(declared.precision(), 1));
        ColumnType type = declared.precision() <= 1
                ? bool(declared, range)
                : viaText(declared.as(Kind.LONG, Types.BIGINT), ValueWriter.NUMBER)
                        .checkedBy(range);
        return type.writtenAs("CAST(? AS UNSIGNED)");
    }

    /** The server reads 24 as 2024, and the text 0 as 2000. */
    private ColumnType year(DeclaredColumn declared) {
        return viaText(declared.as(Kind.INT, Types.DATE), ValueWriter.TEXT)
                .checkedBy(ValueChecks.that(
                        text -> text.equals("0") || (Long.parseLong(text) >= 1901 && Long.parseLong(text) <= 2155),
                        "is outside the column's range, 1901 to 2155"))
                .respelledBy(value -> value.equals("0") ? "0000" : value)
                .comparedBy((type, name, operator, value) ->
                        Sql.of(name + " + 0 " + operator + " ").plus(Sql.of("? + 0", type.parameter(value))));
    }

    private ColumnType floating(Column column) {
        ValueCheck check = ValueChecks.that(
                text -> Double.isFinite(Double.parseDouble(text)), "is not a number that this database can store");
        if (column.precision() > 0 && column.scale() <= MOST_FLOAT_DECIMALS) {
            check = check.and(ValueChecks.that(
                            text -> new BigDecimal(text).stripTrailingZeros().scale() <= column.scale(),
                            "is more exact than the column's " + column.scale() + " digits after the point")
                    .roundedByDatabase());
        }
        return viaText(column, MySqlTypes::setFloating).checkedBy(check);
    }

    /** Drivers write a negative zero as a decimal, which has no such value. */
    private static void setFloating(PreparedStatement statement, int index, String value) throws SQLException {
        if (value.equals("-0.0")) {
            statement.setString(index, value);
        } else {
            statement.setDouble(index, Double.parseDouble(value));
        }
    }

    private static ColumnType text(DeclaredColumn declared, int sqlType) {
        return ColumnType.of(declared.as(Kind.STRING, sqlType), ValueReader.TEXT, STREAMED_TEXT);
    }

    /** The limit is in bytes of the column's character set, so this catches only what no character set would fit. */
    private static ColumnType longText(DeclaredColumn declared, int sqlType, int limit) {
        return text(declared.sized(0, 0), sqlType)
                .checkedBy(ValueChecks.of(declared.sized(limit, 0).as(Kind.STRING, Types.VARCHAR)));
    }

    private static ColumnType bytes(DeclaredColumn declared, int sqlType) {
        return ColumnType.of(declared.as(Kind.BINARY, sqlType), ValueReader.BYTES, STREAMED_BYTES);
    }

    /** A type without its size, its members or its sign, such as {@code INT}. Each kind of shape is a {@code GEOMETRY}. */
    public static String base(String typeName) {
        String base = typeName.split("[ (]", 2)[0].toUpperCase(Locale.ROOT);
        return SHAPES.contains(base) ? "GEOMETRY" : base;
    }

    /** Whether the column can hold a zero date. */
    static boolean hasDate(Column column) {
        return DATED.contains(base(column.typeName()));
    }

    /** Values are checked here, since the server would take a number as a member's position. */
    private static ColumnType enumOrSet(DeclaredColumn declared) {
        Set<String> members = Set.copyOf(members(declared));
        // The catalog shows a question mark for each character that takes four bytes.
        Predicate<String> isMember = text -> members.contains(text)
                || members.contains(FOUR_BYTES.matcher(text).replaceAll("?"));
        boolean isSet = declared.typeName().startsWith("SET");
        // Without its members in the name, a new one does not look like a change of type.
        Column column =
                new Column(declared.name(), Kind.STRING, Types.CHAR, isSet ? "SET" : "ENUM", 0, 0, declared.nullable());
        return ColumnType.of(column, ValueReader.TEXT, ValueWriter.TEXT)
                .checkedBy(ValueChecks.that(
                        text -> isSet
                                ? text.isEmpty()
                                        || Stream.of(text.split(",", -1)).allMatch(isMember)
                                : isMember.test(text),
                        "is not among the members of " + declared.typeName()));
    }

    /** The members of an enum or a set, in their order. */
    public static List<String> members(DeclaredColumn declared) {
        return MEMBER.matcher(declared.typeName())
                .results()
                .map(found -> unescape(found.group(1)))
                .toList();
    }

    private static String unescape(String member) {
        return ESCAPE.matcher(member.replace("''", "'"))
                .replaceAll(escape -> Matcher.quoteReplacement(
                        switch (escape.group(1)) {
                            case "n" -> "\n";
                            case "r" -> "\r";
                            case "0" -> "\0";
                            default -> escape.group(1);
                        }));
    }

    /**
     * MySQL's {@code TIMESTAMP}, an instant that the server shows on the session's wall clock. The session's zone is left
     * alone, since users' SQL, defaults and triggers depend on it, and values travel as seconds since 1970.
     */
    private static final class MySqlInstants {
        /** Longer than any zone's change for daylight saving. */
        private static final int SLACK_SECONDS = 3 * 3600;

        /** For an instant that cannot be stored, this yields a text that is no time, which the server quotes in its error. */
        private static final String PLACEHOLDER = "IF(? IS NULL, NULL, IF(? = 0, '0000-00-00',"
                + " IF(UNIX_TIMESTAMP(CAST(FROM_UNIXTIME(CAST(? AS DECIMAL(20,6))) AS DATETIME(6)))"
                + " = CAST(? AS DECIMAL(20,6)),"
                + " FROM_UNIXTIME(CAST(? AS DECIMAL(20,6))),"
                + " 'out of range, or in an hour that the zone repeats; set time_zone to +00:00')))";

        private MySqlInstants() {}

        static ColumnType of(ColumnType type) {
            return type.checkedBy(type.check()
                            .and(ValueChecks.that(
                                    text -> text.equals(MySqlTextValueDecoder.ZERO_TIMESTAMP)
                                            || (text.matches("\\d{4}-.*\\d")
                                                    && text.compareTo("1970-01-01 00:00:01") >= 0),
                                    "is outside the range of a TIMESTAMP, which starts in 1970")))
                    .respelledBy(MySqlInstants::seconds)
                    .writtenAs(PLACEHOLDER)
                    .comparedBy(MySqlInstants::compare);
        }

        private static String seconds(String utc) {
            if (utc.startsWith("0000-00-00")) {
                return "0";
            }
            Instant time = TimeConversions.parse(utc).toInstant(ZoneOffset.UTC);
            return BigDecimal.valueOf(time.getEpochSecond())
                    .add(BigDecimal.valueOf(time.getNano(), 9))
                    .stripTrailingZeros()
                    .toPlainString();
        }

        /** The test on seconds is exact. The looser one on the wall clock lets the server use an index. */
        private static Sql compare(ColumnType type, String name, String operator, String value) {
            Parameter seconds = type.parameter(value);
            List<Sql> tests = new ArrayList<>();
            tests.add(Sql.of("UNIX_TIMESTAMP(" + name + ") " + operator + " ").plus(Sql.of("?", seconds)));
            long whole = new BigDecimal(seconds.text()).longValue();
            if (whole > 2 * SLACK_SECONDS && whole < Integer.MAX_VALUE - 2 * SLACK_SECONDS) {
                tests.add(Sql.of(
                        operator.startsWith(">")
                                ? name + " >= FROM_UNIXTIME(" + (whole - SLACK_SECONDS) + ")"
                                : name + " <= FROM_UNIXTIME(" + (whole + SLACK_SECONDS) + ")"));
            }
            return Sql.join(" AND ", tests).within("(", ")");
        }
    }
}
