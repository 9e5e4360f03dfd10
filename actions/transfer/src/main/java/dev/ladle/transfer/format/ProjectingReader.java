package dev.ladle.transfer.format;

import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import java.io.IOException;
import java.util.List;

/** Chosen columns of another reader's rows, in a chosen order. */
public final class ProjectingReader implements RowReader {
    private final RowReader reader;
    private final Row read;
    private final int[] positions;

    /**
     * @param whole takes each of the other reader's rows
     * @param positions for each column of the result, where the other reader has it
     */
    public ProjectingReader(RowReader reader, Row whole, List<Integer> positions) {
        this.reader = reader;
        this.read = whole;
        this.positions = positions.stream().mapToInt(Integer::intValue).toArray();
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
