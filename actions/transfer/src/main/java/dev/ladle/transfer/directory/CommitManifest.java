package dev.ladle.transfer.directory;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.engine.action.Origin;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitState;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.pipeline.Checkpoint;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.DestinationContents;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.Json;
import java.util.Optional;

/**
 * What a directory knows of the last commit that a cursor, or any import without one, made to it. The manual calls it
 * the hidden record.
 *
 * @param subject see {@link Source.Identity#subject}
 * @param cursor see {@link Checkpoint#state}
 * @param covered see {@link Checkpoint#coverage}
 * @param nextPart numbers are not used twice, even when their files have been moved away
 * @param layout what the files hold
 * @param earlier the files of earlier commits that the directory should still hold. The first release did not
 *     record them. Nor does a table, which would have to list all its partitions to learn which are gone
 */
record CommitManifest(
        int version,
        String commit,
        Author author,
        long rows,
        @JsonProperty("receipt") DirectoryIntent intent,
        Optional<String> cursorName,
        String subject,
        Optional<JsonNode> cursor,
        Optional<JsonNode> covered,
        int nextPart,
        Optional<Layout> layout,
        Optional<FileInventory> earlier) {
    static final int VERSION = 2;

    static CommitManifest of(
            Destination.Request request,
            Origin origin,
            long rows,
            DirectoryIntent intent,
            Optional<Checkpoint> next,
            int nextPart,
            Optional<Layout> layout,
            Optional<FileInventory> earlier) {
        return new CommitManifest(
                VERSION,
                request.commit(),
                new Author(origin.runId(), origin.node(), origin.step(), origin.pass()),
                rows,
                intent,
                request.source().cursor(),
                request.source().subject(),
                next.flatMap(Checkpoint::state),
                next.flatMap(Checkpoint::coverage),
                nextPart,
                layout,
                earlier);
    }

    /** Whether the directory is a {@link CatalogTable}'s. */
    boolean ofTable() {
        return intent.publication().entry().isPresent();
    }

    String generation() {
        return intent.publication().generation();
    }

    DestinationContents.StoredCheckpoint checkpoint() {
        return new DestinationContents.StoredCheckpoint(
                commit,
                subject,
                generation(),
                new Checkpoint(intent.lastValue(), cursor, intent.window(), covered, true));
    }

    /** The commit as the commit log had it before it was done. */
    CommitRecord asIntended(Location directory) {
        return new CommitRecord(
                commit,
                CommitState.INTENDED,
                author.run(),
                author.node(),
                author.step(),
                author.pass(),
                directory.text(),
                cursorName,
                rows,
                Json.write(intent),
                Optional.empty());
    }

    /** The stored form of an {@link Origin}. */
    record Author(String run, String node, String step, String pass) {}
}
