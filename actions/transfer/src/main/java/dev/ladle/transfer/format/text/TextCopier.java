package dev.ladle.transfer.format.text;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.CopyPlan;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.RecordCopier;
import dev.ladle.transfer.format.lob.LobReader;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.Zone;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.ValueException;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Copies records byte for byte, and parses only their keys. */
final class TextCopier implements RecordCopier {
    private final Storage storage;
    private final CopyPlan plan;
    private final DelimiterBytes marks;
    private final OutputStream out;
    private final ByteBuilder buffer = new ByteBuilder(TextWriter.FLUSH_BYTES + 4096);

    TextCopier(Storage storage, CopyPlan plan, DelimiterBytes marks, OutputStream out) {
        this.storage = storage;
        this.plan = plan;
        this.marks = marks;
        this.out = out;
    }

    @Override
    public Source open(InputFile file) throws IOException {
        Records records = new Records(file);
        return new Source(records, records::copy);
    }

    @Override
    public void close() throws IOException {
        try (out) {
            buffer.drainTo(out);
        }
    }

    private final class Records implements RowReader {
        private final RecordScanner scanner;
        private final DataRecordReader records;
        private final int[] key =
                plan.key().stream().mapToInt(Integer::intValue).toArray();
        private final FieldReader[] keyReaders;
        private boolean orderChecked;

        Records(InputFile file) throws IOException {
            List<Column> columns = plan.layout().schema().columns();
            Zone zone = new Zone(plan.layout().options().zone());
            LobReader lobs = new LobReader(storage, file.location());
            scanner = TextFormat.scanner(storage, file, marks, columns.size());
            records = new DataRecordReader(scanner, marks, file, columns, false, skipped -> {});
            keyReaders = plan.keyLayout().schema().columns().stream()
                    .map(column -> new FieldReader(column, column, scanner, marks, lobs, zone))
                    .toArray(FieldReader[]::new);
        }

        @Override
        public boolean next(Row row) throws IOException {
            row.clear();
            if (!records.next()) {
                return false;
            }
            if (!orderChecked) {
                requireTableOrder();
            }
            try {
                for (int i = 0; i < key.length; i++) {
                    keyReaders[i].add(key[i], row);
                }
            } catch (ValueException e) {
                throw records.explain(e);
            }
            return true;
        }

        private void requireTableOrder() {
            List<String> names = plan.layout().schema().names();
            for (int column = 0; column < names.size(); column++) {
                if (records.fieldOf(column) != column || scanner.spaced()) {
                    throw new TransferException(place() + ": to be merged, a file must have just the columns "
                            + String.join(", ", names) + ", in this order and with no spaces for layout.");
                }
            }
            orderChecked = true;
        }

        void copy() throws IOException {
            scanner.copyRecord(buffer);
            buffer.add(marks.line);
            if (buffer.length() >= TextWriter.FLUSH_BYTES) {
                buffer.drainTo(out);
            }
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
}
