package dev.ladle.transfer.directory;

import dev.ladle.transfer.cursor.RowFingerprinter;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A commit's private directory. Its name is hidden, so readers of the destination and of its parent skip it. */
record StagingDirectory(Location root) {
    private static final String PREFIX = ".ladle-staging-";

    /**
     * Files that are added to a directory are staged inside it, since its parent may be read-only, or in another volume or
     * encryption zone. A whole new directory is staged beside its destination.
     */
    static StagingDirectory of(Location destination, String commit, StagedFilePublishPlan.Style style) {
        Location parent = style == StagedFilePublishPlan.Style.ADD ? destination : destination.parent();
        return new StagingDirectory(parent.child(PREFIX + commit));
    }

    /** Where a commit of any style may have staged its files. */
    static List<StagingDirectory> allOf(Location destination, String commit) {
        return List.of(
                of(destination, commit, StagedFilePublishPlan.Style.CREATE),
                of(destination, commit, StagedFilePublishPlan.Style.ADD));
    }

    /** The commit whose staging directory this is, if it is one. */
    static Optional<String> commitOf(Location entry) {
        return Optional.of(entry.name())
                .filter(name -> name.startsWith(PREFIX))
                .map(name -> name.substring(PREFIX.length()));
    }

    /** Refuses to replace the root of an encryption zone, since the new directory would be outside the zone. */
    static void requireSameEncryptionZone(Storage storage, ImportTargetDirectory destination) throws IOException {
        boolean swaps = destination.mode() == ImportTargetDirectory.Mode.REPLACE
                || destination.mode() == ImportTargetDirectory.Mode.MERGE;
        if (swaps && storage.startsEncryptionZone(destination.directory())) {
            throw new TransferException(destination.directory() + " is the root of an encryption zone. Replacing or"
                    + " merging it would put a directory in its place that lies outside the zone. Import into a"
                    + " directory inside it, or give " + TransferOption.APPEND + ".");
        }
    }

    /** Removes a commit's directory, wherever it is. */
    static void remove(Storage storage, Location destination, String commit) throws IOException {
        for (Location parent : storage.isDirectory(destination)
                ? List.of(destination.parent(), destination)
                : List.of(destination.parent())) {
            Location root = parent.child(PREFIX + commit);
            Location spent = parent.child(PREFIX + commit + "-spent");
            storage.delete(spent);
            if (storage.exists(root)) {
                // The rename makes it vanish at once, so that a stalled writer cannot move files in or out.
                storage.rename(root, spent);
                storage.delete(spent);
            }
        }
    }

    /** The parent of the directories of all task attempts. */
    Location attempts() {
        return root.child("attempts");
    }

    /** The files to publish, laid out as they will be in the destination. */
    Location incoming() {
        return root.child("new");
    }

    /** Where a file goes that has been taken out of the destination. */
    Location retired(String name) {
        return root.child(
                "retired-" + RowFingerprinter.of(name) + "-" + root.child(name).name());
    }

    /** The directory that has been swapped out. */
    Location outgoing() {
        return root.child("old");
    }

    /** A compaction's {@link CompactionPublisher.Changes}. */
    Location changes() {
        return root.child("changes.json");
    }

    /** The {@link UploadPlan} of a commit to a bucket. */
    Location uploadPlan() {
        return root.child("plan.json");
    }

    /** The source of an upload that is to be empty. */
    Storage.Entry nothing() {
        return new Storage.Entry(root, false, 0);
    }

    /** Where {@link #incoming} goes once a compaction has failed. */
    Location withdrawn() {
        return root.child("withdrawn");
    }
}
