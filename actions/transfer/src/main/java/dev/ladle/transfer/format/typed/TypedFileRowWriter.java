package dev.ladle.transfer.format.typed;

import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.lob.LobWriter;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** Writes rows to a {@link TypedFileOutput}, converting each value to its column's stored type. */
public final class TypedFileRowWriter implements RowWriter {
    private final LobWriter lobs;
    private final TypedFileOutput output;
    private final FieldEncoder[] encoders;

    /** @param julian whether dates and INT96 before 15 October 1582 are counted in the Julian calendar */
    public TypedFileRowWriter(
            Storage storage,
            Location file,
            Layout layout,
            Function<Column, StoredType> types,
            boolean julian,
            TypedFileOutput output) {
        List<Column> columns = layout.schema().columns();
        this.output = output;
        lobs = new LobWriter(storage, file, layout.options().inlineLobLimit());
        encoders = new FieldEncoder[columns.size()];
        for (int i = 0; i < encoders.length; i++) {
            Column column = columns.get(i);
            encoders[i] = new FieldEncoder(column, types.apply(column), layout.options(), lobs, output.sink(i), julian);
        }
    }

    @Override
    public boolean takesLargeValues() {
        return true;
    }

    @Override
    public void write(Row row) throws IOException {
        output.startRecord();
        for (int i = 0; i < encoders.length; i++) {
            encoders[i].encode(row, i);
        }
        output.endRecord();
    }

    @Override
    public void close() throws IOException {
        try (lobs) {
            output.close();
        }
    }
}
