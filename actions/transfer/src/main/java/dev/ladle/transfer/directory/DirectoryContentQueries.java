package dev.ladle.transfer.directory;

import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.transfer.format.DataFileFinder;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.pipeline.DestinationContents;
import dev.ladle.transfer.pipeline.Source;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.work.UserErrors;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Answers an incremental source's questions about what a directory holds. */
final class DirectoryContentQueries implements DestinationContents {
    private final DirectoryDestination destination;
    private final TargetDirectoryState state;
    private final Optional<CommitManifest> own;
    private final List<CommitManifest> all;
    private final UserErrors.FileWork<Long> repeatedRows;

    DirectoryContentQueries(
            DirectoryDestination destination,
            TargetDirectoryState state,
            Source.Identity source,
            UserErrors.FileWork<Long> repeatedRows)
            throws IOException {
        this.destination = destination;
        this.state = state;
        this.repeatedRows = repeatedRows;
        own = state.newest().isEmpty() ? Optional.empty() : state.records().newestOf(source);
        all = state.newest().isEmpty() ? List.of() : state.records().all();
    }

    @Override
    public Optional<StoredCheckpoint> own() {
        return own.map(CommitManifest::checkpoint);
    }

    /** A commit without rows repeats the directory's layout, which may be another import's. */
    @Override
    public Optional<Schema> ownColumns() {
        return own.filter(record -> record.rows() > 0 || all.size() == 1)
                .flatMap(CommitManifest::layout)
                .map(Layout::schema);
    }

    @Override
    public List<StoredCheckpoint> all() {
        return all.stream().map(CommitManifest::checkpoint).toList();
    }

    @Override
    public Optional<String> generationOf(CommitRecord commit) {
        return DirectoryCommitIntent.publicationOf(commit).map(StagedFilePublishPlan::generation);
    }

    /** A table's files are listed only now, since they may be many. */
    @Override
    public boolean hasData() throws IOException {
        return hasBytes(
                destination.table().isPresent() && state.exists()
                        ? DataFileFinder.below(destination.storage(), state.directory())
                        : state.files());
    }

    @Override
    public boolean lostLastBatch(boolean anyDelivered) throws IOException {
        if (own.isEmpty()) {
            return false;
        }
        List<List<StagedFilePublishPlan.DataFile>> batches = ImportedFileInventory.of(
                        own.get(), destination.environment().log())
                .batches();
        if (batches.isEmpty()) {
            return destination.table().isEmpty() && (!hasData() || anyDelivered);
        }
        CompactionHistory compactions = state.records().compactions();
        for (StagedFilePublishPlan.DataFile file : batches.get(batches.size() - 1)) {
            Location location = state.directory()
                    .child(compactions.holderOf(file.name()).orElse(file).name());
            if (!destination.storage().exists(location)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public long countRepeatedRows() throws IOException {
        return hasBytes(state.files()) ? repeatedRows.run() : 0;
    }

    private static boolean hasBytes(List<InputFile> files) {
        return files.stream().anyMatch(file -> file.length() > 0);
    }
}
