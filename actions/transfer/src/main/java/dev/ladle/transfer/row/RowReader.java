package dev.ladle.transfer.row;

import java.io.Closeable;
import java.io.IOException;

/** A stream of rows from a query or a file. */
public interface RowReader extends Closeable {
    /** Clears the row and fills it with the next one. Returns false at the end. */
    boolean next(Row row) throws IOException;

    /** As {@link #next}, but adds the whole row as one value, in the encoding that the reader's scan has announced. */
    default boolean nextEncoded(Row row) throws IOException {
        throw new UnsupportedOperationException("These rows have no encoding");
    }

    /** Where the last row came from, for messages: {@code in/part-m-00000:17} or {@code row 17 (id = 40)}. */
    String place();
}
