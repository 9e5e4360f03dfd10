package dev.ladle.transfer.importing;

import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.cursor.Window;
import dev.ladle.transfer.work.Json;
import java.util.List;
import java.util.Optional;

/**
 * The detail of an import's commit.
 *
 * @param merged whether later commits carry its rows on in files of their own
 * @param cleared see {@link Removal}
 * @param replayOf the commit that first read the window, if this one read it again
 */
record Receipt(
        int version,
        Publication publication,
        boolean merged,
        Optional<Removal.Stock> cleared,
        Optional<Window> window,
        Optional<String> replayOf,
        Optional<String> lastValue) {
    static final int VERSION = 2;

    static Receipt of(Commit commit) {
        return Json.readStored(commit.detail(), Receipt.class, VERSION, "Commit " + commit.id());
    }

    /** Absent for a commit that never got as far as its intent. */
    static Optional<Publication> publicationOf(Commit commit) {
        return commit.detail().isEmpty()
                ? Optional.empty()
                : Json.readStored(commit.detail(), Outline.class, VERSION, "Commit " + commit.id())
                        .publication();
    }

    ImportResult result(long rows) {
        List<Publication.DataFile> files = publication.files();
        long bytes = files.stream().mapToLong(Publication.DataFile::length).sum();
        return new ImportResult(rows, bytes, files.size(), lastValue);
    }

    record Outline(Optional<Publication> publication) {}
}
