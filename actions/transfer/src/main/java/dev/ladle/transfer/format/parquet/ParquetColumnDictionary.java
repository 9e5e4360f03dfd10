package dev.ladle.transfer.format.parquet;

import java.util.Arrays;

/** The dictionary of a column chunk: its distinct values, for as long as dictionary encoding saves space. */
final class ParquetColumnDictionary {
    private static final int MOST_BYTES = 256 * 1024;

    /** A longer search means values that collide, by chance or by design; the PLAIN encoding has no such trouble. */
    private static final int MOST_PROBES = 128;

    final ParquetValueBuffer entries;

    /** Entry numbers counted from 1, found by linear probing. At most a quarter are in use. */
    private int[] slots = new int[ParquetValueBuffer.INITIAL_CAPACITY];

    /** The {@link ParquetValueBuffer#key key} of each entry. */
    private long[] keys = new long[slots.length / 4 + 1];

    ParquetColumnDictionary(ParquetValueBuffer page) {
        entries = page.emptyCopy();
    }

    /**
     * Finds the ids of a page's values. If that saves no space, it returns false and keeps only the entries of earlier
     * pages, and must not be called again.
     */
    boolean encode(ParquetValueBuffer page, int[] ids) {
        int before = entries.count;
        boolean pays = true;
        for (int i = 0; i < page.count && pays; i++) {
            ids[i] = idOf(page, i);
            pays = ids[i] >= 0;
        }
        if (pays && before == 0) {
            pays = entries.plainBytes() + (long) page.count * width() / 8 < page.plainBytes();
        }
        if (!pays) {
            entries.truncate(before);
        }
        return pays;
    }

    /** The bits of an entry's number. */
    int width() {
        return Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(entries.count - 1));
    }

    long memory() {
        return 2L * entries.plainBytes() + (long) slots.length * Integer.BYTES + (long) keys.length * Long.BYTES;
    }

    private int idOf(ParquetValueBuffer page, int index) {
        int mask = slots.length - 1;
        long key = page.key(index);
        int slot = spread(key) & mask;
        for (int probes = 0; slots[slot] != 0; probes++) {
            int id = slots[slot] - 1;
            if (keys[id] == key && page.equal(key, index, entries, id)) {
                return id;
            }
            if (probes == MOST_PROBES) {
                return -1;
            }
            slot = (slot + 1) & mask;
        }
        return add(page, index, slot);
    }

    private int add(ParquetValueBuffer page, int index, int slot) {
        if (entries.plainBytes() > MOST_BYTES) {
            return -1;
        }
        keys[entries.count] = page.key(index);
        entries.addFrom(page, index);
        slots[slot] = entries.count;
        if (entries.count * 4 > slots.length) {
            grow();
        }
        return entries.count - 1;
    }

    private void grow() {
        slots = new int[slots.length * 2];
        keys = Arrays.copyOf(keys, slots.length / 4 + 1);
        int mask = slots.length - 1;
        for (int id = 0; id < entries.count; id++) {
            int slot = spread(keys[id]) & mask;
            while (slots[slot] != 0) {
                slot = (slot + 1) & mask;
            }
            slots[slot] = id + 1;
        }
    }

    private static int spread(long key) {
        return (int) (((key ^ (key >>> 32)) * 0x9e3779b97f4a7c15L) >>> 33);
    }
}
