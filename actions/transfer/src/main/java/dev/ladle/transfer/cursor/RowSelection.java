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
 * @param nulls whether the rows with no check value are read too
 * @param sparse the first and last ordinal of each span in which only the picked rows are delivered, in rising order
 * @param picked an {@link EntrySet}
 * @param excluded an {@link EntrySet} of rows that are not delivered, wherever they lie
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

    /** Holds the rows to deliver, and perhaps others, which a {@link DeliveryFilter} turns away. */
    public RowCondition condition() {
        return column.within(ranges, nulls);
    }

    public boolean selectsNothing() {
        return ranges.isEmpty() && !nulls;
    }

    /** The parts in which to read it: none if it selects nothing. */
    public List<KeyRangeSplit> splits(SourceSession source) {
        return selectsNothing() ? List.of() : source.splits(condition(), extraColumns(source));
    }

    /** What a filter needs besides the columns that are written as the source has them. */
    private List<String> extraColumns(SourceSession source) {
        return identity.columns(column, true).stream()
                .filter(name -> !source.schema().columns().contains(source.column(name)))
                .toList();
    }
}
