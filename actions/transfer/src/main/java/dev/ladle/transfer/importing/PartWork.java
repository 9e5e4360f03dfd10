package dev.ladle.transfer.importing;

import dev.ladle.transfer.cursor.Selection;
import dev.ladle.transfer.cursor.Sieve;
import dev.ladle.transfer.format.Formats;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.ValueException;
import dev.ladle.transfer.source.Split;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.Json;
import dev.ladle.transfer.work.Site;
import dev.ladle.transfer.work.Work;
import java.io.IOException;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Reads one split into a directory that is this attempt's alone, so that no other attempt can add to it. */
public final class PartWork implements Work {
    static final String DATA = "data";
    static final String TALLY = "_tally.json";

    private static final int ROWS_PER_REPORT = 4096;

    @Override
    public String run(String input, Site site) throws IOException {
        Input part = Json.read(input, Input.class);
        try (RowReader reader = part.split().open(site)) {
            return Json.write(write(part, reader, site));
        }
    }

    static Result write(Input part, RowReader reader, Site site) throws IOException {
        Storage storage = site.storage();
        Optional<Sieve> sieve = Optional.empty();
        if (part.selection().isPresent()) {
            Selection selection =
                    Json.read(TextFiles.read(storage, part.selection().get()), Selection.class);
            sieve = Optional.of(new Sieve(selection, part.split().names()));
        }
        Location directory = part.attempts().child(UUID.randomUUID().toString());
        Result result;
        try (RowWriter writer = writer(part, directory.child(DATA), site)) {
            result = copy(part, directory, reader, sieve.orElse(null), writer, site);
        }
        if (sieve.isPresent()) {
            TextFiles.write(
                    storage, directory.child(TALLY), Json.write(sieve.get().tally()));
        }
        return result;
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

    private static Result copy(
            Input part, Location directory, RowReader reader, @Nullable Sieve sieve, RowWriter writer, Site site)
            throws IOException {
        Row row = new Row(part.split().columns().size());
        int width = part.layout().schema().columns().size();
        long read = 0;
        long written = 0;
        try {
            while (reader.next(row)) {
                read++;
                if (sieve == null || sieve.admits(row)) {
                    row.truncate(width);
                    writer.write(row);
                    if (++written % ROWS_PER_REPORT == 0) {
                        site.rows(ROWS_PER_REPORT);
                    }
                }
            }
        } catch (ValueException e) {
            throw e.at(reader.place());
        }
        site.rows(written % ROWS_PER_REPORT);
        return new Result(directory, read, written);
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
