package dev.ladle.transfer.cursor;

import dev.ladle.transfer.source.KeyRangeSplit;
import dev.ladle.transfer.source.RowCondition;
import dev.ladle.transfer.source.SourceSession;
import java.util.List;

/**
 * Tells the tasks of an incremental import which rows to deliver.
 *
 * @param settled see {@link CursorState#settled}
 * @param ranges the check values to read
 * @param nulls whether to read the rows with a NULL check value too
 * @param sparse the first and last ordinal of each span in which only the picked rows are delivered, ascending
 * @param picked the rows to deliver from the sparse spans, as an {@link EntrySet}
 * @param excluded the rows not to deliver from anywhere, as an {@link EntrySet}
 */
public record RowSelection(
        CheckColumn column,
        RowIdentity identity,
        long settled,
        CheckValueRanges ranges,
        boolean nulls,
        List<Long> sparse,
        String picked,
        String excluded) {

    public RowSelection {
        sparse = List.copyOf(sparse);
    }

    /** Matches all rows to deliver, and perhaps others, which a {@link DeliveryFilter} then drops. */
    public RowCondition condition() {
        return column.within(ranges, nulls);
    }

    /** The splits in which to read the selection, or none if it is empty. */
    public List<KeyRangeSplit> splits(SourceSession source) {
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
