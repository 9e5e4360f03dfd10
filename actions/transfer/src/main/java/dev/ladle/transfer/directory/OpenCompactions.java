package dev.ladle.transfer.directory;

import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitState;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.pipeline.Transfer;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The compactions that may have taken a reader's directory away, or one above or below it. */
public final class OpenCompactions {
    private static final Pattern FROM_WILDCARD = Pattern.compile("/[^/]*[*?\\[{].*");

    private OpenCompactions() {}

    /** Waits for those that are running, and finishes or discards those whose process is gone. */
    public static void settle(TransferEnvironment environment, Location input) throws IOException {
        for (CommitRecord open : around(environment.storage(), environment.log(), input)) {
            Lease lease = environment.log().lease(open.destination(), Optional.empty());
            try (Transfer transfer =
                    new Transfer(environment, new DirectoryCommitter(environment.storage(), Optional.empty()), lease)) {
                transfer.recover();
            }
        }
    }

    /** Fails if one of them is between its renames, or may be. */
    static void requireNoneSwapping(Storage storage, CommitLog log, Location input) throws IOException {
        for (CommitRecord open : around(storage, log, input)) {
            Location directory = new Location(open.destination());
            if (open.state() != CommitState.DONE && !storage.exists(directory)) {
                throw interrupted(directory);
            }
        }
    }

    /** Fails if a listing has a compaction's staging directory, but not the directory that is being compacted. */
    static void requireNoneSwapping(List<Storage.Entry> listing, CommitLog log) {
        for (Storage.Entry entry : listing) {
            StagingDirectory.commitOf(entry.location())
                    .flatMap(log::find)
                    .filter(DirectoryCommitIntent::isCompaction)
                    .filter(commit -> commit.state() != CommitState.BEGUN)
                    .map(commit -> new Location(commit.destination()))
                    .filter(directory -> listing.stream()
                            .noneMatch(other -> other.location().name().equals(directory.name())))
                    .ifPresent(directory -> {
                        throw interrupted(directory);
                    });
        }
    }

    static TransferException interrupted(Location directory) {
        return new TransferException(
                directory + " was being compacted or replaced while the input was listed. Run the command again.");
    }

    private static List<CommitRecord> around(Storage storage, CommitLog log, Location input) throws IOException {
        List<CommitRecord> open = log.pendingBelow("").stream()
                .filter(DirectoryCommitIntent::isCompaction)
                .toList();
        if (open.isEmpty()) {
            return open;
        }
        String fixed = storage.canonical(
                        new Location(FROM_WILDCARD.matcher(input.text()).replaceFirst("/")))
                .child("")
                .text();
        return open.stream()
                .filter(commit -> fixed.startsWith(commit.destination() + "/")
                        || commit.destination().startsWith(fixed))
                .toList();
    }
}
