package dev.ladle.transfer.format.typed;

import dev.ladle.transfer.format.FormatOptions;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a file's metadata says about its times.
 *
 * @param zone the zone in which the writer turned wall-clock times into instants
 * @param julian whether logical dates before 15 October 1582 are counted in the Julian calendar, as Spark 2 and Hive
 *     counted them
 * @param julianInt96 the same for INT96, which Spark changed later and marks apart
 */
public record Provenance(ZoneId zone, boolean julian, boolean julianInt96) {
    /** The metadata key under which files record {@link FormatOptions#zone()}. */
    public static final String ZONE_KEY = "ladle.zone";

    /** Where Hive looks for a Parquet file's zone. */
    public static final String HIVE_ZONE_KEY = "writer.time.zone";

    /** Unless this is {@code true}, Hive 4 counts a Parquet file's old dates in the Julian calendar. */
    public static final String HIVE_GREGORIAN_KEY = "writer.date.proleptic";

    private static final List<String> ZONE_KEYS = List.of(ZONE_KEY, HIVE_ZONE_KEY, "org.apache.spark.timeZone");

    /** A file that names no zone, as Sqoop's do not, is taken to be from the reader's. */
    public static Provenance of(Function<String, @Nullable String> metadata, ZoneId readersZone) {
        ZoneId zone = ZONE_KEYS.stream()
                .flatMap(key -> Stream.ofNullable(metadata.apply(key)))
                .findFirst()
                .map(id -> ZoneId.of(id, ZoneId.SHORT_IDS))
                .orElse(readersZone);
        String spark = metadata.apply("org.apache.spark.version");
        boolean julian = (spark != null && spark.startsWith("2."))
                || metadata.apply("org.apache.spark.legacyDateTime") != null
                || "false".equals(metadata.apply(HIVE_GREGORIAN_KEY))
                || "false".equals(metadata.apply("writer.proleptic"));
        boolean julianInt96 = spark == null
                ? julian
                : spark.startsWith("2.")
                        || spark.startsWith("3.0.")
                        || metadata.apply("org.apache.spark.legacyINT96") != null;
        return new Provenance(zone, julian, julianInt96);
    }

    /** Writers added local timestamps after they had moved to the Gregorian calendar, so those are never Julian. */
    boolean countsJulian(StoredType type) {
        return switch (type.form()) {
            case DATE, INSTANT -> julian;
            case INT96, LOCAL_INT96 -> julianInt96;
            default -> type.sqoopMillis();
        };
    }
}
