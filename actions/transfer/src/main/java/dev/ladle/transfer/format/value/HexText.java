package dev.ladle.transfer.format.value;

import dev.ladle.transfer.row.LargeValue;
import java.io.IOException;
import java.io.InputStream;

/** Parses and prints binary values as text: {@code 00 ff}. */
public final class HexText {
    private static final String DIGITS = "0123456789abcdef";

    /** Holds whole bytes, whether each takes two characters or three. */
    private static final int PIECE = 6 << 13;

    private HexText() {}

    public static void print(byte[] value, int from, int to, ByteBuilder out) {
        out.reserve(Math.multiplyExact(to - from, 3));
        for (int at = from; at < to; at++) {
            if (at > from) {
                out.add(' ');
            }
            out.add(DIGITS.charAt((value[at] >> 4) & 15));
            out.add(DIGITS.charAt(value[at] & 15));
        }
    }

    /** As the other {@code parse}, piece by piece. */
    static boolean parse(LargeValue text, LargeValue out) throws IOException {
        InputStream in = text.open();
        byte[] piece = new byte[2 + PIECE];
        text.read(0, piece, 0, 2);
        // Each piece keeps the prefix before it, if the text has one.
        int from = isUnbroken(piece, 0, 2) ? in.readNBytes(piece, 0, 2) : 0;
        ByteBuilder parsed = new ByteBuilder();
        for (int read = in.readNBytes(piece, from, PIECE); read > 0; read = in.readNBytes(piece, from, PIECE)) {
            if ((from == 0 && isUnbroken(piece, 0, read)) || !parse(piece, 0, from + read, parsed.clear())) {
                return false;
            }
            out.append(parsed.array(), 0, parsed.length());
        }
        return true;
    }

    private static boolean isUnbroken(byte[] text, int from, int to) {
        return to - from >= 2 && text[from] == '\\' && text[from + 1] == 'x';
    }

    /** Also reads PostgreSQL's {@code \x00ff}. Returns false if the text is neither. */
    static boolean parse(byte[] text, int from, int to, ByteBuilder out) {
        boolean unbroken = isUnbroken(text, from, to);
        int step = unbroken ? 2 : 3;
        for (int at = unbroken ? from + 2 : from; at < to; at += step) {
            int high = Character.digit(text[at], 16);
            int low = at + 1 < to ? Character.digit(text[at + 1], 16) : -1;
            if (high < 0 || low < 0 || (!unbroken && at + 2 < to && text[at + 2] != ' ')) {
                return false;
            }
            out.add(high << 4 | low);
        }
        return true;
    }
}
