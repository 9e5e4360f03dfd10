package dev.ladle.transfer.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One row's values, each spelled as its {@link Kind} says. A row is filled from left to right and reused, so that moving
 * data makes no object for a value.
 */
public final class Row {
    private static final int NULL = -1;

    private final int[] offsets;
    private final int[] lengths;
    private byte[] bytes = new byte[1024];
    private int used;
    private int size;

    public Row(int columns) {
        offsets = new int[columns];
        lengths = new int[columns];
    }

    public void clear() {
        used = 0;
        size = 0;
    }

    public void addNull() {
        offsets[size] = used;
        lengths[size++] = NULL;
    }

    public void add(byte[] value, int offset, int length) {
        int at = reserve(length);
        ShortCopy.copy(value, offset, bytes, at, length);
        addReserved(at + length);
    }

    /** Makes room in {@link #bytes} for a value of up to so many bytes, and returns where it starts. */
    public int reserve(int length) {
        if (length > bytes.length - used) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(used, length), bytes.length + bytes.length / 2));
        }
        return used;
    }

    /** Adds the value that the caller has written into the reserved room, up to a position. */
    public void addReserved(int end) {
        offsets[size] = used;
        lengths[size++] = end - used;
        used = end;
    }

    public void add(@Nullable String value) {
        if (value == null) {
            addNull();
        } else {
            byte[] encoded = value.getBytes(UTF_8);
            add(encoded, 0, encoded.length);
        }
    }

    /** Adds a value of another row, or its NULL. */
    public void addFrom(Row other, int column) {
        if (other.isNull(column)) {
            addNull();
        } else {
            add(other.bytes, other.offsets[column], other.lengths[column]);
        }
    }

    /** Lengthens the value that was added last. */
    public void extend(byte[] more, int offset, int length) {
        reserve(length);
        System.arraycopy(more, offset, bytes, used, length);
        used += length;
        lengths[size - 1] += length;
    }

    /** Gives one column another value. */
    public void replace(int column, String value) {
        int whole = size;
        size = column;
        add(value);
        size = whole;
    }

    /** Drops the values after the first few. */
    public void truncate(int columns) {
        size = columns;
    }

    public int size() {
        return size;
    }

    public boolean isNull(int column) {
        return lengths[column] == NULL;
    }

    /** The buffer that holds all values. It is valid until the row changes. */
    public byte[] bytes() {
        return bytes;
    }

    public int offset(int column) {
        return offsets[column];
    }

    /** The length of a value that is not NULL. */
    public int length(int column) {
        return lengths[column];
    }

    /** A value that is neither NULL nor binary. */
    public String text(int column) {
        return new String(bytes, offsets[column], lengths[column], UTF_8);
    }
}
