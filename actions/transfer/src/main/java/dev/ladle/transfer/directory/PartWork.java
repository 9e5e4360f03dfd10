package dev.ladle.transfer.directory;

import dev.ladle.transfer.cursor.DeliveryFilter;
import dev.ladle.transfer.cursor.RowSelection;
import dev.ladle.transfer.cursor.index.EntryCodec;
import dev.ladle.transfer.format.FormatRegistry;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.source.KeyRangeSplit;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.Json;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/** Reads one split into a directory that is this attempt's alone, so that no other attempt can add to it. */
public final class PartWork extends SplitWork<PartWork.Input, PartWork.Result> {
    static final String DATA = "data";
    /** The index entries of the rows that an incremental import has written. */
    static final String ENTRIES = "_entries";

    public PartWork() {
        super(Input.class, Result.class);
    }

    @Override
    KeyRangeSplit split(Input part) {
        return part.split();
    }

    @Override
    Result write(Input part, RowReader reader, TransferContext context) throws IOException {
        Location directory = part.attempts().child(UUID.randomUUID().toString());
        if (part.selection().isEmpty()) {
            return copy(part, reader, Optional.empty(), directory, context);
        }
        Storage storage = context.storage();
        RowSelection selection =
                Json.read(TextFiles.read(storage, part.selection().get()), RowSelection.class);
        try (EntryCodec.Writer entries = new EntryCodec.Writer(storage.create(directory.child(ENTRIES)))) {
            DeliveryFilter filter = new DeliveryFilter(selection, part.split().names(), entries::add);
            return copy(part, reader, Optional.of(filter), directory, context);
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }

    private static Result copy(
            Input part, RowReader reader, Optional<DeliveryFilter> filter, Location directory, TransferContext context)
            throws IOException {
        Copy.Count count;
        try (RowWriter writer = writer(part, directory.child(DATA), context)) {
            count = new Copy(part.split(), part.layout().schema(), filter).run(reader, writer, context);
        }
        return new Result(
                directory,
                count.read(),
                count.written(),
                filter.map(DeliveryFilter::bytesHashed).orElse(0L));
    }

    private static RowWriter writer(Input part, Location data, TransferContext context) throws IOException {
        if (part.encoding().isEmpty()) {
            return new FormatRegistry(context.storage(), context.classLoader()).writer(data, part.layout());
        }
        CatalogTable.Encoding encoding = part.encoding().get();
        try {
            return Class.forName(encoding.encoder(), true, context.classLoader())
                    .asSubclass(PartEncoder.class)
                    .getConstructor()
                    .newInstance()
                    .open(encoding.instructions(), data, context.storage());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Holds the password. */
    record Input(
            KeyRangeSplit split,
            Layout layout,
            Optional<CatalogTable.Encoding> encoding,
            Location attempts,
            Optional<Location> selection) {}

    /** @param bytesHashed see {@link DeliveryFilter#bytesHashed} */
    record Result(Location directory, long read, long written, long bytesHashed) {
        Result(Location directory, long read, long written) {
            this(directory, read, written, 0);
        }
    }
}
