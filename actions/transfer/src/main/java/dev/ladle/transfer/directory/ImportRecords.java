package dev.ladle.transfer.directory;

import dev.ladle.transfer.cursor.CursorState;
import dev.ladle.transfer.pipeline.CommitSummary;
import dev.ladle.transfer.work.Json;
import java.util.stream.Stream;

/** The record types that an import writes as JSON, in the order in which it first needs them. */
public final class ImportRecords {
    private ImportRecords() {}

    /** Has Jackson inspect them in advance, so that the first import does not wait for that. */
    public static void prepare() {
        Stream.of(CommitManifest.class, CursorState.class, PartFiles.Writers.class, CommitSummary.class)
                .forEach(Json::prepare);
    }
}
