package dev.ladle.transfer.load;

import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import java.io.IOException;
import java.util.List;

/** Passes on some of the fields of each record. */
final class FieldSubsetReader implements RowReader {
    private final RowReader records;
    private final int[] fields;
    private final Row record;

    FieldSubsetReader(RowReader records, int width, List<Integer> fields) {
        this.records = records;
        this.fields = fields.stream().mapToInt(Integer::intValue).toArray();
        record = Row.streaming(width);
    }

    @Override
    public boolean next(Row row) throws IOException {
        row.clear();
        if (!records.next(record)) {
            return false;
        }
        for (int field : fields) {
            row.addFrom(record, field);
        }
        return true;
    }

    @Override
    public String place() {
        return records.place();
    }

    @Override
    public void close() throws IOException {
        records.close();
    }
}
