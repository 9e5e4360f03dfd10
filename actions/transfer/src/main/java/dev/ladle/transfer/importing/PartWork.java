package dev.ladle.transfer.importing;

import dev.ladle.transfer.cursor.Selection;
import dev.ladle.transfer.cursor.Sieve;
import dev.ladle.transfer.format.Formats;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.source.Split;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.Json;
import dev.ladle.transfer.work.Site;
import java.io.IOException;
import java.util.Optional;
import java.util.UUID;

/** Reads one split into a directory that is this attempt's alone, so that no other attempt can add to it. */
public final class PartWork extends SplitWork<PartWork.Input, PartWork.Result> {
    static final String DATA = "data";
    static final String TALLY = "_tally.json";

    public PartWork() {
        super(Input.class, Result.class);
    }

    @Override
    Split split(Input part) {
        return part.split();
    }

    @Override
    Result write(Input part, RowReader reader, Site site) throws IOException {
        Storage storage = site.storage();
        Optional<Sieve> sieve = Optional.empty();
        if (part.selection().isPresent()) {
            Selection selection =
                    Json.read(TextFiles.read(storage, part.selection().get()), Selection.class);
            sieve = Optional.of(new Sieve(selection, part.split().names()));
        }
        Location directory = part.attempts().child(UUID.randomUUID().toString());
        Copy.Count count;
        try (RowWriter writer = writer(part, directory.child(DATA), site)) {
            count = new Copy(part.split(), part.layout().schema(), sieve).run(reader, writer, site);
        }
        if (sieve.isPresent()) {
            TextFiles.write(
                    storage, directory.child(TALLY), Json.write(sieve.get().tally()));
        }
        return new Result(directory, count.read(), count.written());
    }

    private static RowWriter writer(Input part, Location data, Site site) throws IOException {
        if (part.encoding().isEmpty()) {
            return new Formats(site.storage(), site.classLoader()).writer(data, part.layout());
        }
        CatalogTable.Encoding encoding = part.encoding().get();
        try {
            return Class.forName(encoding.encoder(), true, site.classLoader())
                    .asSubclass(PartEncoder.class)
                    .getConstructor()
                    .newInstance()
                    .open(encoding.instructions(), data, site.storage());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Holds the password. */
    record Input(
            Split split,
            Layout layout,
            Optional<CatalogTable.Encoding> encoding,
            Location attempts,
            Optional<Location> selection) {}

    record Result(Location directory, long read, long written) {}
}
