package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.EntrySorter;
import dev.ladle.transfer.cursor.index.IndexEntry;
import dev.ladle.transfer.cursor.index.IndexWriter;
import java.io.Closeable;
import java.io.IOException;
import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;

/** Collects the entries that a run adds to the index and removes from it. */
final class IndexChanges implements Closeable {
    private final EntrySorter added = new EntrySorter();
    private final EntrySorter removed = new EntrySorter();

    void add(IndexEntry entry) {
        added.add(entry);
    }

    void remove(IndexEntry entry) {
        removed.add(entry);
    }

    void replace(IndexEntry old, IndexEntry entry) {
        if (!old.equals(entry)) {
            remove(old);
            add(entry);
        }
    }

    IndexWriter.Changes sorted(LongPredicate readAgain, UnaryOperator<IndexEntry> toStored) throws IOException {
        return new IndexWriter.Changes(added.sorted(), removed.sorted(), readAgain, toStored);
    }

    @Override
    public void close() throws IOException {
        try (added) {
            removed.close();
        }
    }
}
