package dev.ladle.transfer.sqlsource;

import dev.ladle.transfer.cursor.IncrementalRowSelection;
import dev.ladle.transfer.pipeline.Checkpoint;
import dev.ladle.transfer.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Which rows a scan reads, and how its checkpoint is computed afterwards.
 *
 * @param selection absent for all rows
 * @param resources must stay open until the checkpoint has been computed
 */
record ImportRowSelector(Optional<IncrementalRowSelection> selection, Checkpointer checkpointer, Closeable resources) {
    static final ImportRowSelector ALL =
            new ImportRowSelector(Optional.empty(), (rows, reports, storage) -> Optional.empty(), () -> {});

    interface Checkpointer {
        Optional<Checkpoint> after(long rows, List<DatabaseTableSplit.Report> reports, Storage storage)
                throws IOException;
    }
}
