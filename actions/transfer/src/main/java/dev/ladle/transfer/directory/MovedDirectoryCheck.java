package dev.ladle.transfer.directory;

import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitState;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.pipeline.Checkpoint;
import dev.ladle.transfer.pipeline.Source;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Looks at a directory that was copied to its new place, before the first import goes on there. Many ways to copy leave
 * hidden files or extended attributes behind, so it writes the hidden record again if the files are the recorded ones.
 */
record MovedDirectoryCheck(TransferEnvironment environment, Location directory, Source.Identity source) {
    /** See {@link DestinationCommitHistory#requireArrived}. */
    void run(List<CommitRecord> commits, Optional<Checkpoint> checkpoint) throws IOException {
        CommitRecord last = commits.get(0);
        CommitRecord oldest = commits.get(commits.size() - 1);
        StagedFilePublishPlan lastPlan =
                DirectoryCommitIntent.publicationOf(last).orElse(null);
        if (lastPlan == null) {
            return;
        }
        // The last files with rows, unless the directory was emptied after them.
        StagedFilePublishPlan withRows = DirectoryCommitIntent.publicationOf(oldest)
                .filter(plan -> plan.generation().equals(lastPlan.generation()))
                .orElse(lastPlan);
        List<Storage.Entry> listing = CommitManifestFiles.listing(environment.storage(), directory);
        CommitManifestFiles records = new CommitManifestFiles(environment.storage(), listing);
        Optional<CommitManifest> own = records.all().stream()
                .filter(record -> checkpoint.isEmpty() || record.cursorName().equals(source.cursor()))
                .findFirst();
        boolean savedJob = checkpoint.isPresent() && source.recordKey().equals(source.cursor());
        if (own.isPresent()) {
            // Any other import goes on from the record, and so reads again what came after the copy was made.
            StagedFilePublishPlan found = own.get().intent().publication();
            if (savedJob
                    && found.generation().equals(withRows.generation())
                    && found.record().compareTo(withRows.record()) < 0) {
                throw incomplete(
                        "is a copy from before commit " + oldest.id() + ", and lacks its " + oldest.rows() + " rows");
            }
        } else if (listing.stream().allMatch(entry -> entry.location().hidden())) {
            if (savedJob && oldest.rows() > 0) {
                environment
                        .context()
                        .warn(
                                directory
                                        + " has none of the files that this job wrote before it moved there. It gets only the rows after those.");
            }
        } else if (!holds(withRows)) {
            throw incomplete("has no hidden record, and lacks files of commit " + oldest.id());
        } else if (wasCompacted(lastPlan)) {
            throw incomplete("was compacted, and has lost the hidden record that lists the joined files");
        } else {
            records.deleteEmptied();
            restore(last, checkpoint);
        }
    }

    private boolean holds(StagedFilePublishPlan plan) throws IOException {
        for (StagedFilePublishPlan.DataFile file : ImportedFileInventory.batchOf(plan)) {
            if (!file.isIn(environment.storage(), directory)) {
                return false;
            }
        }
        return true;
    }

    private boolean wasCompacted(StagedFilePublishPlan plan) {
        return environment.log().find(plan.generation()).stream()
                .flatMap(first -> environment.log().following(first).stream())
                .anyMatch(later -> later.state() == CommitState.DONE && DirectoryCommitIntent.isCompaction(later));
    }

    private void restore(CommitRecord commit, Optional<Checkpoint> checkpoint) throws IOException {
        DirectoryCommitIntent intent = DirectoryCommitIntent.of(commit);
        CommitManifest record = new CommitManifest(
                CommitManifest.VERSION,
                commit.id(),
                new CommitManifest.Author(commit.run(), commit.node(), commit.step(), commit.pass()),
                commit.rows(),
                intent,
                commit.cursor(),
                source.subject(),
                checkpoint.flatMap(Checkpoint::state),
                checkpoint.flatMap(Checkpoint::coverage),
                TargetDirectoryState.numberAfter(intent.publication().names().stream()),
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
        write(record);
        environment
                .context()
                .info(directory + " has moved without its hidden record, which is now written again from commit "
                        + commit.id());
    }

    /** Half a record could not be read. An object appears whole, and a file is written out of sight first. */
    private void write(CommitManifest record) throws IOException {
        Storage storage = environment.storage();
        if (storage.bucketOf(directory).isPresent()) {
            CommitManifestFiles.write(storage, directory, record);
            return;
        }
        String name = record.intent().publication().record();
        Location staged = StagingDirectory.of(directory, record.commit(), StagedFilePublishPlan.Style.ADD)
                .incoming();
        StagingDirectory.remove(storage, directory, record.commit());
        CommitManifestFiles.write(storage, staged, record);
        storage.rename(staged.child(name), directory.child(name));
        StagingDirectory.remove(storage, directory, record.commit());
    }

    private TransferException incomplete(String problem) {
        return new TransferException("After its move, " + directory + " " + problem
                + ". Nothing was imported. Copy the directory again, with its hidden files."
                + source.cursor()
                        .map(cursor -> " If its files were changed on purpose, run 'ladle cursors set " + cursor
                                + " VALUE' with the highest check value in them.")
                        .orElse(""));
    }
}
