package dev.ladle.transfer.pipeline;

import dev.ladle.transfer.row.RowReader;
import java.util.List;
import java.util.Optional;

/** Questions about a scan's one table, answered in its snapshot. */
public interface SourceSnapshotQueries {
    /** The column by which an incremental scan chooses its rows. */
    Optional<String> checkColumn();

    /** Counts the rows that {@link #read} would yield. */
    long count(boolean wholeTable);

    /** Reads some columns of the whole table, or of at least the scan's rows. Close it before asking anything else. */
    RowReader read(List<String> columns, boolean wholeTable);

    /** The lowest and the highest value in a column of the whole table. It is empty if the column has none. */
    List<String> extremes(String column);
}
