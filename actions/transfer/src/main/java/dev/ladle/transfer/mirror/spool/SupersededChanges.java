package dev.ladle.transfer.mirror.spool;

import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.merge.SupersededRowFinder;
import dev.ladle.transfer.merge.SupersededRowFinder.RowNumberSet;
import dev.ladle.transfer.row.Row;
import java.io.Closeable;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the changes that a later one with the same key supersedes. It works while the log is read, when the server is the slower
 * side. All tables share it, so that its memory and its files do not grow with their number.
 */
final class SupersededChanges implements Closeable {
    private final RowNumberSet superseded = new RowNumberSet();
    private final ByteBuilder key = new ByteBuilder();
    private @Nullable SupersededRowFinder finder =
            new SupersededRowFinder(superseded, Runtime.getRuntime().maxMemory() / 8);
    private long count;
    private boolean onlyInserts = true;

    /** Returns the change's id, which no change of any other table has. */
    long add(int table, ChangeKind kind, Row row, int[] keyColumns) throws IOException {
        key.clear();
        addShortNumber(table);
        for (int column : keyColumns) {
            row.load(column);
            addShortNumber(row.length(column));
            key.add(row.bytes(), row.offset(column), row.offset(column) + row.length(column));
        }
        onlyInserts &= kind == ChangeKind.INSERT;
        Objects.requireNonNull(finder).addNewer(key, count);
        return count++;
    }

    /** Completes the result after the last change, and frees the keys' memory for the work that follows. */
    void finish() throws IOException {
        if (!onlyInserts) {
            Objects.requireNonNull(finder).finish();
        }
        close();
    }

    boolean contains(long id) {
        return superseded.contains(id);
    }

    @Override
    public void close() throws IOException {
        try (SupersededRowFinder ignored = finder) {
            finder = null;
        }
    }

    /** Takes one byte for each seven bits, since most keys are short and as many as possible should fit in memory. */
    private void addShortNumber(int number) {
        int rest = number;
        for (; rest >= 0x80; rest >>>= 7) {
            key.add(rest | 0x80);
        }
        key.add(rest);
    }
}
