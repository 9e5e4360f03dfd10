package dev.ladle.transfer.format.sqoop2;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.UnreadableFileException;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.row.Row;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;

/** Cuts lines into fields, and takes their quotes and brackets off. Quoted text may span lines. */
final class Sqoop2FieldScanner implements Closeable {
    static final int RECORD_LIMIT = 64 << 20;

    private static final int END = -1;
    private static final int BUFFER_BYTES = 128 * 1024;

    /** How a field was written. */
    enum Shape {
        BARE,
        QUOTED,
        BYTES
    }

    private final InputStream in;
    private final String placeStart;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private final ByteBuilder field = new ByteBuilder();
    private Row fields = new Row(0);
    private Shape[] shapes = {};
    private int position;
    private int limit;
    private long bufferStart;
    private long recordStart;
    private long line = 1;
    private long recordLine = 1;
    private int count;

    /** The number of a line follows {@code placeStart} in messages. */
    Sqoop2FieldScanner(InputStream in, String placeStart) {
        this.in = in;
        this.placeStart = placeStart;
    }

    /** Moves to the next record that is not blank, and keeps up to so many of its fields. False at the end. */
    boolean next(int kept) {
        if (shapes.length != kept) {
            fields = new Row(kept);
            shapes = new Shape[kept];
        }
        skipBlankLines();
        if (peek() == END) {
            return false;
        }
        fields.clear();
        count = 0;
        do {
            Shape shape = readField();
            if (count < kept) {
                shapes[count] = shape;
                fields.add(field.array(), 0, field.length());
            }
            count++;
        } while (takeIf(','));
        return true;
    }

    int count() {
        return count;
    }

    /** The kept fields, none of which is NULL. */
    Row fields() {
        return fields;
    }

    Shape shape(int index) {
        return shapes[index];
    }

    String place() {
        return placeStart + recordLine;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private void skipBlankLines() {
        do {
            recordStart = bufferStart + position;
            recordLine = line;
        } while (takeIf('\n') || takeIf('\r') || takeIf(' ') || takeIf('\t'));
    }

    private Shape readField() {
        field.clear();
        skipSpaces();
        if (takeIf('\'')) {
            readQuoted();
            requireFieldEnd("a closing quote. Write a quote inside text as \\'");
            return Shape.QUOTED;
        }
        if (takeIf('[')) {
            readBytes();
            requireFieldEnd("a closing bracket");
            return Shape.BYTES;
        }
        readBare();
        return Shape.BARE;
    }

    private void readQuoted() {
        for (int next = take(); next != '\''; next = take()) {
            if (next == END) {
                throw failure("a quote is opened and never closed");
            }
            field.add(next == '\\' && takeIf('\'') ? '\'' : next);
        }
        while (takeIf('\\')) {
            field.add('\\');
        }
    }

    private void readBytes() {
        skipSpaces();
        if (takeIf(']')) {
            return;
        }
        do {
            skipSpaces();
            field.add(readByte());
            skipSpaces();
        } while (takeIf(','));
        if (!takeIf(']')) {
            throw notBytes();
        }
    }

    private int readByte() {
        int sign = takeIf('-') ? -1 : 1;
        int value = 0;
        int digits = 0;
        for (; digits < 3 && peek() >= '0' && peek() <= '9'; digits++) {
            value = 10 * value + sign * (take() - '0');
        }
        if (digits == 0 || value != (byte) value) {
            throw notBytes();
        }
        return value;
    }

    private void readBare() {
        int length = 0;
        while (!atFieldEnd()) {
            int next = take();
            if (next == '\'') {
                throw failure("there is a quote in the middle of it");
            }
            field.add(next);
            length = next == ' ' || next == '\t' ? length : field.length();
        }
        field.resize(length);
    }

    private void requireFieldEnd(String after) {
        skipSpaces();
        if (!atFieldEnd()) {
            throw failure(Utf8.shown(buffer, position, Math.min(limit, position + 10)) + " follows " + after);
        }
    }

    private boolean atFieldEnd() {
        int next = peek();
        return next == ',' || next == '\n' || next == '\r' || next == END;
    }

    private void skipSpaces() {
        while (peek() == ' ' || peek() == '\t') {
            position++;
        }
    }

    private boolean takeIf(char expected) {
        return peek() == expected && take() != END;
    }

    private int take() {
        int next = peek();
        if (next != END) {
            position++;
            line += next == '\n' ? 1 : 0;
        }
        return next;
    }

    private int peek() {
        return position < limit || fill() ? buffer[position] & 0xff : END;
    }

    private boolean fill() {
        bufferStart += limit;
        if (bufferStart - recordStart > RECORD_LIMIT) {
            throw failure("the record is longer than the limit of " + (RECORD_LIMIT >> 20)
                    + " MiB, as when a quote is left open");
        }
        try {
            limit = in.readNBytes(buffer, 0, buffer.length);
        } catch (IOException | RuntimeException e) {
            throw new UnreadableFileException(place(), "Sqoop 2's records", e);
        }
        position = bufferStart == 0 ? Utf8.byteOrderMarkLength(buffer, 0, limit) : 0;
        return position < limit;
    }

    private TransferException notBytes() {
        return failure("a list in brackets holds numbers from -128 to 127, as in [0, -1]");
    }

    private TransferException failure(String problem) {
        return new TransferException(place() + ", field " + (count + 1) + ": " + problem + ".");
    }
}
