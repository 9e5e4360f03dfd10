package dev.ladle.transfer.format.parquet;

import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.UnreadableFileException;
import dev.ladle.transfer.format.typed.ColumnProjection;
import dev.ladle.transfer.format.typed.ValueSink;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.ValueException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Reads a Parquet file as rows. */
final class ParquetReader implements RowReader {
    private final Location file;
    private final ParquetInput input;
    private final ColumnProjection projection;
    private final int[] fields;
    private long record;

    private ParquetReader(Location file, ParquetInput input, ColumnProjection projection, boolean copying) {
        this.file = file;
        this.input = input;
        this.projection = projection;
        fields = IntStream.range(0, input.schema().getFieldCount())
                .filter(field -> copying || projection.sink(field) != null)
                .toArray();
        input.choose(fields);
    }

    /** @param copying whether to fetch also the columns that the target lacks, for {@link #copyRecord} */
    static ParquetReader open(Storage storage, InputFile file, Layout target, boolean copying, Consumer<String> notices)
            throws IOException {
        ParquetInput input = ParquetInput.open(storage, file);
        try {
            input.requireCodecs();
            ColumnProjection projection = new ColumnProjection(
                    storage, file, input.layout(target.options().zone()), target, notices);
            return new ParquetReader(file.location(), input, projection, copying);
        } catch (RuntimeException e) {
            input.close();
            throw e;
        }
    }

    @Override
    public boolean next(Row row) throws IOException {
        row.clear();
        record++;
        try {
            if (!input.nextRow()) {
                return false;
            }
            for (int column = 0; column < fields.length; column++) {
                ValueSink sink = projection.sink(fields[column]);
                if (sink != null) {
                    input.read(column, sink);
                }
            }
            projection.fill(row);
            return true;
        } catch (ValueException e) {
            throw e.at(place());
        } catch (IOException | RuntimeException e) {
            throw new UnreadableFileException(place(), "Parquet", e);
        }
    }

    /** Adds the last row's stored values to a file with the same schema. */
    void copyRecord(ParquetOutput output) throws IOException {
        for (int column = 0; column < fields.length; column++) {
            input.read(column, output.sink(column));
        }
        output.endRow();
    }

    @Override
    public String place() {
        return file + ", record " + record;
    }

    @Override
    public void close() throws IOException {
        input.close();
    }
}
