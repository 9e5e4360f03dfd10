package dev.ladle.transfer.pipeline;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.util.function.Supplier;

/** Opens a writer for each split. An implementation is a record, which travels to the tasks as JSON. */
@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
public interface WriterFactory {
    /**
     * A split may be written more than once, even at the same time, and only one attempt's fragment is returned. The
     * writer is closed after a failure too.
     */
    Output open(Schema table, TransferContext context) throws IOException;

    /**
     * One attempt at a split.
     *
     * @param fragment gives a short text that tells the load what was written, once the writer is closed. If there is
     *     much to tell, it names a file
     */
    record Output(RowWriter writer, Supplier<String> fragment) {}

    /**
     * What was written of one split.
     *
     * @param table see {@link Split#table}
     */
    record Fragment(int table, String description, long rows) {}
}
