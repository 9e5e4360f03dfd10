package dev.ladle.hive.encode;

import dev.ladle.hive.table.HiveType;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.TypeMode;
import dev.ladle.transfer.format.parquet.ParquetFormat;
import dev.ladle.transfer.format.parquet.ParquetTimeEncoding;
import dev.ladle.transfer.format.typed.Provenance;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Parquet files with the table's own names and types. Timestamps are wall-clock times. */
final class ParquetTableFormat implements TableFormat {
    /** Without this Hive shifts times by its own zone. */
    private static final Map<String, String> FOOTER = Map.of(Provenance.HIVE_ZONE_KEY, "UTC");

    private static final int LONGEST_TIMESTAMP = "2024-02-29 13:14:15.123456".length();

    private final List<ColumnAssignment> columns;
    private final int[] timestamps;
    private final ParquetTimeEncoding times;
    private final Layout layout;

    ParquetTableFormat(TableWriteSpec instructions) {
        columns = instructions.columns();
        times = switch (instructions.files().hive()) {
            case HIVE_2 -> ParquetTimeEncoding.INT96_JULIAN;
            case HIVE_3 -> ParquetTimeEncoding.INT96;
            case HIVE_4 -> ParquetTimeEncoding.STANDARD;
        };
        timestamps = IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).type().base() == HiveType.Base.TIMESTAMP)
                .toArray();
        layout = new Layout(
                new Schema(
                        Optional.empty(),
                        columns.stream().map(ColumnAssignment::converted).toList()),
                FormatOptions.defaults(ZoneOffset.UTC)
                        .withFormat(FormatOptions.PARQUET)
                        .withCodec(instructions.files().codec())
                        .withTypes(TypeMode.LOGICAL, false)
                        .withInlineLobLimit(Long.MAX_VALUE));
    }

    @Override
    public void check(Row row) {
        for (int i : timestamps) {
            if (!row.isNull(i) && row.length(i) > LONGEST_TIMESTAMP) {
                throw columns.get(i)
                        .refusal("'" + row.text(i) + "' is finer than the microseconds of a Parquet timestamp."
                                + " Store the table as ORC, or make the column a STRING.");
            }
        }
    }

    @Override
    public RowWriter writer(Storage storage, Location file) throws IOException {
        RowWriter parquet = ParquetFormat.tableWriter(storage, file, layout, times, FOOTER);
        return new RowWriter() {
            @Override
            public void write(Row row) throws IOException {
                check(row);
                parquet.write(row);
            }

            @Override
            public void close() throws IOException {
                parquet.close();
            }
        };
    }
}
