package dev.ladle.cassandra.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.data.CqlDuration;
import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;

/** CQL's types that hold one value. Values are the objects that the driver has for them. */
public enum Scalar {
    ASCII(DataTypes.ASCII),
    TEXT(DataTypes.TEXT),
    BLOB(DataTypes.BLOB),
    BOOLEAN(DataTypes.BOOLEAN),
    TINYINT(DataTypes.TINYINT),
    SMALLINT(DataTypes.SMALLINT),
    INT(DataTypes.INT),
    BIGINT(DataTypes.BIGINT),
    COUNTER(DataTypes.COUNTER),
    VARINT(DataTypes.VARINT),
    DECIMAL(DataTypes.DECIMAL),
    FLOAT(DataTypes.FLOAT),
    DOUBLE(DataTypes.DOUBLE),
    DATE(DataTypes.DATE),
    TIME(DataTypes.TIME),
    TIMESTAMP(DataTypes.TIMESTAMP),
    DURATION(DataTypes.DURATION),
    UUID(DataTypes.UUID),
    TIMEUUID(DataTypes.TIMEUUID),
    INET(DataTypes.INET);

    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final int UUID_BYTES = 16;

    @SuppressWarnings("ImmutableEnumChecker") // the driver's primitive types are immutable
    private final DataType type;

    Scalar(DataType type) {
        this.type = type;
    }

    public static Optional<Scalar> of(DataType type) {
        return Arrays.stream(values())
                .filter(scalar -> scalar.type.equals(type))
                .findFirst();
    }

    /** Whether it keeps any text as it is. */
    public boolean textual() {
        return this == ASCII || this == TEXT || this == BLOB;
    }

    /** Whether it can be paired with a binary SQL column. */
    public boolean binary() {
        return this == BLOB || this == UUID || this == TIMEUUID;
    }

    /** The value that a row spells this way, or a {@link Misfit}. */
    public Object parse(String text) {
        return switch (this) {
            case ASCII -> ascii(text);
            case TEXT -> text;
            case BLOB -> ByteBuffer.wrap(text.getBytes(UTF_8));
            case BOOLEAN -> Exact.truth(text);
            case TINYINT -> Byte.valueOf((byte) Exact.integer(text, Byte.SIZE));
            case SMALLINT -> Short.valueOf((short) Exact.integer(text, Short.SIZE));
            case INT -> Integer.valueOf((int) Exact.integer(text, Integer.SIZE));
            case BIGINT, COUNTER -> Long.valueOf(Exact.integer(text, Long.SIZE));
            case VARINT -> Exact.integer(text);
            case DECIMAL -> Exact.decimal(text);
            case FLOAT -> Float.valueOf(Exact.single(text));
            case DOUBLE -> Double.valueOf(Exact.wide(text));
            case DATE -> date(text);
            case TIME -> Exact.time(text);
            case TIMESTAMP -> timestamp(text);
            case DURATION -> duration(text);
            case UUID, TIMEUUID -> versioned(Exact.uuid(text));
            case INET -> Exact.address(text);
        };
    }

    /** The value that a binary column holds, or a {@link Misfit}. Only for {@link #binary} types. */
    public Object parse(ByteBuffer bytes) {
        if (this == BLOB) {
            return bytes;
        }
        if (bytes.remaining() != UUID_BYTES) {
            throw new Misfit("has " + bytes.remaining() + " bytes, and a UUID has " + UUID_BYTES);
        }
        return versioned(new UUID(bytes.getLong(bytes.position()), bytes.getLong(bytes.position() + Long.BYTES)));
    }

    private static String ascii(String text) {
        if (text.chars().anyMatch(character -> character > Byte.MAX_VALUE)) {
            throw new Misfit("is not ASCII");
        }
        return text;
    }

    private static LocalDate date(String text) {
        LocalDate date = Exact.date(text);
        if (date.toEpochDay() != (int) date.toEpochDay()) {
            throw new Misfit("is outside the range of dates");
        }
        return date;
    }

    private static Instant timestamp(String text) {
        Instant instant = Exact.dateTime(text).toInstant(ZoneOffset.UTC);
        if (instant.getNano() % NANOS_PER_MILLI != 0) {
            throw new Misfit("is more exact than a millisecond. Round it in a --query, or keep it as text");
        }
        if (Math.abs(instant.getEpochSecond()) >= Long.MAX_VALUE / 1000) {
            throw new Misfit("is outside the range of timestamps");
        }
        return instant;
    }

    private static CqlDuration duration(String text) {
        String problem = "is not a duration such as 1h30m or P1DT2H";
        if (text.chars().noneMatch(Character::isDigit)) {
            throw new Misfit(problem);
        }
        try {
            return CqlDuration.from(text);
        } catch (IllegalArgumentException e) {
            throw new Misfit(problem);
        }
    }

    private UUID versioned(UUID id) {
        if (this == TIMEUUID && id.version() != 1) {
            throw new Misfit("is not a UUID of version 1");
        }
        return id;
    }
}
