package dev.ladle.transfer.format.text;

import dev.ladle.transfer.format.value.Bytes;
import dev.ladle.transfer.row.LargeValue;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * The starts of a record's longest fields, which the scanner has moved out of its buffer to make room. In the buffer, one
 * byte stands for each. It is no mark and no part of any text, so the record scans as before.
 */
final class LongFields {
    static final byte STAND_IN = (byte) 0xFF;

    /** PostgreSQL and MySQL hold no longer value. */
    private static final long LONGEST_VALUE = 1L << 30;

    private final Map<Integer, LargeValue> starts = new HashMap<>();
    private int lines;

    boolean has(int field) {
        return !starts.isEmpty() && starts.containsKey(field);
    }

    /**
     * Adds to the start of a field. Returns false if that is now too long for any column.
     *
     * @param text without quotes and escapes
     */
    boolean append(int field, Bytes text, boolean quoted) {
        LargeValue start = starts.computeIfAbsent(field, absent -> new LargeValue());
        start.append(text.array(), 0, text.length());
        for (int at = 0; at < text.length(); at++) {
            lines += text.array()[at] == '\n' ? 1 : 0;
        }
        // Bytes take three characters each, and need no quotes.
        return start.length() <= (quoted ? 1 : 3) * LONGEST_VALUE;
    }

    /** The whole field, given what the scanner holds of it. The caller closes it. */
    LargeValue take(int field, byte[] rest, int from, int to) {
        LargeValue whole = Objects.requireNonNull(starts.remove(field));
        whole.append(rest, from + 1, to);
        return whole;
    }

    /** Drops what was not taken, and returns how many line feeds have left the buffer since the last call. */
    int clear() {
        if (!starts.isEmpty()) {
            starts.values().forEach(LargeValue::close);
            starts.clear();
        }
        int moved = lines;
        lines = 0;
        return moved;
    }
}
