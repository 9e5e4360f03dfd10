package dev.ladle.transfer.directory;

import dev.ladle.transfer.cursor.Fingerprinter;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.List;

/** A commit's private directory, which readers of the destination and of its parent pass over. */
record StagingDirectory(Location root) {
    private static final String PREFIX = ".ladle-staging-";

    /**
     * Files that join a directory are staged inside it: its parent may be read-only, or another volume or encryption
     * zone. A whole directory is staged beside its place.
     */
    static StagingDirectory of(Location destination, String commit, PublishPlan.Style style) {
        Location parent = style == PublishPlan.Style.ADD ? destination : destination.parent();
        return new StagingDirectory(parent.child(PREFIX + commit));
    }

    /** Refuses to swap a directory for one that would be staged outside its encryption zone, and stay outside. */
    static void requireSameEncryptionZone(Storage storage, DirectoryTarget destination) throws IOException {
        boolean swaps =
                destination.mode() == DirectoryTarget.Mode.REPLACE || destination.mode() == DirectoryTarget.Mode.MERGE;
        if (swaps && storage.startsEncryptionZone(destination.directory())) {
            throw new TransferException(destination.directory() + " is the root of an encryption zone. Replacing or"
                    + " merging it would put a directory in its place that lies outside the zone. Import into a"
                    + " directory inside it, or give --append.");
        }
    }

    /** Removes a commit's directory, wherever it is. */
    static void remove(Storage storage, Location destination, String commit) throws IOException {
        boolean directory =
                storage.find(destination).filter(Storage.Entry::directory).isPresent();
        for (Location parent : directory ? List.of(destination.parent(), destination) : List.of(destination.parent())) {
            Location root = parent.child(PREFIX + commit);
            Location spent = parent.child(PREFIX + commit + "-spent");
            storage.delete(spent);
            if (storage.find(root).isPresent()) {
                // It goes in one step, so that a writer who wakes up too late finds nothing to move, and nowhere to.
                storage.rename(root, spent);
                storage.delete(spent);
            }
        }
    }

    /** Where each attempt at a part makes a directory of its own. */
    Location attempts() {
        return root.child("attempts");
    }

    /** What is to be published, laid out as it will be. */
    Location incoming() {
        return root.child("new");
    }

    /** Where a file goes that has been taken out of the destination. */
    Location retired(String name) {
        return root.child(
                "retired-" + Fingerprinter.of(name) + "-" + root.child(name).name());
    }

    /** The directory that has been swapped out. */
    Location outgoing() {
        return root.child("old");
    }
}
