package dev.ladle.transfer.source;

import dev.ladle.transfer.row.RowReader;
import java.io.IOException;

/** Processes the rows of one split. It is called on several threads at once, and must close the reader. */
@FunctionalInterface
public interface SplitTask<T> {
    T run(KeyRangeSplit split, RowReader reader) throws IOException;
}
