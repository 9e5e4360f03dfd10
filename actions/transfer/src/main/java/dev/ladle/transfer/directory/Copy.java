package dev.ladle.transfer.directory;

import dev.ladle.transfer.cursor.DeliveryFilter;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.RowTooLargeException;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.row.ValueException;
import dev.ladle.transfer.source.KeyRangeSplit;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.util.Optional;

/** Moves the rows of a split that pass its filter, less the columns that only the filter needs. */
record Copy(KeyRangeSplit split, Schema schema, Optional<DeliveryFilter> filter) {
    private static final int ROWS_PER_REPORT = 4096;

    Count run(RowReader reader, RowWriter writer, TransferContext context) throws IOException {
        int columns = split.columns().size();
        Row row = writer.takesLargeValues() ? Row.streaming(columns) : new Row(columns);
        DeliveryFilter test = filter.orElse(null);
        int width = schema.columns().size();
        long read = 0;
        long written = 0;
        try {
            while (reader.next(row)) {
                read++;
                if (test == null || test.admits(row)) {
                    row.truncate(width);
                    writer.write(row);
                    if (++written % ROWS_PER_REPORT == 0) {
                        context.monitor().rows(ROWS_PER_REPORT);
                    }
                }
            }
        } catch (ValueException e) {
            throw e.at(reader.place());
        } catch (OutOfMemoryError e) {
            throw new RowTooLargeException(reader.place());
        }
        context.monitor().rows(written % ROWS_PER_REPORT);
        return new Count(read, written);
    }

    record Count(long read, long written) {}
}
