package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.column.TimeConversions;
import dev.ladle.transfer.database.column.ValueChecks;
import dev.ladle.transfer.database.sql.Parameter;
import dev.ladle.transfer.database.sql.Sql;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/**
 * MySQL's {@code TIMESTAMP}, an instant that the server shows on the session's wall clock. The session's zone is left
 * alone, since users' SQL, defaults and triggers depend on it, and values travel as seconds since 1970.
 */
final class MySqlInstants {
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
                                text -> text.equals(TextProtocolValue.ZERO_TIMESTAMP)
                                        || (text.matches("\\d{4}-.*\\d") && text.compareTo("1970-01-01 00:00:01") >= 0),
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
