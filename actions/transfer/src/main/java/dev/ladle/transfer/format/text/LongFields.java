package dev.ladle.transfer.format.text;

import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.row.LargeValue;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The starts of a record's longest fields, which the scanner has moved out of its buffer to make room. In the buffer, one
 * byte stands for each. It is no mark and no part of any text, so the record scans as before.
 */
final class LongFields {
    static final byte STAND_IN = (byte) 0xFF;

    /** PostgreSQL and MySQL hold no longer value. */
    private static final long LONGEST_VALUE = 1L << 30;

    private final Map<Integer, LargeValue> starts = new HashMap<>();
    private final Set<Integer> withSeparators = new HashSet<>();
    private Optional<String> recordStart = Optional.empty();
    private int lines;

    /** Keeps the first megabyte of the record as the file spells it. Only the call before the first move counts. */
    void keepRecordStart(byte[] buffer, int from) {
        if (recordStart.isEmpty()) {
            recordStart = Optional.of(new String(buffer, from, LargeValue.LEAST_BYTES, StandardCharsets.UTF_8));
        }
    }

    /** Absent if no field of the record has been moved. */
    Optional<String> recordStart() {
        return recordStart;
    }

    /** Whether the part of a field that was moved holds a comma or a line break. */
    boolean holdsSeparator(int field) {
        return has(field) && withSeparators.contains(field);
    }

    /** How many line feeds of the record have left the buffer. */
    int lines() {
        return lines;
    }

    boolean has(int field) {
        return !starts.isEmpty() && starts.containsKey(field);
    }

    /**
     * Adds to the start of a field. Returns false if that is now too long for any column.
     *
     * @param text without quotes and escapes
     */
    boolean append(int field, ByteBuilder text, boolean quoted) {
        LargeValue start = starts.computeIfAbsent(field, absent -> new LargeValue());
        start.append(text.array(), 0, text.length());
        boolean separated = false;
        for (int at = 0; at < text.length(); at++) {
            byte character = text.array()[at];
            lines += character == '\n' ? 1 : 0;
            separated |= character == ',' || DelimiterBytes.isLineBreak(character);
        }
        if (separated) {
            withSeparators.add(field);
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
        if (recordStart.isPresent()) {
            starts.values().forEach(LargeValue::close);
            starts.clear();
            withSeparators.clear();
            recordStart = Optional.empty();
        }
        int moved = lines;
        lines = 0;
        return moved;
    }
}
