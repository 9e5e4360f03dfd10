package dev.ladle.transfer.cursor;

import dev.ladle.transfer.source.Condition;
import dev.ladle.transfer.source.Source;
import dev.ladle.transfer.source.Split;
import java.util.List;

/**
 * Tells the tasks of an incremental import which rows to deliver.
 *
 * @param settled see {@link Cursor#settled}
 * @param ranges the check values to read
 * @param nulls whether the rows with no check value are read too
 * @param sparse the first and last ordinal of each span in which only the picked rows are delivered, in rising order
 * @param picked an {@link EntrySet}
 * @param excluded an {@link EntrySet} of rows that are not delivered, wherever they lie
 */
public record Selection(
        CheckColumn column,
        RowIdentity identity,
        long settled,
        Ranges ranges,
        boolean nulls,
        List<Long> sparse,
        String picked,
        String excluded) {

    public Selection {
        sparse = List.copyOf(sparse);
    }

    /** Holds the rows to deliver, and perhaps others, which a {@link RowFilter} turns away. */
    public Condition condition() {
        return column.within(ranges, nulls);
    }

    public boolean selectsNothing() {
        return ranges.isEmpty() && !nulls;
    }

    /** The parts in which to read it: none if it selects nothing. */
    public List<Split> splits(Source source) {
        return selectsNothing() ? List.of() : source.splits(condition(), extraColumns(source));
    }

    /** What a filter needs besides the columns that are written as the source has them. */
    private List<String> extraColumns(Source source) {
        return identity.columns(column, true).stream()
                .filter(name -> !source.schema().columns().contains(source.column(name)))
                .toList();
    }
}
