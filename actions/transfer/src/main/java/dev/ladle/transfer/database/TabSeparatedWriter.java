package dev.ladle.transfer.database;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.LargeValue;
import dev.ladle.transfer.row.Row;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes rows as the bulk loaders of PostgreSQL and MySQL read them: tabs, line feeds, backslash escapes and {@code \N}. */
public final class TabSeparatedWriter {
    private static final int BLOCK_BYTES = 1 << 16;
    private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);

    private final ColumnType[] types;
    private final byte[] binaryPrefix;
    private byte[] bytes = new byte[2 * BLOCK_BYTES];
    private int length;

    /** The record that the last text ended in, with the column and the byte of its value at which to go on. */
    private @Nullable Row unfinished;

    private int nextColumn;
    private long nextByte;

    /** Binary values are written in hexadecimal, after the prefix. */
    public TabSeparatedWriter(List<ColumnType> types, String binaryPrefix) {
        this.types = types.toArray(ColumnType[]::new);
        this.binaryPrefix = binaryPrefix.getBytes(US_ASCII);
    }

    /** Replaces the text with that of the next records. Returns false if there were none. */
    public boolean fill(Loader.Records records) throws IOException {
        length = 0;
        while (length < BLOCK_BYTES) {
            Row row = unfinished == null ? records.next() : unfinished;
            if (row == null) {
                break;
            }
            unfinished = addRest(row) ? null : row;
        }
        return length > 0;
    }

    /** Returns false if it stopped after a piece of a large value. */
    private boolean addRest(Row row) {
        for (int column = nextColumn; column < types.length; column++) {
            LargeValue large = types[column].respelling().isPresent() ? null : row.large(column);
            if (large == null) {
                add(types[column], row, column);
            } else if (!addPiece(types[column], large)) {
                nextColumn = column;
                return false;
            }
            bytes[length++] = (byte) (column == types.length - 1 ? '\n' : '\t');
        }
        nextColumn = 0;
        return true;
    }

    /** Returns true after the last piece. */
    private boolean addPiece(ColumnType type, LargeValue value) {
        byte[] piece = new byte[(int) Math.min(BLOCK_BYTES, value.length() - nextByte)];
        value.read(nextByte, piece, 0, piece.length);
        if (type.kind() == Kind.BINARY) {
            addEscaped(binaryPrefix, 0, nextByte == 0 ? binaryPrefix.length : 0);
            addHex(piece, 0, piece.length);
        } else {
            addEscaped(piece, 0, piece.length);
        }
        nextByte = nextByte + piece.length == value.length() ? 0 : nextByte + piece.length;
        return nextByte == 0;
    }

    public byte[] bytes() {
        return bytes;
    }

    public int length() {
        return length;
    }

    private void add(ColumnType type, Row row, int column) {
        if (row.isNull(column)) {
            makeRoom(1);
            bytes[length++] = '\\';
            bytes[length++] = 'N';
        } else if (type.kind() == Kind.BINARY) {
            addEscaped(binaryPrefix, 0, binaryPrefix.length);
            addHex(row.bytes(), row.offset(column), row.length(column));
        } else if (type.respelling().isPresent()) {
            byte[] input = type.input(row.text(column)).getBytes(UTF_8);
            addEscaped(input, 0, input.length);
        } else {
            addEscaped(row.bytes(), row.offset(column), row.length(column));
        }
    }

    private void addEscaped(byte[] value, int start, int count) {
        makeRoom(count);
        byte[] text = bytes;
        int end = length;
        for (int at = start; at < start + count; at++) {
            byte next = value[at];
            if (next == '\\' || next == '\t' || next == '\n' || next == '\r') {
                text[end++] = '\\';
                text[end++] = (byte) (next == '\t' ? 't' : next == '\n' ? 'n' : next == '\r' ? 'r' : '\\');
            } else {
                text[end++] = next;
            }
        }
        length = end;
    }

    private void addHex(byte[] value, int start, int count) {
        makeRoom(count);
        for (int at = start; at < start + count; at++) {
            bytes[length++] = HEX[(value[at] >> 4) & 0xF];
            bytes[length++] = HEX[value[at] & 0xF];
        }
    }

    /** For a value whose every byte doubles, and the separator after it. */
    private void makeRoom(int count) {
        int needed = Math.toIntExact(length + 2L * count + 1);
        if (needed > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(needed, bytes.length + bytes.length / 2));
        }
    }
}
