package dev.ladle.transfer.sqlsource;

import dev.ladle.transfer.cursor.IncrementalRowFilter;
import dev.ladle.transfer.cursor.IncrementalRowSelection;
import dev.ladle.transfer.cursor.index.DeliveryIndexCodec;
import dev.ladle.transfer.cursor.index.DeliveryIndexEntry;
import dev.ladle.transfer.pipeline.Split;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.source.KeyRangeSplit;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.Json;
import dev.ladle.transfer.work.TransferContext;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * A range of a table's key, without the rows that an incremental import has already delivered.
 *
 * @param selection present for an incremental import without a scratch directory
 * @param scratch holds the selection, which may be large, and receives the index entries of the delivered rows
 */
record DatabaseTableSplit(KeyRangeSplit range, Optional<IncrementalRowSelection> selection, Optional<Location> scratch)
        implements Split {
    private static final String SELECTION = "selection.json";

    static void share(IncrementalRowSelection selection, Location scratch, Storage storage) throws IOException {
        storage.writeText(scratch.child(SELECTION), Json.write(selection));
    }

    @Override
    public RowReader open(Schema columns, TransferContext context) throws IOException {
        return filtered(range.open(context), columns, context.storage());
    }

    /** Wraps a reader in the selection's filter. The reader is closed if this fails. */
    RowReader filtered(RowReader reader, Schema columns, Storage storage) throws IOException {
        try {
            if (scratch.isPresent()) {
                IncrementalRowSelection shared =
                        Json.read(storage.readText(scratch.get().child(SELECTION)), IncrementalRowSelection.class);
                Location file = scratch.get().child("entries-" + UUID.randomUUID());
                return new FilteredReader(reader, range, columns, shared, Optional.of(file), storage.create(file));
            }
            return selection.isEmpty()
                    ? reader
                    : new FilteredReader(
                            reader, range, columns, selection.get(), Optional.empty(), OutputStream.nullOutputStream());
        } catch (IOException | RuntimeException e) {
            try (reader) {
                throw e;
            }
        }
    }

    /**
     * What the reader of a split reports when it is done.
     *
     * @param read how many rows the database sent, including those that the filter dropped
     * @param bytesHashed see {@link IncrementalRowFilter#bytesHashed}
     */
    record Report(long read, long bytesHashed, Optional<Location> entries) {
        void forEachEntry(Storage storage, Consumer<DeliveryIndexEntry> action) throws IOException {
            try (InputStream in =
                    new BufferedInputStream(Channels.newInputStream(storage.read(entries.orElseThrow())))) {
                DeliveryIndexCodec.read(in).forEach(action);
            }
        }
    }

    /** Passes on the rows that the filter accepts, without the columns that only the filter needs. */
    private static final class FilteredReader implements ReportingReader {
        private final RowReader reader;
        private final int columnsRead;
        private final int columnsKept;
        private final Optional<Location> file;
        private final DeliveryIndexCodec.Writer entries;
        private final IncrementalRowFilter filter;
        private long read;

        FilteredReader(
                RowReader reader,
                KeyRangeSplit range,
                Schema kept,
                IncrementalRowSelection selection,
                Optional<Location> file,
                OutputStream out) {
            this.reader = reader;
            this.file = file;
            columnsRead = range.columns().size();
            columnsKept = kept.columns().size();
            entries = new DeliveryIndexCodec.Writer(out);
            filter = new IncrementalRowFilter(selection, range.names(), entries::add);
        }

        @Override
        public boolean next(Row row) throws IOException {
            row.widen(columnsRead);
            try {
                while (reader.next(row)) {
                    read++;
                    if (filter.accepts(row)) {
                        row.truncate(columnsKept);
                        return true;
                    }
                }
                return false;
            } catch (UncheckedIOException e) {
                throw Objects.requireNonNull(e.getCause());
            }
        }

        @Override
        public String place() {
            return reader.place();
        }

        @Override
        public String report() {
            return Json.write(new Report(read, filter.bytesHashed(), file));
        }

        @Override
        public void close() throws IOException {
            try (reader) {
                entries.close();
            }
        }
    }
}
