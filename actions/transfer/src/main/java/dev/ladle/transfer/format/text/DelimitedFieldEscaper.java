package dev.ladle.transfer.format.text;

import dev.ladle.transfer.format.lob.LobReference;
import dev.ladle.transfer.format.value.ByteBuilder;

/** Encloses and escapes one value: as Sqoop does where that can be read back, and safely where it cannot. */
final class DelimitedFieldEscaper {
    private final DelimiterBytes marks;
    private final boolean[] starts;
    private final boolean encloses;
    private final boolean escapes;

    /** Naming the quote as its own escape asks for RFC 4180, in which no quote stands outside quotes. */
    private final boolean enclosesEveryQuote;

    DelimitedFieldEscaper(DelimiterBytes marks) {
        this.marks = marks;
        this.starts = marks.starts;
        this.encloses = marks.quote.length > 0;
        this.escapes = marks.escape.length > 0;
        this.enclosesEveryQuote = !escapes && marks.dialect.escape().isPresent();
    }

    /** Whether quotes are optional, so that enclosing a value can show that it is data and not NULL or a header. */
    boolean canForceQuotes() {
        return encloses && !marks.quoteRequired();
    }

    /**
     * Returns false, and prints nothing, if the value holds a delimiter that the dialect cannot protect.
     *
     * @param forceQuotes enclose the value, if the dialect encloses any
     */
    boolean print(byte[] value, int from, int to, boolean forceQuotes, ByteBuilder out) {
        int first = from;
        while (first < to && !starts[value[first] & 0xff]) {
            first++;
        }
        boolean enclosed =
                encloses && (forceQuotes || marks.quoteRequired() || (first < to && needsQuotes(value, from, to)));
        if (enclosed) {
            out.add(marks.quote);
            printProtected(value, from, to, out);
            out.add(marks.quote);
        } else if (first < to && escapes) {
            printProtected(value, from, to, out);
        } else if (first < to && holdsDelimiter(value, first, to) && !isBareReference(value, from, first, to)) {
            return false;
        } else {
            out.add(value, from, to);
        }
        return true;
    }

    /** Whether {@link #print} would enclose the value. */
    boolean encloses(byte[] value, int from, int to, boolean forceQuotes) {
        return encloses && (forceQuotes || marks.quoteRequired() || needsQuotes(value, from, to));
    }

    boolean needsQuotes(byte[] value, int from, int to) {
        // Some CSV readers, DuckDB among them, skip spaces to find an opening quote.
        int start = from;
        while (start < to && value[start] == ' ' && marks.dialect.csv()) {
            start++;
        }
        if (!escapes && DelimiterBytes.isAt(marks.quote, value, start, to)) {
            return true;
        }
        for (int at = from; at < to; at++) {
            if (starts[value[at] & 0xff]
                    && (isDelimiter(value, at, to)
                            || (marks.dialect.csv() && DelimiterBytes.isLineBreak(value[at]))
                            || (enclosesEveryQuote && DelimiterBytes.isAt(marks.quote, value, at, to)))) {
                return true;
            }
        }
        return false;
    }

    /** Readers know a large object's reference by its shape, commas and all. */
    private static boolean isBareReference(byte[] value, int from, int firstMark, int to) {
        return LobReference.opensAt(value, from, firstMark)
                && LobReference.parse(value, from, to).isPresent();
    }

    private boolean holdsDelimiter(byte[] value, int from, int to) {
        for (int at = from; at < to; at++) {
            if (isDelimiter(value, at, to)) {
                return true;
            }
        }
        return false;
    }

    private boolean isDelimiter(byte[] value, int at, int to) {
        return DelimiterBytes.isAt(marks.field, value, at, to) || marks.endsRecord(value, at, to);
    }

    void printProtected(byte[] value, int from, int to, ByteBuilder out) {
        int copied = from;
        for (int at = from; at < to; at++) {
            if (starts[value[at] & 0xff] && needsEscape(value, at, to)) {
                out.add(value, copied, at);
                out.add(escapes ? marks.escape : marks.quote);
                copied = at;
            }
        }
        out.add(value, copied, to);
    }

    private boolean needsEscape(byte[] value, int at, int to) {
        return DelimiterBytes.isAt(marks.escape, value, at, to)
                || (encloses ? DelimiterBytes.isAt(marks.quote, value, at, to) : isDelimiter(value, at, to));
    }
}
