package dev.ladle.transfer.format.typed;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An open file that describes its own fields and stores typed values, as Avro, Parquet and ORC files do. */
public interface TypedFileInput extends Closeable {
    TypedFileSchema layout();

    /** Says where each field's values go, or null to skip the field. It is called once, before {@link #next}. */
    void select(@Nullable ValueSink[] sinks) throws IOException;

    /** Puts the next record's values into the sinks. Returns false at the end of the file. */
    boolean next() throws IOException;
}
