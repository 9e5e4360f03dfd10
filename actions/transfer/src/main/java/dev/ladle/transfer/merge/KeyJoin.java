package dev.ladle.transfer.merge;

import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.row.TemporaryFiles;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the rows that a later row with the same key replaces. All newer keys come first, then the older ones.
 *
 * <p>This is a hash join. While the newer keys fit the budget, each row is judged as it is added. Beyond the budget, keys
 * are partitioned into files by hash, and {@link #finish} joins each file on its own, partitioning again if need be.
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

    /** Whether keys have gone to files, so that the result is complete only after {@link #finish}. */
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

    /** Keys that wait in a temporary file. */
    private static final class KeySpillFile implements Closeable {
        private static final int BUFFER_BYTES = 32 * 1024;

        private final SeekableByteChannel channel;
        private final ByteBuilder pending = new ByteBuilder();
        private long count;

        KeySpillFile() throws IOException {
            channel = TemporaryFiles.open();
        }

        void add(ByteBuilder key, long row, boolean newer) throws IOException {
            pending.add(newer ? 1 : 0);
            pending.addBigEndian(row, Long.BYTES);
            pending.addBigEndian(key.length(), Integer.BYTES);
            pending.add(key.array(), 0, key.length());
            count++;
            if (pending.length() >= BUFFER_BYTES) {
                pending.drainTo(Channels.newOutputStream(channel));
            }
        }

        /** Hands the keys on in the order in which they came. */
        void replay(KeyJoin join) throws IOException {
            pending.drainTo(Channels.newOutputStream(channel));
            DataInputStream in = new DataInputStream(
                    new BufferedInputStream(Channels.newInputStream(channel.position(0)), BUFFER_BYTES));
            ByteBuilder key = new ByteBuilder();
            for (long left = count; left > 0; left--) {
                boolean newer = in.readBoolean();
                long row = in.readLong();
                int length = in.readInt();
                in.readFully(key.clear().reserve(length), 0, length);
                key.resize(length);
                if (newer) {
                    join.addNewer(key, row);
                } else {
                    join.addOlder(key, row);
                }
            }
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }

    /** Row numbers, one bit each. A BitSet would end at two billion. */
    static final class RowNumberSet {
        private long[] words = new long[1];

        void add(long row) {
            int word = Math.toIntExact(row / Long.SIZE);
            if (word >= words.length) {
                words = Arrays.copyOf(words, word + 1 + words.length / 2);
            }
            words[word] |= 1L << (row % Long.SIZE);
        }

        boolean contains(long row) {
            long word = row / Long.SIZE;
            return word < words.length && (words[(int) word] & (1L << (row % Long.SIZE))) != 0;
        }
    }
}
