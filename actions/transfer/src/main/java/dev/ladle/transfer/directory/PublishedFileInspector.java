package dev.ladle.transfer.directory;

import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds out what has happened to the files that a commit published. */
record PublishedFileInspector(Storage storage, Location directory) {

    /** Those of a plan's files that are still there, changed or not. */
    List<StagedFilePublishPlan.DataFile> remains(StagedFilePublishPlan publication) throws IOException {
        List<StagedFilePublishPlan.DataFile> found = new ArrayList<>();
        if (sameGeneration(publication)) {
            for (StagedFilePublishPlan.DataFile file : publication.files()) {
                storage.find(directory.child(file.name()))
                        .ifPresent(entry -> found.add(new StagedFilePublishPlan.DataFile(file.name(), entry.length())));
            }
        }
        return found;
    }

    /** Whether all of a plan's files are there with their lengths, by themselves or inside joined files. */
    boolean intact(StagedFilePublishPlan publication) throws IOException {
        CommitManifestFiles records = new CommitManifestFiles(storage, directory);
        if (!records.generation().equals(Optional.of(publication.generation()))) {
            return false;
        }
        CompactionHistory compactions = records.compactions();
        boolean anyJoined = publication.names().stream()
                .anyMatch(name -> compactions.holderOf(name).isPresent());
        for (StagedFilePublishPlan.DataFile file : publication.files()) {
            StagedFilePublishPlan.DataFile holder =
                    compactions.holderOf(file.name()).orElse(file);
            // A joined batch cannot be read again, so a missing empty file must not make it count as lost.
            if (!(anyJoined && file.length() == 0) && !holder.isIn(storage, directory)) {
                return false;
            }
        }
        return true;
    }

    /** Fails if some of a commit's rows lie in a joined file, from which reading them again could not take them out. */
    void requireNoneJoined(CommitRecord commit) throws IOException {
        StagedFilePublishPlan publication = DirectoryCommitIntent.of(commit).publication();
        if (!sameGeneration(publication)) {
            return;
        }
        CompactionHistory compactions = new CommitManifestFiles(storage, directory).compactions();
        for (StagedFilePublishPlan.DataFile file : ImportedFileInventory.batchOf(publication)) {
            Optional<Location> holder = compactions.holderOf(file.name()).map(joined -> directory.child(joined.name()));
            if (holder.isPresent() && storage.exists(holder.get())) {
                throw new TransferException("Files with the rows of commit " + commit.id()
                        + " are gone or have changed, but some of its rows were compacted into " + holder.get()
                        + ", so reading them all again would repeat those. Put the files back, or bring the missing"
                        + " rows with 'ladle verify --repair'.");
            }
        }
    }

    boolean sameGeneration(StagedFilePublishPlan publication) throws IOException {
        return new CommitManifestFiles(storage, directory).generation().equals(Optional.of(publication.generation()));
    }

    /** The directory's part files. Absent if it has no files, or no hidden record. */
    Optional<CommitFileRemovals.PartSet> currentParts() throws IOException {
        CommitManifestFiles records = new CommitManifestFiles(storage, directory);
        Optional<String> generation = records.generation();
        List<String> names = generation.isPresent() ? visibleNames() : List.of();
        IntStream numbers = IntStream.concat(
                TargetDirectoryState.partNumbers(names.stream()),
                records.compactions().partsIn(names));
        return generation.filter(any -> !names.isEmpty()).map(found -> CommitFileRemovals.PartSet.of(found, numbers));
    }

    FileState stateOf(CommitRecord commit, CommitLog log) throws IOException {
        DirectoryCommitIntent intent = DirectoryCommitIntent.of(commit);
        StagedFilePublishPlan publication = intent.publication();
        if (intent.merged() ? sameGeneration(publication) : intact(publication)) {
            return FileState.PRESENT;
        }
        List<CommitRecord> later = DirectoryCommitIntent.withoutCompactions(log.following(commit));
        Optional<CommitFileRemovals.PresenceCheck> seen = lastPresenceCheck(commit, later);
        boolean occupied = byOtherRuns(later) && (!visibleNames().isEmpty() || holdsEmptyBatchInPlaceOf(publication));
        if (seen.filter(check -> !check.there()).isPresent()) {
            return occupied ? FileState.MOVED_BY_OWN_RUN : FileState.GONE;
        }
        // Running a merge or an empty import again repeats no row, so it does not matter who removed the files.
        boolean harmless = intent.merged() || commit.rows() == 0;
        if (later.stream().anyMatch(next -> deleted(next, publication, harmless))) {
            return FileState.DELETED_BY_LATER_RUN;
        }
        if (!occupied) {
            return FileState.GONE;
        }
        boolean leftThere =
                seen.filter(check -> check.pass().equals(log.origin().pass())).isPresent();
        // A later run that added to the same directory may have moved these files away together with its own.
        boolean joined = later.stream()
                .flatMap(next -> DirectoryCommitIntent.publicationOf(next).stream())
                .anyMatch(next -> next.generation().equals(publication.generation()));
        return harmless || (leftThere && !joined) ? FileState.DELETED_BY_LATER_RUN : FileState.REMOVER_UNKNOWN;
    }

    /** Whether a later commit, or its {@code <prepare>}, removed these files or, with {@code anyWillDo}, their generation. */
    private static boolean deleted(CommitRecord later, StagedFilePublishPlan files, boolean anyWillDo) {
        Optional<CommitFileRemovals.PartSet> cleared = CommitFileRemovals.of(later)
                .cleared()
                .filter(parts -> parts.generation().equals(files.generation()));
        return cleared.filter(parts -> anyWillDo || parts.holds(files)).isPresent()
                || DirectoryCommitIntent.publicationOf(later)
                        .filter(next -> next.generation().equals(files.generation()))
                        .filter(next -> files.names().stream().anyMatch(next.retired()::contains))
                        .isPresent();
    }

    static Optional<CommitFileRemovals.PresenceCheck> lastPresenceCheck(CommitRecord commit, List<CommitRecord> later) {
        return later.stream()
                .flatMap(next -> CommitFileRemovals.of(next).seen().stream())
                .filter(check -> check.commit().equals(commit.id()))
                .reduce((older, newer) -> newer);
    }

    /** Whether any of these commits is a real one, and not just a presence check. */
    static boolean byOtherRuns(List<CommitRecord> later) {
        return later.stream()
                .anyMatch(next -> CommitFileRemovals.of(next).seen().isEmpty());
    }

    private boolean holdsEmptyBatchInPlaceOf(StagedFilePublishPlan publication) throws IOException {
        return new CommitManifestFiles(storage, directory)
                .newest()
                .filter(record -> record.rows() == 0 && !record.generation().equals(publication.generation()))
                .isPresent();
    }

    private List<String> visibleNames() throws IOException {
        return storage.list(directory).stream()
                .map(Storage.Entry::location)
                .filter(file -> !file.hidden())
                .map(Location::name)
                .toList();
    }

    /** What has happened to a commit's files. */
    enum FileState {
        PRESENT,
        /** They are gone, and no other run has put files in their place. */
        GONE,
        /** Their own run moved them away, and another run has put files in their place. */
        MOVED_BY_OWN_RUN,

        DELETED_BY_LATER_RUN,
        /** Another run has put files in their place, and it is unknown who removed them. */
        REMOVER_UNKNOWN;

        /** Whether another run has deleted these files, or put its own where a reader would expect these. */
        boolean displaced() {
            return this != PRESENT && this != GONE;
        }
    }
}
