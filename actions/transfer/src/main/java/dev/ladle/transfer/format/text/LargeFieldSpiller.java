package dev.ladle.transfer.format.text;

import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.LargeValue;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Moves the starts of a record's longest fields from the scanner's buffer to temporary files, so that a record may be larger
 * than the heap. One placeholder byte stays in the buffer for each, so the record scans as before.
 */
final class LargeFieldSpiller {
    /** It is no delimiter, and never occurs in UTF-8. */
    private static final byte PLACEHOLDER = (byte) 0xFF;

    /** Fields are moved once their record has this many bytes. */
    private static final int MOVE_AT = 4 * LargeValue.LEAST_BYTES;

    /** PostgreSQL and MySQL hold no longer value. */
    private static final long LONGEST_VALUE = 1L << 30;

    private final DelimiterBytes marks;
    private final ByteBuilder text = new ByteBuilder();
    private final Map<Integer, LargeValue> starts = new HashMap<>();
    private final Set<Integer> withSeparators = new HashSet<>();
    private Optional<String> recordStart = Optional.empty();
    private int lines;
    private boolean allowed;

    LargeFieldSpiller(DelimiterBytes marks) {
        this.marks = marks;
    }

    /** Allows moving if one of the columns could hold so long a value. Ask the scanner for it with {@code takeLong}. */
    void allowFor(List<Column> columns) {
        allowed = columns.stream()
                .anyMatch(column -> (column.kind() == Kind.STRING || column.kind() == Kind.BINARY)
                        && (column.precision() == 0 || column.precision() > MOVE_AT));
    }

    boolean shouldMove(int recordBytes, int fieldBytes) {
        return allowed && recordBytes >= MOVE_AT && fieldBytes >= LargeValue.LEAST_BYTES;
    }

    /** Moves the scanned part of an unfinished field out of the buffer, and returns the buffer's new limit. */
    int move(int field, boolean quoted, byte[] buffer, int recordFrom, int from, int to, int limit) {
        if (recordStart.isEmpty()) {
            recordStart = Optional.of(new String(buffer, recordFrom, LargeValue.LEAST_BYTES, StandardCharsets.UTF_8));
        }
        marks.unescape(buffer, has(field) ? from + 1 : from, to, quoted, text.clear());
        starts.computeIfAbsent(field, absent -> new LargeValue()).append(text.array(), 0, text.length());
        boolean separated = false;
        for (int at = 0; at < text.length(); at++) {
            byte character = text.array()[at];
            lines += character == '\n' ? 1 : 0;
            separated |= character == ',' || DelimiterBytes.isLineBreak(character);
        }
        if (separated) {
            withSeparators.add(field);
        }
        buffer[from] = PLACEHOLDER;
        System.arraycopy(buffer, to, buffer, from + 1, limit - to);
        return limit - (to - from - 1);
    }

    /** Whether a field that was moved is too long for any column. A byte takes three characters, and needs no quotes. */
    boolean exceedsLimit(int field, boolean quoted) {
        return Objects.requireNonNull(starts.get(field)).length() > (quoted ? 1 : 3) * LONGEST_VALUE;
    }

    /** The first megabyte of the record as the file has it. Absent if no field of the record has been moved. */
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
