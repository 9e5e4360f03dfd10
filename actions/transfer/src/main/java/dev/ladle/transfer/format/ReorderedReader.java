package dev.ladle.transfer.format;

import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import java.io.IOException;
import java.util.List;

/** The rows of another reader, with their columns in another order. */
final class ReorderedReader implements RowReader {
    private final RowReader reader;
    private final int[] positions;
    private final Row read;

    /** For each column of the result, the positions say where the reader has it. */
    ReorderedReader(RowReader reader, List<Integer> positions) {
        this.reader = reader;
        this.positions = positions.stream().mapToInt(Integer::intValue).toArray();
        read = Row.streaming(positions.size());
    }

    @Override
    public boolean next(Row row) throws IOException {
        row.clear();
        if (!reader.next(read)) {
            return false;
        }
        for (int position : positions) {
            row.addFrom(read, position);
        }
        return true;
    }

    @Override
    public String place() {
        return reader.place();
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
