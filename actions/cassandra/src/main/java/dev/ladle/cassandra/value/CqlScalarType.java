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
public enum CqlScalarType {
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

    CqlScalarType(DataType type) {
        this.type = type;
    }

    public static Optional<CqlScalarType> of(DataType type) {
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

    /** The value that a row spells this way, or a {@link CqlConversionException}. */
    public Object parse(String text) {
        return switch (this) {
            case ASCII -> ascii(text);
            case TEXT -> text;
            case BLOB -> ByteBuffer.wrap(text.getBytes(UTF_8));
            case BOOLEAN -> ExactValues.truth(text);
            case TINYINT -> Byte.valueOf((byte) ExactValues.integer(text, Byte.SIZE));
            case SMALLINT -> Short.valueOf((short) ExactValues.integer(text, Short.SIZE));
            case INT -> Integer.valueOf((int) ExactValues.integer(text, Integer.SIZE));
            case BIGINT, COUNTER -> Long.valueOf(ExactValues.integer(text, Long.SIZE));
            case VARINT -> ExactValues.integer(text);
            case DECIMAL -> ExactValues.decimal(text);
            case FLOAT -> Float.valueOf(ExactValues.single(text));
            case DOUBLE -> Double.valueOf(ExactValues.wide(text));
            case DATE -> date(text);
            case TIME -> ExactValues.time(text);
            case TIMESTAMP -> timestamp(text);
            case DURATION -> duration(text);
            case UUID, TIMEUUID -> versioned(ExactValues.uuid(text));
            case INET -> ExactValues.address(text);
        };
    }

    /** The value that a binary column holds, or a {@link CqlConversionException}. Only for {@link #binary} types. */
    public Object parse(ByteBuffer bytes) {
        if (this == BLOB) {
            return bytes;
        }
        if (bytes.remaining() != UUID_BYTES) {
            throw new CqlConversionException("has " + bytes.remaining() + " bytes, and a UUID has " + UUID_BYTES);
        }
        return versioned(new UUID(bytes.getLong(bytes.position()), bytes.getLong(bytes.position() + Long.BYTES)));
    }

    private static String ascii(String text) {
        if (text.chars().anyMatch(character -> character > Byte.MAX_VALUE)) {
            throw new CqlConversionException("is not ASCII");
        }
        return text;
    }

    private static LocalDate date(String text) {
        LocalDate date = ExactValues.date(text);
        if (date.toEpochDay() != (int) date.toEpochDay()) {
            throw new CqlConversionException("is outside the range of dates");
        }
        return date;
    }

    private static Instant timestamp(String text) {
        Instant instant = ExactValues.dateTime(text).toInstant(ZoneOffset.UTC);
        if (instant.getNano() % NANOS_PER_MILLI != 0) {
            throw new CqlConversionException(
                    "is more exact than a millisecond. Round it in a --query, or keep it as text");
        }
        if (Math.abs(instant.getEpochSecond()) >= Long.MAX_VALUE / 1000) {
            throw new CqlConversionException("is outside the range of timestamps");
        }
        return instant;
    }

    private static CqlDuration duration(String text) {
        String problem = "is not a duration such as 1h30m or P1DT2H";
        if (text.chars().noneMatch(Character::isDigit)) {
            throw new CqlConversionException(problem);
        }
        try {
            return CqlDuration.from(text);
        } catch (IllegalArgumentException e) {
            throw new CqlConversionException(problem);
        }
    }

    private UUID versioned(UUID id) {
        if (this == TIMEUUID && id.version() != 1) {
            throw new CqlConversionException("is not a UUID of version 1");
        }
        return id;
    }
}
