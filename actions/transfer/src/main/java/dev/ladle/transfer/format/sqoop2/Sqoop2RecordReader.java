package dev.ladle.transfer.format.sqoop2;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.sqoop2.Sqoop2FieldScanner.Shape;
import dev.ladle.transfer.format.value.Utf8;
import dev.ladle.transfer.format.value.ValueParser;
import dev.ladle.transfer.format.value.Zone;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.ValueException;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** Turns fields into the values of a target's columns, by position. */
final class Sqoop2RecordReader implements RowReader {
    private static final byte[] NULL = "null".getBytes(UTF_8);
    private static final byte[] UPPER_NULL = "NULL".getBytes(UTF_8);

    private final Sqoop2FieldScanner scanner;
    private final List<Column> columns;
    private final List<ValueParser> parsers;
    private final Consumer<String> notices;
    private boolean toldOfQuotedNull;

    Sqoop2RecordReader(Sqoop2FieldScanner scanner, Layout target, Consumer<String> notices) {
        Zone zone = new Zone(target.options().zone());
        this.scanner = scanner;
        this.columns = target.schema().columns();
        this.parsers =
                columns.stream().map(column -> new ValueParser(column, zone)).toList();
        this.notices = notices;
    }

    @Override
    public boolean next(Row row) {
        row.clear();
        if (!scanner.next(columns.size())) {
            return false;
        }
        if (scanner.count() != columns.size()) {
            throw new TransferException(place() + ": the record has " + scanner.count()
                    + (scanner.count() == 1 ? " field" : " fields") + " where " + columns.size()
                    + " are expected. Name the file's columns, in its order.");
        }
        try {
            for (int i = 0; i < columns.size(); i++) {
                add(i, row);
            }
        } catch (ValueException e) {
            throw e.at(place());
        }
        return true;
    }

    @Override
    public String place() {
        return scanner.place();
    }

    @Override
    public void close() throws IOException {
        scanner.close();
    }

    private void add(int index, Row row) {
        Column column = columns.get(index);
        Shape shape = scanner.shape(index);
        byte[] value = scanner.fields().bytes();
        int from = scanner.fields().offset(index);
        int to = from + scanner.fields().length(index);
        if (shape != Shape.BYTES && isNull(column, shape, value, from, to)) {
            row.addNull();
        } else if ((shape == Shape.BYTES) != (column.kind() == Kind.BINARY)) {
            throw new ValueException(
                    column,
                    shape == Shape.BYTES
                            ? "a list of bytes is no value of the type " + column.typeName() + "."
                            : Utf8.shown(value, from, to) + " is no list of bytes, such as [0, -1].");
        } else if (shape == Shape.BYTES) {
            row.add(value, from, to - from);
        } else if (shape == Shape.BARE && from == to) {
            throw new ValueException(column, "the field is empty. Write null, or '' for empty text.");
        } else {
            parsers.get(index).add(value, from, to, row);
        }
    }

    /** Sqoop 1.99.3 imports NULL as the text 'null', which only a text column can hold. */
    private boolean isNull(Column column, Shape shape, byte[] value, int from, int to) {
        if (shape == Shape.BARE) {
            return Utf8.equal(value, from, to, NULL) || Utf8.equal(value, from, to, UPPER_NULL);
        }
        if (!Utf8.equal(value, from, to, NULL)) {
            return false;
        }
        if (column.kind() == Kind.STRING && !toldOfQuotedNull) {
            toldOfQuotedNull = true;
            notices.accept(place() + ", column " + column.name()
                    + ": 'null' in quotes is read as text. If Sqoop 1.99.3 wrote the file, it may have been NULL.");
        }
        return column.kind() != Kind.STRING;
    }
}
