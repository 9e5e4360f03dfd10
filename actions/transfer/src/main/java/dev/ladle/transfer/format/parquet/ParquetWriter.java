package dev.ladle.transfer.format.parquet;

import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.lob.LobWriter;
import dev.ladle.transfer.format.typed.FieldEncoder;
import dev.ladle.transfer.format.typed.StoredType;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.parquet.schema.MessageType;

/** Parses rows into the columns of a new file. */
final class ParquetWriter implements RowWriter {
    private final LobWriter lobs;
    private final ParquetOutput output;
    private final FieldEncoder[] encoders;

    ParquetWriter(Storage storage, Location file, Layout layout) throws IOException {
        this(
                storage,
                file,
                layout,
                ParquetSchemas.of(layout),
                ParquetSchemas.metadata(layout),
                ParquetTimeEncoding.STANDARD);
    }

    ParquetWriter(
            Storage storage,
            Location file,
            Layout layout,
            MessageType schema,
            Map<String, String> metadata,
            ParquetTimeEncoding times)
            throws IOException {
        FormatOptions options = layout.options();
        List<Column> columns = layout.schema().columns();
        lobs = new LobWriter(storage, file, options.inlineLobLimit());
        output = new ParquetOutput(storage, file, schema, metadata, ParquetFormat.codec(options));
        encoders = new FieldEncoder[columns.size()];
        for (int i = 0; i < encoders.length; i++) {
            Column column = columns.get(i);
            StoredType type = times.adapt(StoredType.of(column, options));
            encoders[i] = new FieldEncoder(
                    column, type, options, lobs, output.sink(i), times == ParquetTimeEncoding.INT96_JULIAN);
        }
    }

    @Override
    public boolean takesLargeValues() {
        return true;
    }

    @Override
    public void write(Row row) throws IOException {
        for (int i = 0; i < encoders.length; i++) {
            encoders[i].encode(row, i);
        }
        output.endRow();
    }

    @Override
    public void close() throws IOException {
        try (lobs) {
            output.close();
        }
    }
}
