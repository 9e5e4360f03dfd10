package dev.ladle.transfer.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.TextDialect;
import dev.ladle.transfer.format.lob.LobReference;
import dev.ladle.transfer.format.lob.LobWriter;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.HexText;
import dev.ladle.transfer.format.value.MutableDateTime;
import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.format.value.Zone;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.LargeValue;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.ValueException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes rows as delimited text. Most values are copied, and only text is searched for delimiters. */
final class TextWriter implements RowWriter {
    static final int FLUSH_BYTES = 128 * 1024;

    private static final byte[] DEFAULT_NULL = TextDialect.DEFAULT_NULL.getBytes(UTF_8);

    private final OutputStream out;
    private final LobWriter lobs;
    private final DelimiterBytes marks;
    private final DelimitedFieldEscaper printer;
    private final HeaderLineDetector header;
    private final Zone zone;
    private final Column[] columns;
    private final byte[][] nulls;

    /** The delimiter that follows each column. */
    private final byte[][] delimiters;

    /** The columns whose values are written as the rows spell them. */
    private final boolean[] copied;

    /** The text columns whose values are written so if they are {@link #isPlain plain}. */
    private final boolean[] copiedIfPlain;

    private final byte @Nullable [] hiveReplacement;
    private final ByteBuilder buffer = new ByteBuilder(FLUSH_BYTES + 4096);
    private final ByteBuilder spelled = new ByteBuilder();
    private final MutableDateTime dateTime = new MutableDateTime();
    private boolean firstRow = true;

    TextWriter(OutputStream out, LobWriter lobs, DelimiterBytes marks, Layout layout) {
        this.out = out;
        this.lobs = lobs;
        this.marks = marks;
        printer = new DelimitedFieldEscaper(marks);
        header = new HeaderLineDetector(layout.schema().columns());
        zone = new Zone(layout.options().zone());
        columns = layout.schema().columns().toArray(Column[]::new);
        hiveReplacement = marks.dialect
                .hiveReplacement()
                .map(text -> text.getBytes(UTF_8))
                .orElse(null);
        nulls = new byte[columns.length][];
        delimiters = new byte[columns.length][];
        copied = new boolean[columns.length];
        copiedIfPlain = new boolean[columns.length];
        boolean numbersAreSafe = !marks.quoteRequired() && !marksOccurInNumbers(marks);
        for (int i = 0; i < columns.length; i++) {
            Kind kind = columns[i].kind();
            nulls[i] = printedMarker(marks, marks.nullMarker(columns[i]));
            copied[i] = numbersAreSafe
                    && kind != Kind.STRING
                    && kind != Kind.BINARY
                    && (kind != Kind.INSTANT || zone.utc());
            copiedIfPlain[i] = kind == Kind.STRING
                    && !marks.quoteRequired()
                    && hiveReplacement == null
                    && !LobReference.appliesTo(columns[i]);
            delimiters[i] = i < columns.length - 1 ? marks.field : marks.line;
        }
    }

    /** A NULL marker is enclosed and escaped like any value. */
    static byte[] printedMarker(DelimiterBytes marks, String marker) {
        byte[] text = marker.getBytes(UTF_8);
        ByteBuilder printed = new ByteBuilder();
        if (!new DelimitedFieldEscaper(marks).print(text, 0, text.length, false, printed)) {
            throw new TransferException(
                    "The NULL marker " + Utf8.shown(text, 0, text.length) + " holds a delimiter. Choose another with "
                            + TransferOption.NULL_STRING + " and " + TransferOption.NULL_NON_STRING + ".");
        }
        return printed.toString().getBytes(UTF_8);
    }

    @Override
    public boolean takesLargeValues() {
        return true;
    }

    @Override
    public void write(Row row) throws IOException {
        byte[] bytes = row.bytes();
        boolean ordinary = !firstRow && !row.holdsLargeValues();
        for (int i = 0; i < columns.length; i++) {
            int from = row.offset(i);
            int to = from + row.length(i);
            if (row.isNull(i)) {
                buffer.add(nulls[i]);
            } else if (ordinary && (copied[i] || (copiedIfPlain[i] && isPlain(bytes, from, to)))) {
                buffer.add(bytes, from, to);
            } else {
                writeValue(row, i);
            }
            buffer.add(delimiters[i]);
        }
        firstRow = false;
        if (buffer.length() >= FLUSH_BYTES) {
            buffer.drainTo(out);
        }
    }

    @Override
    public void close() throws IOException {
        try (out;
                lobs) {
            buffer.drainTo(out);
        }
    }

    /** Whether a text needs no quote or escape, and no reader could take it for NULL or for a blank line. */
    private boolean isPlain(byte[] text, int from, int to) {
        return from < to && !marks.mayOccurIn(text, from, to) && !Utf8.equal(text, from, to, DEFAULT_NULL);
    }

    private void writeValue(Row row, int index) throws IOException {
        Column column = columns[index];
        Kind kind = column.kind();
        byte[] value = row.bytes();
        int from = row.offset(index);
        int to = from + row.length(index);
        LargeValue large = row.large(index);
        if (large != null) {
            writeLarge(index, large);
            return;
        }
        if (kind == Kind.BINARY && to - from >= LargeValue.LEAST_BYTES) {
            // Hex is three times its value's size, so it is never held whole.
            try (LargeValue copy = new LargeValue()) {
                copy.append(value, from, to);
                writeLarge(index, copy);
            }
            return;
        }
        if (respell(column, value, from, to)) {
            value = spelled.array();
            from = 0;
            to = spelled.length();
        }
        boolean forceQuotes = (kind == Kind.STRING && mistakable(index, value, from, to))
                || (firstRow && index == 0 && namesColumns(row));
        print(column, value, from, to, forceQuotes);
    }

    private void print(Column column, byte[] value, int from, int to, boolean forceQuotes) {
        if (!printer.print(value, from, to, forceQuotes, buffer)) {
            throw new ValueException(
                    column,
                    Utf8.shown(value, from, to)
                            + " holds a delimiter or line end, which this file cannot tell from its own."
                            + " Add " + TransferOption.ESCAPED_BY + " '\\\\' or "
                            + TransferOption.OPTIONALLY_ENCLOSED_BY + " '\"', drop line ends with"
                            + " " + TransferOption.HIVE_DROP_IMPORT_DELIMS + ", or choose another "
                            + TransferOption.FIELDS_TERMINATED_BY + ".");
        }
    }

    /** If the file needs other text for the value than the row has, puts that into {@code spelled} and returns true. */
    private boolean respell(Column column, byte[] value, int from, int to) throws IOException {
        spelled.clear();
        if (column.kind() == Kind.INSTANT) {
            dateTime.printInstant(value, from, to, zone, spelled);
            return true;
        }
        if (column.kind() != Kind.STRING && column.kind() != Kind.BINARY) {
            return false;
        }
        Optional<LobReference> reference = lobs.storeIfNeeded(column, value, from, to);
        if (reference.isPresent()) {
            spelled.add(reference.get().spelling());
        } else if (column.kind() == Kind.BINARY) {
            HexText.print(value, from, to, spelled);
        } else if (hiveReplacement != null) {
            spelled.addReplacingHiveDelimiters(value, from, to, hiveReplacement);
        } else {
            return false;
        }
        return true;
    }

    /** Writes a value that lies in a file, piece by piece. */
    private void writeLarge(int index, LargeValue value) throws IOException {
        Column column = columns[index];
        Optional<LobReference> reference = lobs.storeIfNeeded(column, value);
        if (reference.isPresent()) {
            byte[] spelling = reference.get().spelling().getBytes(UTF_8);
            print(column, spelling, 0, spelling.length, false);
            return;
        }
        AtomicBoolean enclosed = new AtomicBoolean(marks.quoteRequired());
        if (column.kind() == Kind.STRING || marksOccurInNumbers(marks)) {
            value.forEachChunk((chunk, length, first) -> {
                spellPiece(column, chunk, length, first);
                if (printer.encloses(
                        spelled.array(),
                        0,
                        spelled.length(),
                        first && mistakable(index, spelled.array(), 0, spelled.length()))) {
                    enclosed.set(true);
                }
            });
        }
        byte[] quote = enclosed.get() ? marks.quote : new byte[0];
        buffer.add(quote);
        value.forEachChunk((chunk, length, first) -> {
            spellPiece(column, chunk, length, first);
            if (enclosed.get()) {
                printer.printProtected(spelled.array(), 0, spelled.length(), buffer);
            } else {
                print(column, spelled.array(), 0, spelled.length(), false);
            }
            buffer.drainTo(out);
        });
        buffer.add(quote);
    }

    private void spellPiece(Column column, byte[] piece, int length, boolean first) {
        spelled.clear();
        if (column.kind() == Kind.BINARY) {
            spelled.add(first ? "" : " ");
            HexText.print(piece, 0, length, spelled);
        } else if (hiveReplacement != null) {
            spelled.addReplacingHiveDelimiters(piece, 0, length, hiveReplacement);
        } else {
            spelled.add(piece, 0, length);
        }
    }

    /** Whether the text needs quotes although it holds no delimiter, because a reader would take it for NULL or skip it. */
    private boolean mistakable(int index, byte[] value, int from, int to) {
        Column column = columns[index];
        if (Utf8.equal(value, from, to, DEFAULT_NULL)
                && marks.nullMarker(column).equals(TextDialect.DEFAULT_NULL)) {
            if (!printer.canForceQuotes()) {
                throw new ValueException(
                        column,
                        "the text 'null' would be read as NULL. Choose a marker that the data lacks, such as" + " "
                                + TransferOption.NULL_STRING + " '\\\\N', or use "
                                + TransferOption.OPTIONALLY_ENCLOSED_BY + " '\"'.");
            }
            return true;
        }
        if (index > 0) {
            return false;
        }
        if (from == to) {
            return columns.length == 1 && marks.dialect.csv();
        }
        boolean swallowed = (firstRow && Utf8.byteOrderMarkLength(value, from, to) > 0)
                || (!marks.ordinaryLines && DelimiterBytes.isLineBreak(value[from]));
        if (swallowed && marks.quote.length == 0) {
            throw new ValueException(
                    column,
                    Utf8.shown(value, from, to) + " starts a record with a byte-order mark or a line break, which"
                            + " readers skip. Add " + TransferOption.OPTIONALLY_ENCLOSED_BY + " '\"'.");
        }
        return swallowed;
    }

    private boolean namesColumns(Row row) {
        return IntStream.range(0, columns.length)
                        .noneMatch(i -> row.isNull(i) || row.length(i) > HeaderLineDetector.LONGEST_NAME)
                && header.match(IntStream.range(0, columns.length)
                                .mapToObj(row::text)
                                .toList())
                        .isPresent();
    }

    private static boolean marksOccurInNumbers(DelimiterBytes marks) {
        return IntStream.range(0, 128)
                .anyMatch(c -> marks.starts[c] && (Character.isLetterOrDigit(c) || "+-.: ".indexOf(c) >= 0));
    }
}
