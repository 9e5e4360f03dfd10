package dev.ladle.cassandra.table;

import com.datastax.oss.driver.api.core.data.CqlDuration;
import com.datastax.oss.driver.api.core.type.DataType;
import dev.ladle.transfer.format.value.MutableDateTime;
import dev.ladle.transfer.format.value.TimeOfDay;
import dev.ladle.transfer.format.value.TypedValue;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import io.netty.util.NetUtil;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** CQL's types that hold one value. Values are the objects that the driver has for them. */
public enum CqlScalarType {
    ASCII,
    TEXT,
    BLOB,
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    COUNTER,
    VARINT,
    DECIMAL,
    FLOAT,
    DOUBLE,
    DATE,
    TIME,
    TIMESTAMP,
    DURATION,
    UUID,
    TIMEUUID,
    INET;

    private static final int UUID_BYTES = 16;
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern ONE_HOST = Pattern.compile("([\\d.]+)/32|(.*:.*)/128");

    /** Each constant is named as CQL names its type. */
    public static Optional<CqlScalarType> of(DataType type) {
        return Arrays.stream(values())
                .filter(scalar -> scalar.name().equalsIgnoreCase(type.asCql(false, false)))
                .findFirst();
    }

    /** Whether it stores text unchanged. */
    public boolean textual() {
        return this == ASCII || this == TEXT || this == BLOB;
    }

    /**
     * Whether a column's different values are always different values of this type. Text may not be: "1" and "01" are the
     * same number. Nor may numbers that are read as dates: 20240229 and 20240229000000 are the same time.
     */
    public boolean distinguishes(Column source) {
        if (source.kind() == Kind.STRING) {
            return textual() || source.typeName().equalsIgnoreCase("uuid");
        }
        return source.kind().isTemporal() || (this != DATE && this != TIMESTAMP);
    }

    /** Whether it can be paired with a binary SQL column. */
    public boolean binary() {
        return this == BLOB || this == UUID || this == TIMEUUID;
    }

    /** The driver's object for a value that is not binary. */
    public Object parse(TypedValue value) {
        return switch (this) {
            case ASCII -> ascii(value);
            case TEXT -> value.asText();
            case BLOB -> parseBinary(value);
            case BOOLEAN -> value.asBoolean();
            case TINYINT -> Byte.valueOf((byte) value.asLong(Byte.SIZE));
            case SMALLINT -> Short.valueOf((short) value.asLong(Short.SIZE));
            case INT -> Integer.valueOf((int) value.asLong(Integer.SIZE));
            case BIGINT, COUNTER -> Long.valueOf(value.asLong(Long.SIZE));
            case VARINT -> value.asBigInteger();
            case DECIMAL -> value.asDecimal();
            case FLOAT -> Float.valueOf(value.asFloat());
            case DOUBLE -> Double.valueOf(value.asDouble());
            case DATE -> date(value);
            case TIME -> LocalTime.ofNanoOfDay(value.asNanoOfDay());
            case TIMESTAMP -> timestamp(value);
            case DURATION -> duration(value);
            case UUID, TIMEUUID -> versioned(uuid(value), value);
            case INET -> address(value);
        };
    }

    /** The driver's object for the value of a binary column. Only {@link #binary} types take one. */
    public Object parseBinary(TypedValue value) {
        ByteBuffer bytes = ByteBuffer.wrap(Arrays.copyOfRange(value.bytes(), value.from(), value.to()));
        if (this == BLOB) {
            return bytes;
        }
        if (bytes.remaining() != UUID_BYTES) {
            throw value.refuse("has " + bytes.remaining() + " bytes, and a UUID has " + UUID_BYTES);
        }
        return versioned(new UUID(bytes.getLong(), bytes.getLong()), value);
    }

    private static String ascii(TypedValue value) {
        String text = value.asText();
        if (text.chars().anyMatch(character -> character > Byte.MAX_VALUE)) {
            throw value.refuse("is not ASCII");
        }
        return text;
    }

    private static LocalDate date(TypedValue value) {
        long day = value.asDate().epochDay();
        if (day != (int) day) {
            throw value.refuse("is outside the range of dates");
        }
        return LocalDate.ofEpochDay(day);
    }

    private static Instant timestamp(TypedValue value) {
        MutableDateTime time = value.asDateTime();
        if (time.nano() % TimeOfDay.NANOS_PER_MILLI != 0) {
            throw value.refuse("is more exact than a millisecond. Round it in a --query, or keep it as text");
        }
        if (Math.abs(time.epochSecond()) >= Long.MAX_VALUE / 1000) {
            throw value.refuse("is outside the range of timestamps");
        }
        return Instant.ofEpochSecond(time.epochSecond(), time.nano());
    }

    private static CqlDuration duration(TypedValue value) {
        String problem = "is not a duration such as 1h30m or P1DT2H";
        if (value.asText().chars().noneMatch(Character::isDigit)) {
            throw value.refuse(problem);
        }
        try {
            return CqlDuration.from(value.asText());
        } catch (IllegalArgumentException e) {
            throw value.refuse(problem);
        }
    }

    private static UUID uuid(TypedValue value) {
        String text = value.asText();
        if (!UUID_TEXT.matcher(text).matches()) {
            throw value.refuse("is not a UUID");
        }
        return java.util.UUID.fromString(text);
    }

    private UUID versioned(UUID id, TypedValue value) {
        if (this == TIMEUUID && id.version() != 1) {
            throw value.refuse("is not a UUID of version 1");
        }
        return id;
    }

    /** A host's name is refused, not looked up. */
    private static InetAddress address(TypedValue value) {
        String text = value.asText();
        String bare = ONE_HOST.matcher(text).matches() ? text.substring(0, text.lastIndexOf('/')) : text;
        try {
            InetAddress address = InetAddress.getByAddress(
                    bare.contains("%") ? null : NetUtil.createByteArrayFromIpAddressString(bare));
            if (bare.contains(":") && address instanceof Inet4Address) {
                throw value.refuse("would become the IPv4 address " + address.getHostAddress());
            }
            return address;
        } catch (UnknownHostException e) {
            throw value.refuse("is not the IP address of one host");
        }
    }
}
