package dev.ladle.transfer.directory;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.ladle.transfer.cursor.RowSelection;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.source.SourceSession;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;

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

    /**
     * Refuses, before anything is written, a source whose columns or rows it could not keep.
     *
     * @param increment the rows that this run delivers; absent for all
     */
    void admit(SourceSession source, Optional<RowSelection> increment) throws IOException;

    /**
     * Once the writer is closed without a failure, the destination has acknowledged every row.
     *
     * @param begun a time after the import got its lease and before it read anything. A task may outlive that lease,
     *     and its rows must then not replace those of an import that began later
     */
    RowWriter open(Schema schema, Instant begun, TransferContext context);
}
