package dev.ladle.transfer.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.PartitionValue;
import dev.ladle.transfer.format.TextDialect;
import dev.ladle.transfer.format.lob.LobReader;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.format.value.ValueParser;
import dev.ladle.transfer.format.value.Zone;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.LargeValue;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.ValueException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Reads delimited text as rows. */
final class TextReader implements RowReader {
    private final DelimitedTextTokenizer scanner;
    private final DelimiterBytes marks;
    private final DelimitedFieldEscaper printer;
    private final LobReader lobs;
    private final TextDataRecordReader records;
    private final List<String> names;
    private final int[] wanted;
    private final FieldReader[] readers;
    private final List<Optional<PartitionValue>> partitions;
    private boolean needsOrderCheck;

    /**
     * @param written the layout in which the file was made, or the target if that is not known
     * @param key if present, rows have just the columns at these positions, and records can be {@link #copyRecord copied}
     */
    TextReader(
            DelimitedTextTokenizer scanner,
            LobReader lobs,
            InputFile file,
            Layout written,
            Layout target,
            Optional<List<Integer>> key,
            Consumer<String> notices) {
        List<Column> columns = target.schema().columns();
        Zone zone = new Zone(target.options().zone());
        Zone writtenZone = new Zone(written.options().zone());
        List<Column> sources = written.schema().columns();
        this.scanner = scanner;
        this.lobs = lobs;
        marks = scanner.marks;
        printer = new DelimitedFieldEscaper(marks);
        names = target.schema().names();
        needsOrderCheck = key.isPresent();
        wanted = key.map(positions -> positions.stream().mapToInt(Integer::intValue))
                .orElseGet(() -> IntStream.range(0, columns.size()))
                .toArray();
        records = new TextDataRecordReader(scanner, file, columns, key.isEmpty(), notices);
        readers = new FieldReader[columns.size()];
        for (int i : wanted) {
            Column source = i < sources.size() ? sources.get(i) : columns.get(i);
            // Only instants were printed in the writer's zone. A wall-clock time has none.
            Zone printedIn = source.kind() == Kind.INSTANT ? writtenZone : zone;
            readers[i] = new FieldReader(source, columns.get(i), printedIn);
        }
        // A record that is to be copied must lie whole in the scanner's buffer, and must hold all of its columns.
        List<Column> decoded = key.isEmpty() ? columns : List.of();
        scanner.longFields().allowFor(decoded);
        partitions = decoded.stream()
                .map(column -> PartitionValue.of(file, column, zone))
                .toList();
    }

    @Override
    public boolean next(Row row) throws IOException {
        row.clear();
        if (!records.next()) {
            return false;
        }
        if (needsOrderCheck) {
            requireTableOrder();
        }
        try {
            for (int column : wanted) {
                int field = records.fieldOf(column);
                if (field == TextDataRecordReader.NOT_IN_FILE) {
                    partitions.get(column).orElseThrow().addTo(row);
                } else if (field == TextDataRecordReader.MISSING) {
                    row.addNull();
                } else {
                    readers[column].add(field, row);
                }
            }
        } catch (ValueException e) {
            throw records.explain(e);
        }
        return true;
    }

    /** Adds the last record as the file has it, without its line end. */
    void copyRecord(ByteBuilder out) {
        scanner.copyRecord(out);
    }

    private void requireTableOrder() {
        for (int column = 0; column < names.size(); column++) {
            if (records.fieldOf(column) != column || scanner.spaced()) {
                throw new TransferException(place() + ": to be merged, a file must have just the columns "
                        + String.join(", ", names) + ", in this order and with no spaces for layout.");
            }
        }
        needsOrderCheck = false;
    }

    void markAsWholeInput() {
        records.markAsWholeInput();
    }

    @Override
    public String place() {
        return scanner.place();
    }

    @Override
    public void close() throws IOException {
        scanner.close();
    }

    /** Turns one column's fields into values, NULLs and large objects. */
    private final class FieldReader {
        private final Column source;
        private final Column column;
        private final ValueParser parser;
        private final byte[] marker;
        private final boolean mayBeLarge;
        private final boolean quoteRequired;

        /** The source is the column that the fields were written from. Its type decided how NULL is spelled. */
        FieldReader(Column source, Column column, Zone zone) {
            this.source = source;
            this.column = column;
            parser = new ValueParser(column, zone);
            marker = marks.nullMarker(source).getBytes(UTF_8);
            mayBeLarge = holdsAnyBytes(column);
            quoteRequired = marks.quoteRequired();
        }

        void add(int field, Row row) throws IOException {
            if (isNull(field)) {
                row.addNull();
                return;
            }
            scanner.select(field);
            byte[] value = scanner.value();
            int from = scanner.valueStart();
            int to = scanner.valueEnd();
            if (quoteRequired && !scanner.quoted(field) && from < to) {
                throw new ValueException(
                        column,
                        Utf8.shown(value, from, to) + " is not enclosed, as " + TransferOption.INPUT_ENCLOSED_BY
                                + " demands. If only some" + " fields are, use "
                                + TransferOption.INPUT_OPTIONALLY_ENCLOSED_BY + ".");
            }
            LargeValue large = scanner.takeLong(field);
            if (large != null) {
                parser.add(large, row);
            } else if (!mayBeLarge || !lobs.addIfReference(column, value, from, to, row)) {
                parser.add(value, from, to, row);
            }
        }

        /** Sqoop escapes its markers; MySQL and Hive write {@code \N} as it is. */
        boolean isNull(int field) {
            scanner.select(field);
            if (!Utf8.equal(scanner.value(), scanner.valueStart(), scanner.valueEnd(), marker)
                    && !scanner.spelled(field, marker)) {
                return false;
            }
            return !scanner.quoted(field) || !holdsAnyBytes(source) || !quotesMeanText();
        }

        private static boolean holdsAnyBytes(Column column) {
            return column.kind() == Kind.STRING || column.kind() == Kind.BINARY;
        }

        private boolean quotesMeanText() {
            if (marks.dialect.csv()) {
                return !printer.needsQuotes(marker, 0, marker.length);
            }
            return printer.canForceQuotes()
                    && marks.nullMarker(source).equals(TextDialect.DEFAULT_NULL)
                    && !everythingIsEnclosed();
        }

        /** A file whose fields are all enclosed encloses its NULLs too. It shows by quotes that its values do not need. */
        private boolean everythingIsEnclosed() {
            boolean needless = false;
            for (int field = 0; field < scanner.visibleCount(); field++) {
                if (!scanner.quoted(field)) {
                    return false;
                }
                scanner.select(field);
                needless |= !scanner.spelled(field, marker)
                        && !printer.needsQuotes(scanner.value(), scanner.valueStart(), scanner.valueEnd());
            }
            return needless;
        }
    }
}
