package dev.ladle.hive.encode;

import dev.ladle.hive.table.HiveType;
import dev.ladle.hive.table.HiveVersionFamily;
import dev.ladle.transfer.format.codec.Codec;
import java.util.Map;

/**
 * How a table's files are written.
 *
 * @param codec for text and Parquet; ORC's is among the properties
 * @param properties those of the table and its SerDe that bear on the format
 * @param hive the server that is to read them
 */
public record HiveFileLayout(Format format, Codec codec, Map<String, String> properties, HiveVersionFamily hive) {
    public HiveFileLayout {
        properties = Map.copyOf(properties);
    }

    /**
     * Whether Hive reads files of this layout right after a column's type has been widened.
     *
     * @param wider holds all values of {@code before}, and is a number if that is, or text if that is
     */
    public boolean readsWidened(HiveType before, HiveType wider) {
        // Hive 2.3 hands a Parquet file's integers on as they are, and the query then fails.
        return format != Format.PARQUET
                || hive != HiveVersionFamily.HIVE_2
                || wider.base() != HiveType.Base.DECIMAL
                || before.base() == HiveType.Base.DECIMAL;
    }

    /** The formats that Ladle writes for Hive. */
    public enum Format {
        TEXT,
        PARQUET,
        ORC
    }

    /** Hive finds a text file's codec by its extension. */
    public String extension() {
        return switch (format) {
            case TEXT -> codec.extension();
            case PARQUET -> ".parquet";
            case ORC -> ".orc";
        };
    }
}
