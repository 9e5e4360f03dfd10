package dev.ladle.transfer.format;

import dev.ladle.transfer.format.codec.Codec;
import java.time.ZoneId;
import java.util.Optional;

/**
 * How files are written or read. Readers learn format, codec and types from each file, and ignore those options.
 *
 * @param format a {@link FileFormat#name()}
 * @param compress {@code -z}: use the format's usual codec, unless one is named
 * @param avroDecimals {@code sqoop.avro.logical_types.decimal.enable}
 * @param className the record class's name, with its package; by default the table's name
 * @param inlineLobLimit the bytes above which a BLOB or CLOB goes to a file of its own
 * @param zone the zone in which instants print and wall-clock times become milliseconds. It is the launching JVM's,
 *     wherever the task runs.
 */
public record FormatOptions(
        String format,
        boolean compress,
        Optional<Codec> codec,
        TextDialect text,
        TypeMode types,
        boolean avroDecimals,
        Optional<String> className,
        long inlineLobLimit,
        ZoneId zone) {
    public static final String TEXT = "text";
    public static final String AVRO = "avro";
    public static final String PARQUET = "parquet";
    public static final String SEQUENCE = "sequence";
    public static final String SQOOP2_TEXT = "sqoop2-text";
    public static final String SQOOP2_SEQUENCE = "sqoop2-sequence";
    public static final long DEFAULT_INLINE_LOB_LIMIT = 16L << 20;

    /** Uncompressed comma-separated text. */
    public static FormatOptions defaults(ZoneId zone) {
        return new FormatOptions(
                TEXT,
                false,
                Optional.empty(),
                TextDialect.defaults(),
                TypeMode.DEFAULT,
                false,
                Optional.empty(),
                DEFAULT_INLINE_LOB_LIMIT,
                zone);
    }

    /** The codec that was named; failing that, a format's choice with and without {@code -z}. */
    public Codec codecOr(Codec whenCompressing, Codec otherwise) {
        return codec.orElse(compress ? whenCompressing : otherwise);
    }

    /** Whether text files and SequenceFiles hold Sqoop 2's records, which their first bytes do not tell. */
    public boolean sqoop2() {
        return format.equals(SQOOP2_TEXT) || format.equals(SQOOP2_SEQUENCE);
    }

    public FormatOptions withFormat(String name) {
        return new FormatOptions(name, compress, codec, text, types, avroDecimals, className, inlineLobLimit, zone);
    }

    public FormatOptions withCodec(Codec named) {
        return new FormatOptions(
                format, true, Optional.of(named), text, types, avroDecimals, className, inlineLobLimit, zone);
    }

    public FormatOptions withText(TextDialect dialect) {
        return new FormatOptions(
                format, compress, codec, dialect, types, avroDecimals, className, inlineLobLimit, zone);
    }

    public FormatOptions withTypes(TypeMode mode, boolean decimals) {
        return new FormatOptions(format, compress, codec, text, mode, decimals, className, inlineLobLimit, zone);
    }

    public FormatOptions withClassName(String name) {
        return new FormatOptions(
                format, compress, codec, text, types, avroDecimals, Optional.of(name), inlineLobLimit, zone);
    }

    public FormatOptions withInlineLobLimit(long bytes) {
        return new FormatOptions(format, compress, codec, text, types, avroDecimals, className, bytes, zone);
    }

    public FormatOptions withZone(ZoneId other) {
        return new FormatOptions(format, compress, codec, text, types, avroDecimals, className, inlineLobLimit, other);
    }
}
