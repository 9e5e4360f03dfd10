package dev.ladle.transfer.format.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Hadoop's variable-length numbers and strings, without loading Hadoop. */
public final class WritableEncoding {
    private static final int SMALLEST_IN_ONE_BYTE = -112;
    private static final int NEGATIVE_MARK = -120;

    /** The strings read here are names and numbers, so a longer one is damage. */
    private static final int LONGEST_STRING = 16 << 20;

    private WritableEncoding() {}

    public static void writeNumber(long number, ByteBuilder out) {
        if (number >= SMALLEST_IN_ONE_BYTE && number <= Byte.MAX_VALUE) {
            out.add((int) number);
            return;
        }
        long magnitude = number < 0 ? ~number : number;
        int width = (Long.SIZE - Long.numberOfLeadingZeros(magnitude) + 7) / 8;
        out.add((number < 0 ? NEGATIVE_MARK : SMALLEST_IN_ONE_BYTE) - width);
        out.addBigEndian(magnitude, width);
    }

    public static long readNumber(DataInput in) throws IOException {
        byte[] encoded = new byte[1 + Long.BYTES];
        encoded[0] = in.readByte();
        in.readFully(encoded, 1, widthAfter(encoded[0]));
        return readNumber(ByteBuffer.wrap(encoded));
    }

    public static long readNumber(ByteBuffer in) {
        byte first = in.get();
        if (first >= SMALLEST_IN_ONE_BYTE) {
            return first;
        }
        long magnitude = 0;
        for (int width = widthAfter(first); width > 0; width--) {
            magnitude = magnitude << 8 | (in.get() & 0xff);
        }
        return first < NEGATIVE_MARK ? ~magnitude : magnitude;
    }

    private static int widthAfter(byte first) {
        return Math.max(0, (first < NEGATIVE_MARK ? NEGATIVE_MARK : SMALLEST_IN_ONE_BYTE) - first);
    }

    public static void writeString(String text, ByteBuilder out) {
        byte[] encoded = text.getBytes(UTF_8);
        writeNumber(encoded.length, out);
        out.add(encoded);
    }

    public static String readString(DataInput in) throws IOException {
        long length = readNumber(in);
        if (length < 0 || length > LONGEST_STRING) {
            throw new IOException("a string claims " + length + " bytes");
        }
        byte[] encoded = new byte[(int) length];
        in.readFully(encoded);
        return new String(encoded, UTF_8);
    }
}
