package dev.ladle.cassandra.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.data.ByteUtils;
import com.datastax.oss.driver.api.core.data.CqlDuration;
import dev.ladle.transfer.database.column.TimeConversions;
import dev.ladle.transfer.format.value.TypedValue;
import dev.ladle.transfer.row.Kind;
import io.netty.util.NetUtil;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Converts the driver's objects to the text that rows carry. */
public final class CqlValueFormatter {
    private static final int LONGEST_SHOWN = 80;
    private static final int LARGEST_PLAIN_SCALE = 20_000;

    private CqlValueFormatter() {}

    /** The value as a row carries it in a column of this kind. The column's own limits are checked later. */
    public static byte[] as(Kind kind, Object value, TypedValue.Refusal refusal) {
        if (kind == Kind.BINARY) {
            return bytes(value);
        }
        String text = text(value);
        TypedValue typed = new TypedValue(Kind.STRING, refusal).at(text);
        String converted = switch (kind) {
            case STRING, BINARY -> text;
            // MySQL's boolean holds any small number, which its column then checks.
            case BOOLEAN -> text.matches("-[1-9]\\d*|[2-9]|[1-9]\\d+") ? text : Boolean.toString(typed.asBoolean());
            case INT, LONG -> typed.asBigInteger().toString();
            case FLOAT -> Float.toString(typed.asFloat());
            case DOUBLE -> Double.toString(typed.asDouble());
            case DECIMAL ->
                typed.isNotFinite() ? text.strip() : typed.asDecimal().toPlainString();
            case DATE -> TimeConversions.spell(typed.asDate().toLocalDateTime().toLocalDate());
            case TIME -> TimeConversions.spell(LocalTime.ofNanoOfDay(typed.asNanoOfDay()));
            case TIMESTAMP, INSTANT -> TimeConversions.spell(typed.asDateTime().toLocalDateTime());
        };
        return converted.getBytes(UTF_8);
    }

    private static byte[] bytes(Object value) {
        if (value instanceof UUID id) {
            return ByteBuffer.allocate(2 * Long.BYTES)
                    .putLong(id.getMostSignificantBits())
                    .putLong(id.getLeastSignificantBits())
                    .array();
        }
        return value instanceof ByteBuffer bytes
                ? ByteUtils.getArray(bytes)
                : text(value).getBytes(UTF_8);
    }

    /** A timestamp is the wall-clock time that it is in UTC. */
    public static String text(Object value) {
        if (value instanceof Instant instant) {
            return TimeConversions.spell(LocalDateTime.ofInstant(instant, ZoneOffset.UTC));
        } else if (value instanceof LocalDate date) {
            return TimeConversions.spell(date);
        } else if (value instanceof LocalTime time) {
            return TimeConversions.spell(time);
        } else if (value instanceof BigDecimal number && Math.abs((long) number.scale()) <= LARGEST_PLAIN_SCALE) {
            return number.toPlainString();
        } else if (value instanceof InetAddress address) {
            return NetUtil.toAddressString(address);
        } else if (value instanceof ByteBuffer bytes) {
            return ByteUtils.toHexString(bytes);
        } else if (value instanceof CqlDuration && value.toString().isEmpty()) {
            return "0s";
        }
        return value.toString();
    }

    /** For a message. */
    public static String shown(@Nullable Object value) {
        if (value == null) {
            return "NULL";
        }
        String text = text(value);
        String start = text.length() > LONGEST_SHOWN ? text.substring(0, LONGEST_SHOWN) + "..." : text;
        return value instanceof Number ? start : "'" + start.replaceAll("\\p{Cntrl}", "\uFFFD") + "'";
    }
}
