package dev.ladle.transfer.row;

import java.io.Closeable;
import java.io.IOException;

/** Takes a stream of rows. Closing it completes what it writes. */
public interface RowWriter extends Closeable {
    /**
     * The row is the caller's again when this returns.
     *
     * @throws ValueException if a value cannot be written exactly
     */
    void write(Row row) throws IOException;

    /** Whether {@link #write} may be given a {@link Row#streaming} row. */
    default boolean takesLargeValues() {
        return false;
    }
}
