package dev.ladle.transfer.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row's values, each spelled as its {@link Kind} says. A row is filled from left to right and reused, so that moving
 * data makes no object for a value.
 *
 * <p>An ordinary row holds every value in its buffer. A {@link #streaming} one leaves each {@link LargeValue} in its
 * file, and has only its start in the buffer. It goes only to code that asks for {@link #large} values first.
 */
public final class Row {
    private static final int NULL = -1;

    /** Enough for a message, and more than any column's name or NULL marker. */
    private static final int START_OF_LARGE = 2048;

    private int[] offsets;
    private int[] lengths;
    private byte[] bytes = new byte[1024];
    private int used;
    private int size;
    private boolean streams;
    private Operation operation = Operation.INSERT;

    /** Null while the row holds no large value. */
    private @Nullable LargeValue @Nullable [] large;

    /** The large values that end with the row's content. The others belong to the rows that they were copied from. */
    private final List<LargeValue> owned = new ArrayList<>(0);

    public Row(int columns) {
        offsets = new int[columns];
        lengths = new int[columns];
    }

    public static Row streaming(int columns) {
        Row row = new Row(columns);
        row.streams = true;
        return row;
    }

    /** Gives the row room for at least so many values. It may lose those that it has. */
    public void widen(int columns) {
        if (columns > offsets.length) {
            clear();
            offsets = new int[columns];
            lengths = new int[columns];
        }
    }

    public Operation operation() {
        return operation;
    }

    /** Clearing the row makes it an insert again. */
    public void setOperation(Operation changed) {
        operation = changed;
    }

    public void clear() {
        operation = Operation.INSERT;
        used = 0;
        size = 0;
        if (large != null) {
            large = null;
            owned.forEach(LargeValue::close);
            owned.clear();
        }
    }

    public void addNull() {
        offsets[size] = used;
        lengths[size++] = NULL;
    }

    public void add(byte[] value, int offset, int length) {
        int at = reserve(length);
        SmallByteRangeCopier.copy(value, offset, bytes, at, length);
        addReserved(at + length);
    }

    /** Makes room in {@link #bytes} for a value of up to so many bytes, and returns where it starts. */
    public int reserve(int length) {
        if (length > bytes.length - used) {
            bytes = Arrays.copyOf(
                    bytes,
                    Math.max((int) Math.min((long) used + length, Integer.MAX_VALUE), bytes.length + bytes.length / 2));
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

    /** Adds a large value, which the row closes when it has no more use for it. */
    public void addLarge(LargeValue value) {
        addBorrowed(value);
        if (streams) {
            owned.add(value);
        } else {
            value.close();
        }
    }

    private void addBorrowed(LargeValue value) {
        if (streams) {
            large = large == null ? new LargeValue[offsets.length] : large;
            large[size] = value;
        }
        copy(value, streams ? START_OF_LARGE : Integer.MAX_VALUE);
    }

    private void copy(LargeValue value, int mostBytes) {
        int length = (int) Math.min(value.length(), mostBytes);
        int at = reserve(length);
        value.read(0, bytes, at, at + length);
        addReserved(at + length);
    }

    /** Null unless the column's value lies in a file. It is valid until the row that it was first added to is cleared. */
    public @Nullable LargeValue large(int column) {
        return large == null ? null : large[column];
    }

    public boolean holdsLargeValues() {
        return large != null;
    }

    /** Moves a column's value into the buffer, if it lies in a file. */
    public void load(int column) {
        LargeValue[] values = large;
        LargeValue value = large(column);
        if (values != null && value != null) {
            int whole = size;
            size = column;
            copy(value, Integer.MAX_VALUE);
            size = whole;
            values[column] = null;
        }
    }

    /** Adds a value of another row, or its NULL. */
    public void addFrom(Row other, int column) {
        LargeValue value = other.large(column);
        if (value != null) {
            addBorrowed(value);
        } else if (other.isNull(column)) {
            addNull();
        } else {
            add(other.bytes, other.offsets[column], other.lengths[column]);
        }
    }

    /** Adds each value of another row, as {@link #addFrom} does. */
    public void addAllFrom(Row other) {
        for (int column = 0; column < other.size(); column++) {
            addFrom(other, column);
        }
    }

    /** A streaming row with the same values. It borrows the large ones. */
    public Row copyOfValues() {
        Row copy = streaming(size());
        copy.addAllFrom(this);
        return copy;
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
        load(column);
        return new String(bytes, offsets[column], lengths[column], UTF_8);
    }

    /** What a row does to its table. Only a source of changes yields other rows than inserts. */
    public enum Operation {
        INSERT,
        /** The row takes the place of the one with its key. */
        UPDATE,
        /** The row with this key is removed. Only the key's columns need to have values. */
        DELETE
    }
}
