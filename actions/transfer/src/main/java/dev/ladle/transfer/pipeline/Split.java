package dev.ladle.transfer.pipeline;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;

/** A part of a scan. An implementation is a record, which travels to a task as JSON and may hold passwords. */
@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
public interface Split {
    /** The position of its table in {@link Scan#tables}. */
    default int table() {
        return 0;
    }

    /**
     * Reads the rows from their start. It may be called again, after a task was lost or to find a record that was refused.
     *
     * @param columns what each row must hold, spelled as their kinds say
     */
    RowReader open(Schema columns, TransferContext context) throws IOException;

    default ValueProvenance provenance() {
        return new ValueProvenance() {};
    }

    /** A reader that has something to tell {@link Scan#finish}. */
    interface ReportingReader extends RowReader {
        /** A short text, which is asked for once the reader is closed. */
        String report();
    }
}
