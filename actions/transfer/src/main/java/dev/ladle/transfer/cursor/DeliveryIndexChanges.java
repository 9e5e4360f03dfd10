package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.DeliveryIndexEntry;
import dev.ladle.transfer.cursor.index.DeliveryIndexEntrySorter;
import dev.ladle.transfer.cursor.index.DeliveryIndexWriter;
import java.io.Closeable;
import java.io.IOException;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;

/** Collects the entries that a run adds to the index and removes from it. */
final class DeliveryIndexChanges implements Closeable {
    private final DeliveryIndexEntrySorter added = new DeliveryIndexEntrySorter();
    private final DeliveryIndexEntrySorter removed = new DeliveryIndexEntrySorter();

    void add(DeliveryIndexEntry entry) {
        added.add(entry);
    }

    void remove(DeliveryIndexEntry entry) {
        removed.add(entry);
    }

    void replace(DeliveryIndexEntry old, DeliveryIndexEntry entry) {
        if (!old.equals(entry)) {
            remove(old);
            add(entry);
        }
    }

    DeliveryIndexWriter.Changes sorted(LongPredicate readAgain, UnaryOperator<DeliveryIndexEntry> toStored)
            throws IOException {
        return new DeliveryIndexWriter.Changes(added.sorted(), removed.sorted(), readAgain, toStored);
    }

    @Override
    public void close() throws IOException {
        try (added) {
            removed.close();
        }
    }
}
