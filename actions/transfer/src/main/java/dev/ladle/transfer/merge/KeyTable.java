package dev.ladle.transfer.merge;

import dev.ladle.transfer.format.value.ByteBuilder;
import java.util.Arrays;

/** Maps keys to row numbers in a few flat arrays, at about a fifth of a HashMap's memory. */
final class KeyTable {
    static final long ABSENT = -1;

    private static final int ENTRY_BYTES = 24;

    private final ByteBuilder keys = new ByteBuilder(1024);

    /** Entry numbers counted from 1, found by linear probing. At most half are in use. */
    private int[] slots = new int[64];

    /** Entry {@code n}'s key runs from {@code ends[n - 1]} to {@code ends[n]}. */
    private int[] ends = new int[33];

    private long[] rows = new long[33];
    private int size;

    static long hash(byte[] key, int from, int to, int seed) {
        long hash = seed;
        for (int at = from; at < to; at++) {
            hash = (hash + key[at] + 1) * 0x9e3779b97f4a7c15L;
            hash ^= hash >>> 29;
        }
        return (hash * 0xbf58476d1ce4e5b9L) >>> 32;
    }

    /** Returns the row that the key had before, or {@link #ABSENT}. */
    long put(ByteBuilder key, long row) {
        if (size == slots.length / 2) {
            grow();
        }
        int slot = slotOf(key.array(), 0, key.length());
        if (slots[slot] != 0) {
            long before = rows[slots[slot]];
            rows[slots[slot]] = row;
            return before;
        }
        keys.add(key.array(), 0, key.length());
        slots[slot] = ++size;
        ends[size] = keys.length();
        rows[size] = row;
        return ABSENT;
    }

    boolean contains(ByteBuilder key) {
        return slots[slotOf(key.array(), 0, key.length())] != 0;
    }

    int size() {
        return size;
    }

    long bytes() {
        return keys.length() + (long) size * ENTRY_BYTES;
    }

    /** Copies out the key of an entry, counted from 1, and returns its row. */
    long entry(int number, ByteBuilder key) {
        key.clear().add(keys.array(), ends[number - 1], ends[number]);
        return rows[number];
    }

    private int slotOf(byte[] key, int from, int to) {
        int mask = slots.length - 1;
        int slot = (int) hash(key, from, to, 0) & mask;
        while (slots[slot] != 0
                && !Arrays.equals(key, from, to, keys.array(), ends[slots[slot] - 1], ends[slots[slot]])) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void grow() {
        slots = new int[slots.length * 2];
        ends = Arrays.copyOf(ends, slots.length / 2 + 1);
        rows = Arrays.copyOf(rows, ends.length);
        for (int number = 1; number <= size; number++) {
            slots[slotOf(keys.array(), ends[number - 1], ends[number])] = number;
        }
    }
}
