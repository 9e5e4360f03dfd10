package dev.ladle.transfer.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.format.TextDialect;
import dev.ladle.transfer.format.lob.LobReader;
import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.format.value.ValueParser;
import dev.ladle.transfer.format.value.Zone;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.LargeValue;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.ValueException;
import java.io.IOException;

/** Turns one column's fields into values, NULLs and large objects. */
final class FieldReader {
    private final Column source;
    private final Column column;
    private final RecordScanner scanner;
    private final DelimiterBytes marks;
    private final FieldPrinter printer;
    private final LobReader lobs;
    private final ValueParser parser;
    private final byte[] marker;
    private final boolean mayBeLarge;
    private final boolean quoteRequired;

    /** The source is the column that the fields were written from. Its type decided how NULL is spelled. */
    FieldReader(Column source, Column column, RecordScanner scanner, DelimiterBytes marks, LobReader lobs, Zone zone) {
        this.source = source;
        this.column = column;
        this.scanner = scanner;
        this.marks = marks;
        this.lobs = lobs;
        printer = new FieldPrinter(marks);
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
                    Utf8.shown(value, from, to) + " is not enclosed, as --input-enclosed-by demands. If only some"
                            + " fields are, use --input-optionally-enclosed-by.");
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

    /** A file written with {@code --enclosed-by} encloses its NULLs too. It shows by quotes that its values do not need. */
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
