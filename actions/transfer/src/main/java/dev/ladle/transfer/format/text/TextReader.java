package dev.ladle.transfer.format.text;

import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.PartitionValue;
import dev.ladle.transfer.format.lob.LobReader;
import dev.ladle.transfer.format.value.Zone;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.ValueException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads delimited text as rows. */
final class TextReader implements RowReader {
    private final RecordScanner scanner;
    private final DataRecordReader records;
    private final FieldReader[] readers;
    private final List<Optional<PartitionValue>> partitions;

    /** The written layout is the one in which the file was made. Where that is not known, it is the target. */
    TextReader(
            RecordScanner scanner,
            DelimiterBytes marks,
            LobReader lobs,
            InputFile file,
            Layout written,
            Layout target,
            Consumer<String> notices) {
        List<Column> columns = target.schema().columns();
        Zone zone = new Zone(target.options().zone());
        Zone writtenZone = new Zone(written.options().zone());
        List<Column> sources = written.schema().columns();
        this.scanner = scanner;
        scanner.allowLongFields(columns);
        records = new DataRecordReader(scanner, marks, file, columns, true, notices);
        readers = new FieldReader[columns.size()];
        for (int i = 0; i < readers.length; i++) {
            Column source = i < sources.size() ? sources.get(i) : columns.get(i);
            // Only instants were printed in the writer's zone. A wall-clock time has none.
            Zone printedIn = source.kind() == Kind.INSTANT ? writtenZone : zone;
            readers[i] = new FieldReader(source, columns.get(i), scanner, marks, lobs, printedIn);
        }
        partitions = columns.stream()
                .map(column -> PartitionValue.of(file, column, zone))
                .toList();
    }

    @Override
    public boolean next(Row row) throws IOException {
        row.clear();
        if (!records.next()) {
            return false;
        }
        try {
            for (int column = 0; column < readers.length; column++) {
                int field = records.fieldOf(column);
                if (field == DataRecordReader.NOT_IN_FILE) {
                    partitions.get(column).orElseThrow().addTo(row);
                } else if (field == DataRecordReader.MISSING) {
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
}
