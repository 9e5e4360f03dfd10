package dev.ladle.transfer.directory;

import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds out what has happened to the files that a commit published. */
record PublishedFiles(Storage storage, Location directory) {

    /** Those of a plan's files that are still there, changed or not. */
    List<PublishPlan.DataFile> remains(PublishPlan publication) throws IOException {
        List<PublishPlan.DataFile> found = new ArrayList<>();
        if (sameGeneration(publication)) {
            for (PublishPlan.DataFile file : publication.files()) {
                storage.find(directory.child(file.name()))
                        .ifPresent(entry -> found.add(new PublishPlan.DataFile(file.name(), entry.length())));
            }
        }
        return found;
    }

    boolean intact(PublishPlan publication) throws IOException {
        return sameGeneration(publication) && remains(publication).equals(publication.files());
    }

    boolean sameGeneration(PublishPlan publication) throws IOException {
        return new ManifestFiles(storage, directory).generation().equals(Optional.of(publication.generation()));
    }

    /** The directory's part files. Absent if it has no files, or no hidden record. */
    Optional<RemovalRecord.PartSet> currentParts() throws IOException {
        Optional<String> generation = new ManifestFiles(storage, directory).generation();
        List<String> names = generation.isPresent() ? visibleNames() : List.of();
        return generation.filter(any -> !names.isEmpty()).map(found -> RemovalRecord.PartSet.of(found, names));
    }

    FileState stateOf(CommitRecord commit, CommitLog log) throws IOException {
        DirectoryIntent intent = DirectoryIntent.of(commit);
        PublishPlan publication = intent.publication();
        if (intent.merged() ? sameGeneration(publication) : intact(publication)) {
            return FileState.PRESENT;
        }
        List<CommitRecord> later = log.following(commit);
        Optional<RemovalRecord.PresenceCheck> seen = lastPresenceCheck(commit, later);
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
                .flatMap(next -> DirectoryIntent.publicationOf(next).stream())
                .anyMatch(next -> next.generation().equals(publication.generation()));
        return harmless || (leftThere && !joined) ? FileState.DELETED_BY_LATER_RUN : FileState.REMOVER_UNKNOWN;
    }

    /** Whether a later commit, or its {@code <prepare>}, removed these files or, with {@code anyWillDo}, their generation. */
    private static boolean deleted(CommitRecord later, PublishPlan files, boolean anyWillDo) {
        Optional<RemovalRecord.PartSet> cleared = RemovalRecord.of(later)
                .cleared()
                .filter(parts -> parts.generation().equals(files.generation()));
        return cleared.filter(parts -> anyWillDo || parts.holds(files)).isPresent()
                || DirectoryIntent.publicationOf(later)
                        .filter(next -> next.generation().equals(files.generation()))
                        .filter(next -> files.names().stream().anyMatch(next.retired()::contains))
                        .isPresent();
    }

    static Optional<RemovalRecord.PresenceCheck> lastPresenceCheck(CommitRecord commit, List<CommitRecord> later) {
        return later.stream()
                .flatMap(next -> RemovalRecord.of(next).seen().stream())
                .filter(check -> check.commit().equals(commit.id()))
                .reduce((older, newer) -> newer);
    }

    /** Whether any of these commits is a real one, and not just a presence check. */
    static boolean byOtherRuns(List<CommitRecord> later) {
        return later.stream().anyMatch(next -> RemovalRecord.of(next).seen().isEmpty());
    }

    private boolean holdsEmptyBatchInPlaceOf(PublishPlan publication) throws IOException {
        return new ManifestFiles(storage, directory)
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
