package dev.ladle.transfer.format.text;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.format.UnreadableFileException;
import dev.ladle.transfer.format.lob.LobReference;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.row.LargeValue;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a stream into records and fields. The current record lies whole and unchanged in a buffer; one that runs past
 * the buffer's end is scanned again once more has been read. Only very long fields may leave it: see {@link LargeFieldSpiller}.
 */
final class DelimitedTextTokenizer implements Closeable {
    static final int RECORD_LIMIT = 64 << 20;

    private static final int INCOMPLETE = -1;

    /** The most bytes that a decision looks at: two delimiters, or a delimiter and a line break. */
    private static final int LOOKAHEAD = 8;

    final DelimiterBytes marks;

    private final InputStream in;
    private final String file;

    private final int[] starts;
    private final int[] ends;
    private final boolean[] quoted;
    private final boolean[] escaped;
    private final ByteBuilder unescaped = new ByteBuilder();
    private final LargeFieldSpiller longFields;

    /** One byte longer than what it holds, for a sentinel that stops the innermost loop. */
    private byte[] buffer;

    private int limit;
    private boolean exhausted;
    private int recordStart;
    private int recordEnd;
    private int nextStart;
    private int count;
    private long line;
    private long nextLine = 1;
    private int innerLines;
    private boolean fieldEscaped;
    private boolean inQuotes;
    private boolean spaced;

    /** The part of an unfinished field that has been scanned. It never ends within an escape. */
    private int openFrom;

    private int openTo;

    private byte[] value = {};
    private int valueStart;
    private int valueEnd;

    /** Fields past the capacity are counted, but cannot be looked at. */
    DelimitedTextTokenizer(InputStream in, String file, DelimiterBytes marks, int capacity, int bufferSize) {
        this.in = in;
        this.file = file;
        this.marks = marks;
        longFields = new LargeFieldSpiller(marks);
        starts = new int[capacity];
        ends = new int[capacity];
        quoted = new boolean[capacity];
        escaped = new boolean[capacity];
        buffer = new byte[Math.max(bufferSize, LOOKAHEAD) + 1];
    }

    boolean next() {
        recordStart = nextStart;
        boolean first = line == 0;
        nextLine += longFields.clear();
        line = nextLine;
        if (first) {
            refill();
            recordStart = Utf8.byteOrderMarkLength(buffer, 0, limit);
        }
        while (recordStart < limit || !exhausted) {
            if (scan()) {
                nextLine += innerLines + 1L;
                return true;
            }
            refill();
        }
        nextStart = recordStart;
        return false;
    }

    /** From the next record on, one space after a delimiter belongs to the delimiter. */
    void skipSpaceAfterDelimiters() {
        spaced = true;
    }

    /** The whole of a field, if its start has left the buffer. The caller closes it. */
    @Nullable
    LargeValue takeLong(int field) {
        if (!longFields.has(field)) {
            return null;
        }
        select(field);
        return longFields.take(field, value, valueStart, valueEnd);
    }

    /** The parts of the current record that have been moved out of the buffer. */
    LargeFieldSpiller longFields() {
        return longFields;
    }

    boolean spaced() {
        return spaced;
    }

    /** The line on which the record starts. */
    long line() {
        return line;
    }

    String place() {
        return file + ":" + line;
    }

    /** Whether a line end follows the record. */
    boolean terminated() {
        return nextStart > recordEnd;
    }

    int count() {
        return count;
    }

    /** How many of the fields can be looked at. */
    int visibleCount() {
        return Math.min(count, starts.length);
    }

    boolean quoted(int field) {
        return quoted[field];
    }

    boolean empty(int field) {
        return starts[field] == ends[field];
    }

    /** Whether a field is spelled so in the file, before its escapes are undone. */
    boolean spelled(int field, byte[] text) {
        return Utf8.equal(buffer, starts[field], ends[field], text);
    }

    /** Points {@link #value()} at a field, without its quotes and escapes. */
    void select(int field) {
        if (escaped[field]) {
            marks.unescape(buffer, starts[field], ends[field], quoted[field], unescaped.clear());
            value = unescaped.array();
            valueStart = 0;
            valueEnd = unescaped.length();
        } else {
            value = buffer;
            valueStart = starts[field];
            valueEnd = ends[field];
        }
    }

    byte[] value() {
        return value;
    }

    int valueStart() {
        return valueStart;
    }

    int valueEnd() {
        return valueEnd;
    }

    /** As much of a field as a column's name could be. */
    String text(int field) {
        select(field);
        return Utf8.decode(value, valueStart, Math.min(valueEnd, valueStart + HeaderLineDetector.LONGEST_NAME));
    }

    /** The fields up to the last that is not empty. */
    List<String> texts() {
        int filled = visibleCount();
        while (filled > 0 && empty(filled - 1)) {
            filled--;
        }
        return IntStream.range(0, filled).mapToObj(this::text).toList();
    }

    /** Adds the record as the file spells it, less its line end. */
    void copyRecord(ByteBuilder out) {
        out.add(buffer, recordStart, recordEnd);
    }

    /** As {@link #copyRecord}, but stops between two characters near the given length. */
    void copyRecordStart(ByteBuilder out, int length) {
        int end = Math.max(recordStart, Math.min(recordEnd, recordStart + length));
        while (end < recordEnd && (buffer[end] & 0xc0) == 0x80) {
            end++;
        }
        out.add(buffer, recordStart, end);
    }

    @Override
    public void close() throws IOException {
        longFields.clear();
        in.close();
    }

    private boolean scan() {
        int at = recordStart;
        count = 0;
        innerLines = 0;
        openTo = 0;
        inQuotes = false;
        while (!tooCloseToEnd(at)) {
            fieldEscaped = false;
            boolean enclosed = DelimiterBytes.isAt(marks.quote, buffer, at, limit);
            int from = enclosed ? at + marks.quote.length : at;
            int to = enclosed ? closingQuote(from) : bareEnd(from);
            if (to == INCOMPLETE) {
                openFrom = from;
                return false;
            }
            if (count < starts.length) {
                starts[count] = from;
                ends[count] = to;
                quoted[count] = enclosed;
                escaped[count] = fieldEscaped;
            }
            count++;
            at = enclosed ? to + marks.quote.length : to;
            if (!DelimiterBytes.isAt(marks.field, buffer, at, limit)) {
                recordEnd = at;
                nextStart = afterLineEnd(at);
                return true;
            }
            at += marks.field.length;
            if (spaced && at < limit && buffer[at] == ' ') {
                at++;
            }
        }
        return false;
    }

    private int bareEnd(int from) {
        byte[] text = buffer;
        boolean[] marked = marks.starts;
        for (int at = from; ; at++) {
            while (!marked[text[at] & 0xff]) {
                at++;
            }
            if (tooCloseToEnd(at)) {
                openTo = at;
                return INCOMPLETE;
            }
            if (at == limit || DelimiterBytes.isAt(marks.field, text, at, limit) || marks.endsRecord(text, at, limit)) {
                return LobReference.opensAt(text, from, at) ? referenceEnd(from, at) : at;
            }
            at = skipEscape(at);
        }
    }

    /** Sqoop leaves the commas of a large object's reference bare. */
    private int referenceEnd(int from, int comma) {
        int at = comma;
        while (at < limit && at - from < LobReference.LONGEST && buffer[at] != ')') {
            at++;
        }
        if (tooCloseToEnd(at + 1)) {
            return INCOMPLETE;
        }
        int end = at + 1;
        boolean whole = at < limit && (end == limit || marks.starts[buffer[end] & 0xff]);
        return whole && LobReference.parse(buffer, from, end).isPresent() ? end : comma;
    }

    private int closingQuote(int from) {
        inQuotes = true;
        for (int at = from; ; at++) {
            while (!marks.starts[buffer[at] & 0xff]) {
                at++;
            }
            if (tooCloseToEnd(at)) {
                openTo = at;
                return INCOMPLETE;
            }
            if (at == limit) {
                throw new StrayQuoteException(
                        place() + ": field " + (count + 1) + " opens a quote that is never closed.");
            }
            if (!DelimiterBytes.isAt(marks.quote, buffer, at, limit)) {
                at = skipEscape(at);
            } else if (DelimiterBytes.isAt(marks.quote, buffer, at + marks.quote.length, limit)) {
                fieldEscaped = true;
                at += marks.quote.length;
            } else {
                inQuotes = false;
                return at;
            }
        }
    }

    /** The position of the last byte that belongs to the field for sure: this one, or the one that it escapes. */
    private int skipEscape(int at) {
        int literal = at;
        if (DelimiterBytes.isAt(marks.escape, buffer, at, limit)) {
            literal += marks.escape.length;
            if (literal == limit) {
                throw failure("the file ends with an escape character.");
            }
            fieldEscaped = true;
        }
        if (buffer[literal] == '\n') {
            innerLines++;
        }
        return literal;
    }

    /** A line break that follows a line delimiter such as a semicolon is layout, and is skipped. */
    private int afterLineEnd(int end) {
        if (end == limit) {
            return end;
        }
        if (!marks.endsRecord(buffer, end, limit)) {
            throw new StrayQuoteException(place() + ": field " + count + " goes on after its closing quote with "
                    + Utf8.shown(buffer, end, Math.min(limit, end + 10)) + ".");
        }
        int at = marks.ordinaryLines ? end : end + marks.line.length;
        if (at < limit && buffer[at] == '\r') {
            at++;
        }
        return at < limit && buffer[at] == '\n' ? at + 1 : at;
    }

    private boolean tooCloseToEnd(int at) {
        return at + LOOKAHEAD > limit && !exhausted;
    }

    private void refill() {
        if (longFields.shouldMove(limit - recordStart, openTo - openFrom)) {
            limit = longFields.move(count, inQuotes, buffer, recordStart, openFrom, openTo, limit);
            if (longFields.exceedsLimit(count, inQuotes)) {
                throw tooLong("field " + (count + 1) + " is longer than the limit of 1 GiB.");
            }
        }
        int kept = limit - recordStart;
        if (kept >= RECORD_LIMIT) {
            throw tooLong("the record is longer than the limit of " + (RECORD_LIMIT >> 20) + " MiB.");
        }
        if (kept == buffer.length - 1) {
            buffer = Arrays.copyOf(buffer, Math.min(2 * kept, RECORD_LIMIT) + 1);
        } else {
            System.arraycopy(buffer, recordStart, buffer, 0, kept);
        }
        recordStart = 0;
        int room = buffer.length - 1 - kept;
        try {
            int read = in.readNBytes(buffer, kept, room);
            exhausted = read < room;
            limit = kept + read;
        } catch (IOException e) {
            throw new UnreadableFileException(place(), "text", e);
        }
        buffer[limit] = '\n';
    }

    private TransferException tooLong(String problem) {
        return failure(problem
                + (inQuotes
                        ? " Field " + (count + 1) + " opens a quote that may never be closed."
                                + StrayQuoteException.REMEDY
                        : " Check " + TransferOption.INPUT_LINES_TERMINATED_BY + "."));
    }

    private TransferException failure(String problem) {
        return new TransferException(place() + ": " + problem);
    }
}
