package dev.ladle.transfer.format.sqoop2;

import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.MutableDateTime;
import dev.ladle.transfer.format.value.Zone;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.ValueException;
import java.io.Closeable;
import java.io.IOException;

/** Spells rows as {@code 7,'it\'s',null,[0, -1],2024-02-29}. */
final class Sqoop2RecordWriter implements RowWriter {
    private final Column[] columns;
    private final Zone zone;
    private final Sink sink;
    private final Closeable file;
    private final ByteBuilder record = new ByteBuilder(1024);
    private final MutableDateTime dateTime = new MutableDateTime();

    /** Takes a record, and may change it. */
    interface Sink {
        void append(ByteBuilder record) throws IOException;
    }

    Sqoop2RecordWriter(Layout layout, Sink sink, Closeable file) {
        this.columns = layout.schema().columns().toArray(Column[]::new);
        this.zone = new Zone(layout.options().zone());
        this.sink = sink;
        this.file = file;
    }

    @Override
    public void write(Row row) throws IOException {
        record.clear();
        for (int i = 0; i < columns.length; i++) {
            if (i > 0) {
                record.add(',');
            }
            if (row.isNull(i)) {
                record.add("null");
            } else {
                add(columns[i], row.bytes(), row.offset(i), row.offset(i) + row.length(i));
            }
            if (record.length() > Sqoop2FieldScanner.RECORD_LIMIT) {
                throw new ValueException(
                        columns[i],
                        "it makes the record longer than the " + (Sqoop2FieldScanner.RECORD_LIMIT >> 20)
                                + " MiB that can be read back. Leave it out, or use another file format.");
            }
        }
        sink.append(record);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void add(Column column, byte[] value, int from, int to) {
        switch (column.kind()) {
            case STRING -> addText(value, from, to);
            case BINARY -> addBytes(value, from, to);
            case INSTANT -> dateTime.printInstant(value, from, to, zone, record);
            default -> record.add(value, from, to);
        }
    }

    /**
     * Only quotes are escaped, so a backslash before the closing quote would hide it. Such backslashes follow the quote,
     * where Sqoop 2 never puts any.
     */
    private void addText(byte[] value, int from, int to) {
        int end = to;
        while (end > from && value[end - 1] == '\\') {
            end--;
        }
        record.add('\'');
        int copied = from;
        for (int at = from; at < end; at++) {
            if (value[at] == '\'') {
                record.add(value, copied, at);
                record.add('\\');
                copied = at;
            }
        }
        record.add(value, copied, end);
        record.add('\'');
        record.add(value, end, to);
    }

    private void addBytes(byte[] value, int from, int to) {
        record.add('[');
        for (int at = from; at < to && record.length() <= Sqoop2FieldScanner.RECORD_LIMIT; at++) {
            if (at > from) {
                record.add(',');
                record.add(' ');
            }
            record.addNumber(value[at]);
        }
        record.add(']');
    }
}
