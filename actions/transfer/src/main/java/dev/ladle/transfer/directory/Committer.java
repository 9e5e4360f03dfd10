package dev.ladle.transfer.directory;

import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.commit.Commit.State;
import dev.ladle.transfer.commit.Journal;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.commit.StoredCursor;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.storage.FileErrors;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.Json;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Takes the commits to one destination through their states, under its lease. */
final class Committer {
    private final TransferContext context;
    private final Storage storage;
    private final Journal journal;
    private final Lease lease;
    private final Optional<CatalogTable> table;

    Committer(Surroundings around, Lease lease) {
        this.context = around.site();
        this.storage = context.storage();
        this.journal = around.journal();
        this.table = around.table();
        this.lease = lease;
    }

    /** Finishes or discards what earlier writers left. */
    void recover() throws IOException {
        recover(lease.untidy());
    }

    private void recover(List<Commit> commits) throws IOException {
        for (Commit left : commits) {
            State outcome = settle(left).state();
            if (left.state() == State.INTENDED || left.state() == State.BEGUN) {
                context.info((outcome == State.DONE ? "Finished" : "Discarded") + " the commit " + left.id()
                        + " that an earlier run left open in " + left.destination());
            }
        }
    }

    /** Takes a commit over from a hidden record, and finishes it if need be. */
    void adopt(Location destination, CommitManifest record, Supplier<Optional<StoredCursor>> cursor)
            throws IOException {
        // Older commits go first, or they would move the cursor back.
        recover(lease.untidy().stream()
                .filter(left -> !left.id().equals(record.commit()))
                .toList());
        Commit commit = new Commit(
                record.commit(),
                State.INTENDED,
                record.author(),
                destination.text(),
                record.cursorName(),
                record.rows(),
                Json.write(record.receipt()));
        lease.adopt(commit, cursor.get());
        settle(commit);
    }

    /** Gives up a commit that is only begun, with its staging directory. */
    void discard(Commit begun) throws IOException {
        settle(begun);
    }

    /** Stages, records the intent, publishes, and moves the cursor. */
    ImportResult commit(Stager stager) throws IOException {
        Commit commit = lease.begin();
        Staged staged;
        try {
            staged = stager.stage(commit);
        } catch (IOException | RuntimeException e) {
            boolean takenOver = endedByAnother(commit, e);
            salvage(commit, e);
            // If another writer has taken over and removed the staged files, that is the failure to report.
            if (takenOver) {
                lease.renew();
            }
            throw e;
        }
        FilePublisher.Verdict verdict;
        try {
            lease.intend(commit.id(), staged.rows(), Json.write(staged.receipt()), staged.cursor());
            verdict = settle(journal.find(commit.id()).orElseThrow());
        } catch (IOException | RuntimeException e) {
            if (!salvage(commit, e)) {
                throw e;
            }
            verdict = FilePublisher.Verdict.DONE;
        }
        if (verdict.state() == State.FAILED) {
            throw new TransferException(
                    "Nothing was published to " + commit.destination() + ": " + verdict.reason() + ".");
        }
        return staged.receipt().result(staged.rows());
    }

    private boolean endedByAnother(Commit begun, Exception failure) {
        try {
            return journal.find(begun.id()).orElseThrow().state() == State.FAILED;
        } catch (RuntimeException e) {
            failure.addSuppressed(e);
            return false;
        }
    }

    /** Settles a commit after a failure, as far as can be done now. Returns whether it is done after all. */
    private boolean salvage(Commit begun, Exception failure) {
        boolean done = false;
        try {
            // A change that reported a failure may have been made, and another writer may have taken over.
            Commit commit = journal.find(begun.id()).orElseThrow();
            if (commit.state() == State.BEGUN
                    || (commit.state() == State.FAILED
                            && DirectoryIntent.publicationOf(commit).isEmpty())) {
                StagingDirectory.remove(storage, new Location(commit.destination()), commit.id());
            }
            done = commit.state() == State.DONE;
            return settle(commit).state() == State.DONE;
        } catch (IOException | RuntimeException e) {
            failure.addSuppressed(e);
            return done;
        }
    }

    private FilePublisher.Verdict settle(Commit commit) throws IOException {
        Location destination = new Location(commit.destination());
        Optional<PublishPlan> publication = DirectoryIntent.publicationOf(commit);
        Optional<FilePublisher> publisher =
                publication.map(found -> new FilePublisher(storage, destination, commit.id(), found));
        // An outcome is recorded again before anything is deleted, in case its writer died before it was synced.
        FilePublisher.Verdict verdict = switch (commit.state()) {
            case BEGUN -> conclude(commit, new FilePublisher.Verdict(State.FAILED, "it was interrupted"));
            case INTENDED -> conclude(commit, publish(commit, publisher.orElseThrow(), publication.orElseThrow()));
            case DONE, FAILED -> conclude(commit, new FilePublisher.Verdict(commit.state(), "it was discarded"));
            case UNKNOWN -> new FilePublisher.Verdict(State.UNKNOWN, "it has not been resolved");
        };
        if (verdict.state() == State.UNKNOWN) {
            throw new TransferException("It is unknown whether commit " + commit.id() + " reached " + destination + ": "
                    + verdict.reason() + ". If its " + commit.rows() + " rows were delivered, run 'ladle resolve "
                    + commit.id() + " --committed'. To have them read again, give --discard instead.");
        }
        if (verdict.state() == State.FAILED && publisher.isPresent()) {
            publisher.get().withdraw();
        }
        tidy(commit, destination, verdict.state() == State.DONE ? publication : Optional.empty());
        return verdict;
    }

    /** A table's files count as published once its catalog knows of them. */
    private FilePublisher.Verdict publish(Commit commit, FilePublisher publisher, PublishPlan publication)
            throws IOException {
        if (publication.entry().isEmpty()) {
            return publisher.publish();
        }
        CatalogTable catalog = table.orElseThrow(() -> new TransferException("Commit " + commit.id()
                + " into the table at " + commit.destination()
                + " is still open. Run the import into that table again, which finishes it."));
        FilePublisher.Verdict verdict = publisher.publish();
        if (verdict.state() != State.DONE) {
            return verdict;
        }
        return catalog.register(publication.entry().get())
                .map(obstacle -> new FilePublisher.Verdict(State.UNKNOWN, obstacle))
                .orElse(verdict);
    }

    private FilePublisher.Verdict conclude(Commit commit, FilePublisher.Verdict verdict) {
        switch (verdict.state()) {
            case DONE -> lease.done(commit.id());
            case FAILED -> lease.failed(commit.id());
            default -> lease.unknown(commit.id(), verdict.reason());
        }
        return verdict;
    }

    /** A commit that is over does not fail for its leftovers. The next writer tries again. */
    private void tidy(Commit commit, Location destination, Optional<PublishPlan> published) {
        try {
            if (published.isPresent()) {
                ManifestFiles records = new ManifestFiles(storage, destination);
                if (records.reached(published.get())) {
                    records.prune(published.get().record());
                }
            }
            StagingDirectory.remove(storage, destination, commit.id());
            lease.tidied(commit.id());
        } catch (IOException | RuntimeException e) {
            context.warn("The next run removes what commit " + commit.id() + " has left at " + destination + ": "
                    + (e instanceof IOException failure ? FileErrors.describe(failure) : e.getMessage()));
        }
    }

    /** Puts a commit's files, its hidden record among them, in its {@link StagingDirectory#incoming} directory. */
    interface Stager {
        Staged stage(Commit commit) throws IOException;
    }

    /**
     * What is ready to be published.
     *
     * @param cursor absent to leave the cursor alone
     */
    record Staged(long rows, DirectoryIntent receipt, Optional<StoredCursor> cursor) {}
}
