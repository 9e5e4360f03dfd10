package dev.ladle.transfer.format.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.row.SmallByteRangeCopier;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing buffer. Unlike ByteArrayOutputStream it takes no lock and shows its array. */
public final class ByteBuilder {
    private static final VarHandle LITTLE_ENDIAN =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private byte[] array;
    private int length;

    public ByteBuilder() {
        this(64);
    }

    public ByteBuilder(int capacity) {
        array = new byte[capacity];
    }

    /** Valid until something is added. */
    public byte[] array() {
        return array;
    }

    public int length() {
        return length;
    }

    public ByteBuilder clear() {
        length = 0;
        return this;
    }

    /** Sets the length, after the caller has dropped bytes or filled reserved ones. */
    public void resize(int newLength) {
        length = newLength;
    }

    /** Makes room for more bytes, and returns the array that has it. */
    public byte[] reserve(int more) {
        if (more > array.length - length) {
            array = Arrays.copyOf(array, Math.max(Math.addExact(length, more), array.length + array.length / 2));
        }
        return array;
    }

    public void add(int oneByte) {
        reserve(1)[length++] = (byte) oneByte;
    }

    public void add(byte[] bytes) {
        if (bytes.length == 1) {
            add(bytes[0]);
        } else {
            add(bytes, 0, bytes.length);
        }
    }

    public void add(byte[] bytes, int from, int to) {
        SmallByteRangeCopier.copy(bytes, from, reserve(to - from), length, to - from);
        length += to - from;
    }

    public void add(ByteBuilder other) {
        add(other.array, 0, other.length);
    }

    /** Adds the buffer's remaining bytes, and so uses them up. */
    public void add(ByteBuffer bytes) {
        int count = bytes.remaining();
        bytes.get(reserve(count), length, count);
        length += count;
    }

    public void add(String text) {
        add(text.getBytes(UTF_8));
    }

    /** Adds text with a replacement for each line feed, carriage return and {@code \001}. */
    public void addReplacingHiveDelimiters(byte[] text, int from, int to, byte[] replacement) {
        int done = from;
        for (int at = from; at < to; at++) {
            if (text[at] == 1 || text[at] == '\n' || text[at] == '\r') {
                add(text, done, at);
                add(replacement);
                done = at + 1;
            }
        }
        add(text, done, to);
    }

    /** Adds the low bytes of a number, the most significant first, with the sign repeated above the eighth. */
    public void addBigEndian(long number, int width) {
        reserve(width);
        for (int i = width - 1; i >= 0; i--) {
            array[length++] = (byte) (number >> Math.min(63, 8 * i));
        }
    }

    /** Adds up to eight low bytes of a number, the least significant first. */
    public void addLittleEndian(long number, int width) {
        LITTLE_ENDIAN.set(reserve(Long.BYTES), length, number);
        length += width;
    }

    /** Adds a number's decimal digits and its sign. */
    public void addNumber(long number) {
        if (number == Long.MIN_VALUE) {
            add(Long.toString(number));
            return;
        }
        if (number < 0) {
            add('-');
        }
        addDigits(Math.abs(number), 1);
    }

    /** Adds a number that is not negative, with zeros before it up to a width. */
    public void addDigits(long number, int width) {
        length = NumberText.putDigits(number, width, reserve(Math.max(width, NumberText.LONG_DIGITS + 1)), length);
    }

    /** Writes the bytes and forgets them. */
    public void drainTo(OutputStream out) throws IOException {
        if (length > 0) {
            out.write(array, 0, length);
            length = 0;
        }
    }

    @Override
    public String toString() {
        return new String(array, 0, length, UTF_8);
    }
}
