package dev.ladle.transfer.directory;

import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.transfer.directory.StagedFilePublishPlan.DataFile;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.pipeline.Committer.Outcome;
import dev.ladle.transfer.storage.FileErrorMessages;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.Json;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Swaps a directory for one in which its small files are joined. The directory is renamed away, its other entries move to the
 * staged one, and that takes its place. No reader can therefore list a row twice, or only some of the rows.
 *
 * <p>Each step renames something that exists only once, so it can be resumed, even beside a stalled writer. Between the first
 * step and the last, the staging directory holds the only copy of the data.
 */
final class CompactionPublisher {
    private final Storage storage;
    private final Location destination;
    private final StagingDirectory staging;

    /**
     * What a compaction changes. It may name very many files, so it is staged with them and is not in the intent.
     *
     * @param added the names of what it has staged
     */
    record Changes(int version, List<DataFile> replaced, List<String> added) {}

    CompactionPublisher(Storage storage, CommitRecord commit) {
        this.storage = storage;
        destination = new Location(commit.destination());
        staging = StagingDirectory.of(destination, commit.id(), StagedFilePublishPlan.Style.COMPACT);
    }

    Outcome publish(StagedFilePublishPlan plan) throws IOException {
        if (!storage.exists(staging.root())) {
            return firstMissing(destination, plan.files()).isEmpty()
                    ? Outcome.DONE
                    : Outcome.unknown("its staged files are gone");
        }
        Optional<String> obstacle;
        try {
            obstacle = storage.exists(staging.incoming()) ? swap(plan) : Optional.empty();
        } catch (IOException e) {
            // Nothing is lost by giving up, and a directory that cannot be renamed must not hold up its imports.
            obstacle = Optional.of(FileErrorMessages.describe(e));
        }
        if (storage.exists(staging.incoming())
                || storage.exists(staging.withdrawn())
                || !storage.isDirectory(staging.outgoing())) {
            return Outcome.failed(obstacle.orElse("its staged files are gone"));
        }
        return storage.exists(destination)
                ? Outcome.DONE
                : Outcome.unknown("the directory is gone. The files that were joined are in " + staging.outgoing());
    }

    /** Puts the directory back as it was, and keeps a stalled writer from taking another step. */
    void withdraw() throws IOException {
        if (storage.exists(staging.incoming())) {
            storage.rename(staging.incoming(), staging.withdrawn());
        }
        if (storage.isDirectory(staging.outgoing())) {
            if (storage.exists(staging.withdrawn())) {
                moveAllBut(Set.copyOf(changes().added()), staging.withdrawn(), staging.outgoing());
                if (storage.exists(destination)) {
                    throw new TransferException("Something else made " + destination + " while it was being compacted."
                            + " Move that away. The next run then puts the directory back from " + staging.outgoing()
                            + ".");
                }
            } else if (storage.exists(destination)) {
                // The swap was completed, by a stalled writer or before the metastore was restored.
                return;
            }
            storage.rename(staging.outgoing(), destination);
        }
        if (storage.exists(staging.root()) && !storage.exists(staging.outgoing())) {
            storage.writeText(staging.outgoing(), "");
        }
    }

    /** Returns why it cannot be done, if that is so. */
    private Optional<String> swap(StagedFilePublishPlan plan) throws IOException {
        Optional<String> unstaged = firstMissing(staging.incoming(), plan.files());
        if (unstaged.isPresent()) {
            return Optional.of("its staged file " + unstaged.get() + " is missing or cut short");
        }
        List<DataFile> replaced = changes().replaced();
        if (!storage.exists(staging.outgoing())) {
            // Otherwise the rows of a file that was deleted or mended meanwhile would come back.
            Optional<String> changed = firstMissing(destination, replaced);
            if (changed.isPresent()) {
                return Optional.of(changed.get() + " was changed or removed after it was read");
            }
            storage.rename(destination, staging.outgoing());
        }
        moveAllBut(
                replaced.stream().map(DataFile::name).collect(Collectors.toSet()),
                staging.outgoing(),
                staging.incoming());
        storage.rename(staging.incoming(), destination);
        return Optional.empty();
    }

    private void moveAllBut(Set<String> staying, Location from, Location to) throws IOException {
        for (Storage.Entry entry : storage.list(from)) {
            if (!staying.contains(entry.location().name())) {
                storage.rename(entry.location(), to.child(entry.location().name()));
            }
        }
    }

    /** The first of the files that a directory does not hold with its length. */
    private Optional<String> firstMissing(Location directory, List<DataFile> files) throws IOException {
        Set<DataFile> present =
                storage.list(directory).stream().map(DataFile::of).collect(Collectors.toSet());
        return files.stream()
                .filter(file -> !present.contains(file))
                .map(DataFile::name)
                .findFirst();
    }

    private Changes changes() throws IOException {
        return Json.readStored(
                storage.readText(staging.changes()),
                Changes.class,
                DirectoryCommitIntent.VERSION,
                staging.changes().text());
    }
}
