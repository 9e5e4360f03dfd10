package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.RowDigestMultiset;
import dev.ladle.transfer.source.KeyRangeSplit;
import dev.ladle.transfer.source.SourceSnapshotSession;
import dev.ladle.transfer.source.SqlRowCondition;
import java.util.List;

/**
 * Tells the tasks of an incremental import which rows to deliver.
 *
 * @param settled see {@link IncrementalCursorState#settled}
 * @param ranges the check values to read
 * @param nulls whether to read the rows with a NULL check value too
 * @param sparse the first and last ordinal of each span in which only the picked rows are delivered, ascending
 * @param picked the rows to deliver from the sparse spans, as a {@link RowDigestMultiset}
 * @param excluded the rows not to deliver from anywhere, as a {@link RowDigestMultiset}
 */
public record IncrementalRowSelection(
        CheckColumn column,
        RowIdentityColumns identity,
        long settled,
        CheckValueRanges ranges,
        boolean nulls,
        List<Long> sparse,
        String picked,
        String excluded) {

    public IncrementalRowSelection {
        sparse = List.copyOf(sparse);
    }

    /** Matches all rows to deliver, and perhaps others, which an {@link IncrementalRowFilter} then drops. */
    public SqlRowCondition condition() {
        return column.within(ranges, nulls);
    }

    /** The splits in which to read the selection, or none if it is empty. */
    public List<KeyRangeSplit> splits(SourceSnapshotSession source) {
        if (ranges.isEmpty() && !nulls) {
            return List.of();
        }
        // The filter may need columns that the import leaves out or converts.
        List<String> extraColumns = identity.columns(column, true).stream()
                .filter(name -> !source.schema().columns().contains(source.column(name)))
                .toList();
        return source.splits(condition(), extraColumns);
    }
}
