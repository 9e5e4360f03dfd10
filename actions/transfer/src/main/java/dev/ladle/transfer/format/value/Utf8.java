package dev.ladle.transfer.format.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.row.LargeValue;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;

/** Checks, compares and shows UTF-8 text without first making a String of it. */
public final class Utf8 {
    private static final int SHOWN_BYTES = 80;
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    private Utf8() {}

    public static boolean valid(byte[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            if (text[at] < 0) {
                return decodes(text, at, to);
            }
        }
        return true;
    }

    public static boolean valid(LargeValue text) throws IOException {
        try {
            new InputStreamReader(text.open(), UTF_8.newDecoder()).skip(Long.MAX_VALUE);
            return true;
        } catch (CharacterCodingException e) {
            return false;
        }
    }

    public static boolean equal(byte[] text, int from, int to, byte[] other) {
        return to - from == other.length && Arrays.equals(text, from, to, other, 0, other.length);
    }

    public static boolean startsWith(byte[] text, int from, int to, byte[] prefix) {
        if (to - from < prefix.length) {
            return false;
        }
        for (int i = 0; i < prefix.length; i++) {
            if (text[from + i] != prefix[i]) {
                return false;
            }
        }
        return true;
    }

    /** The length of the byte-order mark that the text starts with, or 0 if it has none. */
    public static int byteOrderMarkLength(byte[] text, int from, int to) {
        return startsWith(text, from, to, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
    }

    public static String decode(byte[] text, int from, int to) {
        return new String(text, from, to - from, UTF_8);
    }

    /** The number of code points. */
    public static int characters(byte[] text, int from, int to) {
        int count = 0;
        for (int at = from; at < to; at++) {
            count += (text[at] & 0xc0) == 0x80 ? 0 : 1;
        }
        return count;
    }

    /** A value for a message: quoted, shortened, and with no character that would move a terminal's cursor. */
    public static String shown(byte[] text, int from, int to) {
        StringBuilder shown = new StringBuilder("'");
        decode(text, from, Math.min(to, from + SHOWN_BYTES)).chars().forEach(c -> shown.append(visible((char) c)));
        return shown.append(to - from > SHOWN_BYTES ? "...'" : "'").toString();
    }

    /** A character as the delimiter flags spell it. */
    public static String visible(char character) {
        return switch (character) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default ->
                Character.isISOControl(character)
                        ? "\\0" + (character < 8 ? "0" : "") + Integer.toOctalString(character)
                        : String.valueOf(character);
        };
    }

    private static boolean decodes(byte[] text, int from, int to) {
        try {
            UTF_8.newDecoder().decode(ByteBuffer.wrap(text, from, to - from));
            return true;
        } catch (CharacterCodingException e) {
            return false;
        }
    }
}
