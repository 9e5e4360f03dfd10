package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.EntrySet;
import dev.ladle.transfer.cursor.index.IndexEntry;
import dev.ladle.transfer.row.Row;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Applies a {@link RowSelection} to the rows of one task. Identical rows must all go through the same filter. */
public final class DeliveryFilter {
    private final RowHasher hasher;
    private final long[] sparse;
    private final EntrySet picked;
    private final EntrySet excluded;
    private final Consumer<IndexEntry> delivered;

    /** The rows have the given columns. The consumer gets the index entry of each row that is accepted. */
    public DeliveryFilter(RowSelection selection, List<String> columns, Consumer<IndexEntry> delivered) {
        hasher = new RowHasher(selection.column(), selection.identity(), selection.settled(), columns);
        sparse = selection.sparse().stream().mapToLong(Long::longValue).toArray();
        picked = new EntrySet(selection.picked());
        excluded = new EntrySet(selection.excluded());
        this.delivered = delivered;
    }

    public boolean accepts(Row row) {
        IndexEntry entry = hasher.entry(row);
        boolean accepted = !excluded.take(entry) && (!isSparse(entry.value()) || picked.take(entry));
        if (accepted) {
            delivered.accept(entry);
        }
        return accepted;
    }

    /** The bytes hashed so far, which is what a later comparison would have to read of these rows. */
    public long bytesHashed() {
        return hasher.bytesHashed();
    }

    private boolean isSparse(long value) {
        int found = Arrays.binarySearch(sparse, value);
        return found >= 0 || (-found - 1) % 2 == 1;
    }
}
