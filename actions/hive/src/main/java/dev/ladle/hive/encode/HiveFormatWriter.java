package dev.ladle.hive.encode;

import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.TypeMode;
import dev.ladle.transfer.format.parquet.ParquetFormat;
import dev.ladle.transfer.format.parquet.ParquetTimeEncoding;
import dev.ladle.transfer.format.typed.Provenance;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.row.ValueException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;

/** Writes the rows of a {@link HiveRowConverter} in a table's file format. An instance serves one thread. */
interface HiveFormatWriter {
    static HiveFormatWriter of(HiveTableWriteSpec spec) {
        return switch (spec.files().format()) {
            case TEXT -> new HiveTextFormatWriter(spec);
            case PARQUET -> parquet(spec);
            case ORC -> new HiveOrcFormatWriter(spec);
        };
    }

    /** Throws the {@link ValueException} that a writer would throw for this row. */
    default void check(Row row) {}

    RowWriter writer(Storage storage, Location file) throws IOException;

    /** Parquet files with the table's own names and types. Timestamps are wall-clock times. */
    private static HiveFormatWriter parquet(HiveTableWriteSpec spec) {
        ParquetTimeEncoding times = switch (spec.files().hive()) {
            case HIVE_2 -> ParquetTimeEncoding.INT96_JULIAN;
            case HIVE_3 -> ParquetTimeEncoding.INT96;
            case HIVE_4 -> ParquetTimeEncoding.STANDARD;
        };
        Schema schema = new Schema(
                Optional.empty(),
                spec.columns().stream().map(HiveColumnAssignment::converted).toList());
        FormatOptions options = FormatOptions.defaults(ZoneOffset.UTC)
                .withFormat(FormatOptions.PARQUET)
                .withCodec(spec.files().codec())
                .withTypes(TypeMode.LOGICAL, false)
                .withInlineLobLimit(Long.MAX_VALUE);
        // Without this entry Hive shifts times by its own zone.
        Map<String, String> footer = Map.of(Provenance.HIVE_ZONE_KEY, "UTC");
        return (storage, file) ->
                new ParquetFormat().tableWriter(storage, file, new Layout(schema, options), times, footer);
    }
}
