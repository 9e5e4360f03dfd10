package dev.ladle.transfer.importing;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.source.Condition;
import dev.ladle.transfer.source.Source;
import dev.ladle.transfer.work.Site;
import java.io.IOException;

/**
 * A destination that keeps one row for each key, so that writing a row again does no harm. An implementation is a
 * record, which travels to the tasks as JSON.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
public interface Sink {
    /** Names it in leases, commits and messages. */
    String name();

    /** Changes when the destination is made anew, which sends a workflow's own cursor back to its start. */
    String generation();

    /** Refuses, before anything is written, a source whose columns or due rows it could not keep. */
    void admit(Source source, Condition due) throws IOException;

    /** Once the writer is closed without a failure, the destination has acknowledged every row. */
    RowWriter open(Schema schema, Site site);
}
