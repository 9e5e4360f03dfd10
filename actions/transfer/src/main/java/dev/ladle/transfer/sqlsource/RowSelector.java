package dev.ladle.transfer.sqlsource;

import dev.ladle.transfer.cursor.RowSelection;
import dev.ladle.transfer.pipeline.Checkpoint;
import dev.ladle.transfer.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Decides which rows a scan reads, and computes the checkpoint afterwards. */
interface RowSelector extends Closeable {
    RowSelector ALL = new RowSelector() {};

    /** Absent for all rows. */
    default Optional<RowSelection> selection() {
        return Optional.empty();
    }

    default Optional<Checkpoint> finish(long rows, List<SqlSplit.Report> reports, Storage storage) throws IOException {
        return Optional.empty();
    }

    @Override
    default void close() throws IOException {}
}
