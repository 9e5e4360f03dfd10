package dev.ladle.transfer.directory;

import dev.ladle.transfer.pipeline.Committer.Outcome;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.Optional;

/**
 * Carries out a {@link StagedFilePublishPlan}. Each step renames something that exists only once, so the plan can be resumed from any
 * point, even while a stalled writer wakes up and does the same.
 */
final class StagedFilePublisher {
    private final Storage storage;
    private final Location destination;
    private final StagedFilePublishPlan publication;
    private final StagingDirectory staging;

    StagedFilePublisher(Storage storage, Location destination, String commit, StagedFilePublishPlan publication) {
        this.storage = storage;
        this.destination = destination;
        this.publication = publication;
        this.staging = StagingDirectory.of(destination, commit, publication.style());
    }

    Outcome publish() throws IOException {
        if (!storage.exists(staging.root())) {
            return new CommitManifestFiles(storage, destination).reached(publication)
                    ? Outcome.DONE
                    : Outcome.unknown("both its staged files and its hidden record are gone");
        }
        return publication.style() == StagedFilePublishPlan.Style.ADD ? add() : moveDirectory();
    }

    /** Undoes the steps that were taken for a commit that has failed. */
    void withdraw() throws IOException {
        if (publication.style() != StagedFilePublishPlan.Style.ADD) {
            if (storage.exists(staging.outgoing()) && !storage.exists(destination)) {
                storage.rename(staging.outgoing(), destination);
            }
        } else if (new CommitManifestFiles(storage, destination).reached(publication)) {
            for (StagedFilePublishPlan.DataFile file : publication.files()) {
                if (!storage.exists(staging.incoming().child(file.name()))) {
                    storage.delete(destination.child(file.name()));
                }
            }
            for (String name : publication.retired()) {
                if (storage.exists(staging.retired(name)) && !storage.exists(destination.child(name))) {
                    storage.createDirectories(destination.child(name).parent());
                    storage.rename(staging.retired(name), destination.child(name));
                }
            }
            storage.delete(destination.child(publication.record()));
        }
    }

    private Outcome moveDirectory() throws IOException {
        if (!storage.exists(staging.incoming())) {
            return Outcome.DONE;
        }
        for (StagedFilePublishPlan.DataFile file : publication.files()) {
            // Another process may have published the directory since the check above.
            if (!file.isIn(storage, staging.incoming()) && storage.exists(staging.incoming())) {
                return Outcome.failed("its staged file " + file.name() + " is missing or cut short");
            }
        }
        if (publication.style() == StagedFilePublishPlan.Style.SWAP && !storage.exists(staging.outgoing())) {
            if (storage.exists(destination)) {
                storage.rename(destination, staging.outgoing());
            } else {
                // Occupy the name, or a stalled writer could still move the newly published directory there.
                storage.createDirectories(staging.outgoing());
            }
        }
        if (!storage.exists(destination)) {
            storage.rename(staging.incoming(), destination);
            return Outcome.DONE;
        }
        if (!storage.exists(staging.incoming())) {
            return Outcome.DONE;
        }
        String clash = "something else made " + destination + " meanwhile";
        return publication.style() == StagedFilePublishPlan.Style.CREATE
                ? Outcome.failed(clash)
                : Outcome.unknown(clash + ". The old files are in " + staging.outgoing() + " and the new in "
                        + staging.incoming() + "; move the ones you want into its place");
    }

    private Outcome add() throws IOException {
        boolean untouched = storage.exists(staging.incoming().child(publication.record()));
        for (StagedFilePublishPlan.DataFile file : publication.files()) {
            Optional<String> obstacle = obstacle(file, untouched);
            if (obstacle.isPresent()) {
                return untouched ? Outcome.failed(obstacle.get()) : Outcome.unknown(obstacle.get());
            }
        }
        // The record goes first, so that no file is ever visible without it.
        moveIn(publication.record());
        for (String name : publication.retired()) {
            if (storage.exists(destination.child(name))) {
                storage.rename(destination.child(name), staging.retired(name));
            }
        }
        for (StagedFilePublishPlan.DataFile file : publication.files()) {
            moveIn(file.name());
        }
        return Outcome.DONE;
    }

    private Optional<String> obstacle(StagedFilePublishPlan.DataFile file, boolean untouched) throws IOException {
        // Checked in this order, a file that another process publishes in between is not mistaken for a name clash.
        boolean nameTaken = storage.exists(destination.child(file.name()));
        Optional<Storage.Entry> staged = storage.find(staging.incoming().child(file.name()));
        if (staged.isPresent() && nameTaken) {
            return Optional.of("something else made " + destination.child(file.name()) + " meanwhile");
        }
        boolean damaged = staged.isPresent()
                ? staged.get().length() != file.length()
                : untouched && storage.exists(staging.incoming().child(publication.record()));
        return damaged ? Optional.of("its staged file " + file.name() + " is missing or cut short") : Optional.empty();
    }

    private void moveIn(String name) throws IOException {
        if (storage.exists(staging.incoming().child(name))) {
            storage.createDirectories(destination.child(name).parent());
            storage.rename(staging.incoming().child(name), destination.child(name));
        }
    }
}
