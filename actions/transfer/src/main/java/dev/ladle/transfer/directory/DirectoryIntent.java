package dev.ladle.transfer.directory;

import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.cursor.DeliveredWindow;
import dev.ladle.transfer.work.Json;
import java.util.List;
import java.util.Optional;

/**
 * The detail of an import's commit.
 *
 * @param merged whether later commits carry its rows on in files of their own
 * @param cleared see {@link RemovalRecord}
 * @param replayOf the commit that first read the window, if this one read it again
 */
record DirectoryIntent(
        int version,
        PublishPlan publication,
        boolean merged,
        Optional<RemovalRecord.Stock> cleared,
        Optional<DeliveredWindow> window,
        Optional<String> replayOf,
        Optional<String> lastValue) {
    static final int VERSION = 2;

    static DirectoryIntent of(Commit commit) {
        return Json.readStored(commit.detail(), DirectoryIntent.class, VERSION, "Commit " + commit.id());
    }

    /** Absent for a commit that never got as far as its intent. */
    static Optional<PublishPlan> publicationOf(Commit commit) {
        return commit.detail().isEmpty()
                ? Optional.empty()
                : Json.readStored(commit.detail(), Outline.class, VERSION, "Commit " + commit.id())
                        .publication();
    }

    ImportResult result(long rows) {
        List<PublishPlan.DataFile> files = publication.files();
        long bytes = files.stream().mapToLong(PublishPlan.DataFile::length).sum();
        return new ImportResult(rows, bytes, files.size(), lastValue);
    }

    record Outline(Optional<PublishPlan> publication) {}
}
