package dev.ladle.transfer.format.typed;

import java.io.Closeable;
import java.io.IOException;

/** A new file that takes typed values, one for each column of each record. Closing it completes the file. */
public interface TypedFileOutput extends Closeable {
    ValueSink sink(int column);

    /** Is called before a record's first value. */
    default void startRecord() {}

    void endRecord() throws IOException;
}
