package dev.ladle.transfer.directory;

import dev.ladle.transfer.cursor.CursorState;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.InputFiles;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What an incremental import's directory holds, as far as that decides where the import starts.
 *
 * @param own this import's last record
 */
record Contents(
        Surroundings around, DirectoryState landing, List<CommitManifest> records, Optional<CommitManifest> own) {

    static Contents of(Surroundings around, DirectoryState landing, Cursors cursors) throws IOException {
        if (landing.newest().isEmpty()) {
            return new Contents(around, landing, List.of(), Optional.empty());
        }
        Optional<CommitManifest> own = cursors.recordIn(landing.records());
        return new Contents(around, landing, landing.records().all(), own);
    }

    /** A table's files are listed only now, since they may be many. */
    boolean hasData() throws IOException {
        List<InputFile> files = around.table().isPresent() && landing.exists()
                ? InputFiles.below(around.site().storage(), landing.directory())
                : landing.files();
        return files.stream().anyMatch(file -> file.length() > 0);
    }

    /** The cursors that have read one table or query into the directory, under any server's name. */
    Stream<CursorState> cursorsOf(String subject) {
        return records.stream()
                .filter(record -> record.subject().equals(subject))
                .flatMap(record -> record.readCursor().stream());
    }

    /** Whether a file is missing of the last batch that had rows. */
    boolean lostLastBatch(CursorState cursor) throws IOException {
        if (own.isEmpty()) {
            return false;
        }
        List<List<PublishPlan.DataFile>> batches =
                FileInventory.of(own.get(), around.journal()).batches();
        if (batches.isEmpty()) {
            return around.table().isEmpty() && (!hasData() || cursor.index().rows() > 0);
        }
        for (PublishPlan.DataFile file : batches.get(batches.size() - 1)) {
            if (around.site()
                    .storage()
                    .find(landing.directory().child(file.name()))
                    .isEmpty()) {
                return true;
            }
        }
        return false;
    }
}
