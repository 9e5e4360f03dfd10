package dev.ladle.transfer.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.TextDialect;
import dev.ladle.transfer.format.TextDialect.Quoting;
import dev.ladle.transfer.format.lob.LobReference;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import java.util.Arrays;
import java.util.List;

/** The characters that give a text file its structure, as UTF-8. One that the dialect lacks is empty and never found. */
final class DelimiterBytes {
    private static final byte[] ABSENT = {};

    final TextDialect dialect;
    final byte[] field;
    final byte[] line;
    final byte[] quote;
    final byte[] escape;

    /** Whether LF, CRLF and CR all end a record, as they do for Hadoop. */
    final boolean ordinaryLines;

    /** For each byte, whether it is a line break or starts a delimiter, quote or escape. */
    final boolean[] starts = new boolean[256];

    DelimiterBytes(TextDialect dialect) {
        this.dialect = dialect;
        boolean stated = dialect.quoting() == Quoting.OPTIONAL || dialect.quoting() == Quoting.REQUIRED;
        field = encode(dialect.fieldDelimiter());
        line = encode(dialect.lineDelimiter());
        quote = dialect.csv() ? encode('"') : stated ? encode(dialect.quote()) : ABSENT;
        // A quote that escapes itself is a doubled quote, which needs no escape character.
        escape = dialect.escape()
                .map(DelimiterBytes::encode)
                .filter(mark -> !Arrays.equals(mark, quote))
                .orElse(ABSENT);
        ordinaryLines = isLineBreak(line[0]) && !isLineBreak(field[0]);
        starts['\n'] = true;
        starts['\r'] = true;
        List<byte[]> all = List.of(field, line, quote, escape);
        for (byte[] mark : all) {
            if (mark.length > 0) {
                starts[mark[0] & 0xff] = true;
                requireOnce(mark, all);
            }
        }
    }

    static boolean isAt(byte[] mark, byte[] text, int at, int end) {
        return mark.length > 0
                && at < end
                && text[at] == mark[0]
                && (mark.length == 1 || Utf8.startsWith(text, at, end, mark));
    }

    static boolean isLineBreak(byte character) {
        return character == '\n' || character == '\r';
    }

    /** Whether a text has one of the bytes in {@link #starts}. */
    boolean mayOccurIn(byte[] text, int from, int to) {
        for (int at = from; at < to; at++) {
            if (starts[text[at] & 0xff]) {
                return true;
            }
        }
        return false;
    }

    boolean endsRecord(byte[] text, int at, int end) {
        return ordinaryLines ? isLineBreak(text[at]) : isAt(line, text, at, end);
    }

    /** Adds a field's text without its escape characters, and with doubled quotes made single if it was enclosed. */
    void unescape(byte[] text, int from, int to, boolean enclosed, ByteBuilder out) {
        int at = from;
        while (at < to) {
            if (isAt(escape, text, at, to)) {
                at += escape.length;
            } else if (enclosed && isAt(quote, text, at, to)) {
                at += quote.length;
            }
            out.add(text[at++]);
        }
    }

    boolean quoteRequired() {
        return dialect.quoting() == Quoting.REQUIRED;
    }

    /** Sqoop counts a CLOB among the columns that are not strings. */
    String nullMarker(Column column) {
        return column.kind() == Kind.STRING && !LobReference.appliesTo(column)
                ? dialect.nullString()
                : dialect.nullNonString();
    }

    private static void requireOnce(byte[] mark, List<byte[]> all) {
        if (all.stream().filter(other -> Arrays.equals(mark, other)).count() > 1) {
            throw new TransferException("The character " + Utf8.shown(mark, 0, mark.length)
                    + " has two jobs. The field delimiter, line delimiter, encloser and escape must differ.");
        }
    }

    private static byte[] encode(char character) {
        return String.valueOf(character).getBytes(UTF_8);
    }
}
