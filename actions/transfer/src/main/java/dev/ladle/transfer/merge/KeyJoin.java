package dev.ladle.transfer.merge;

import dev.ladle.transfer.format.value.ByteBuilder;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the rows that a later row with the same key replaces. All newer keys come first, then the older ones.
 *
 * <p>While the newer keys fit the budget, each answer is there at once. Beyond it, keys are dealt into files by hash, and
 * {@link #finish} joins each file on its own, dealing again if need be.
 */
final class KeyJoin implements Closeable {
    private static final int FILES = 32;

    private final RowNumberSet replaced;
    private final long budget;
    private final int depth;
    private final List<KeySpillFile> files = new ArrayList<>();
    private KeyTable table = new KeyTable();

    KeyJoin(RowNumberSet replaced, long budget) {
        this(replaced, budget, 1);
    }

    private KeyJoin(RowNumberSet replaced, long budget, int depth) {
        this.replaced = replaced;
        this.budget = budget;
        this.depth = depth;
    }

    /** Whether answers wait for {@link #finish}. */
    boolean spilled() {
        return !files.isEmpty();
    }

    void addNewer(ByteBuilder key, long row) throws IOException {
        if (spilled()) {
            fileOf(key).add(key, row, true);
            return;
        }
        long before = table.put(key, row);
        if (before != KeyTable.ABSENT) {
            replaced.add(before);
        } else if (table.bytes() > budget && table.size() > 1) {
            spill();
        }
    }

    void addOlder(ByteBuilder key, long row) throws IOException {
        if (spilled()) {
            fileOf(key).add(key, row, false);
        } else if (table.contains(key)) {
            replaced.add(row);
        }
    }

    void finish() throws IOException {
        for (KeySpillFile file : files) {
            try (file;
                    KeyJoin part = new KeyJoin(replaced, budget, depth + 1)) {
                file.replay(part);
                part.finish();
            }
        }
    }

    @Override
    public void close() throws IOException {
        for (KeySpillFile file : files) {
            file.close();
        }
    }

    private void spill() throws IOException {
        while (files.size() < FILES) {
            files.add(new KeySpillFile());
        }
        ByteBuilder key = new ByteBuilder();
        for (int number = 1; number <= table.size(); number++) {
            long row = table.entry(number, key);
            fileOf(key).add(key, row, true);
        }
        table = new KeyTable();
    }

    private KeySpillFile fileOf(ByteBuilder key) {
        return files.get((int) (KeyTable.hash(key.array(), 0, key.length(), depth << 16) % FILES));
    }
}
