package dev.ladle.transfer.directory;

import dev.ladle.transfer.cursor.CursorState;
import dev.ladle.transfer.pipeline.CommitSummary;
import dev.ladle.transfer.work.Json;
import java.util.stream.Stream;

/** What an import turns into JSON, in the order in which it does. */
public final class ImportRecords {
    private ImportRecords() {}

    /** Does ahead of time the reflection that the first import would otherwise wait for. */
    public static void prepare() {
        Stream.of(CommitManifest.class, CursorState.class, PartFiles.Writers.class, CommitSummary.class)
                .forEach(Json::prepare);
    }
}
