package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.DeliveryIndexEntry;
import dev.ladle.transfer.cursor.index.RowDigestMultiset;
import dev.ladle.transfer.row.Row;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Applies an {@link IncrementalRowSelection} to the rows of one task. Identical rows must all go through the same filter. */
public final class IncrementalRowFilter {
    private final DeliveryIndexRowHasher hasher;
    private final long[] sparse;
    private final RowDigestMultiset picked;
    private final RowDigestMultiset excluded;
    private final Consumer<DeliveryIndexEntry> delivered;

    /** The rows have the given columns. The consumer gets the index entry of each row that is accepted. */
    public IncrementalRowFilter(
            IncrementalRowSelection selection, List<String> columns, Consumer<DeliveryIndexEntry> delivered) {
        hasher = new DeliveryIndexRowHasher(selection.column(), selection.identity(), selection.settled(), columns);
        sparse = selection.sparse().stream().mapToLong(Long::longValue).toArray();
        picked = new RowDigestMultiset(selection.picked());
        excluded = new RowDigestMultiset(selection.excluded());
        this.delivered = delivered;
    }

    public boolean accepts(Row row) {
        DeliveryIndexEntry entry = hasher.entry(row);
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
