package dev.ladle.transfer.directory;

import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.commit.Commit.State;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.Optional;

/** Finds the commits that earlier runs left open, or that the journal has forgotten, and has them settled. */
record Recovery(Surroundings around) {
    /** Returns the lease's committer once nothing earlier stands in its way. */
    Committer settle(Lease lease, Location directory, Cursors cursors) throws IOException {
        Committer committer = new Committer(around, lease);
        noticeForgottenCommits(directory, cursors, committer);
        committer.recover();
        return committer;
    }

    /** No later run comes to a dated directory, so what a crash left there is settled by its neighbours. */
    void sweepBeside(Location directory) {
        try {
            for (Commit left :
                    around.journal().untidyBelow(directory.parent().child("").text())) {
                Optional<Lease> free = left.state() == State.UNKNOWN || left.state() == State.INTENDED
                        ? Optional.empty()
                        : around.journal().leaseIfFree(left.destination(), left.cursor());
                if (free.isPresent()) {
                    try (Lease lease = free.get()) {
                        new Committer(around, lease).recover();
                    }
                }
            }
        } catch (IOException | RuntimeException e) {
            around.site().warn("Cannot remove what other runs left in " + directory.parent() + ": " + e.getMessage());
        }
    }

    /** A metastore that was restored from a backup is behind the directory. */
    private void noticeForgottenCommits(Location directory, Cursors cursors, Committer committer) throws IOException {
        Storage storage = around.site().storage();
        ManifestFiles records = new ManifestFiles(storage, directory);
        Optional<CommitManifest> own = cursors.name().isPresent() ? cursors.recordIn(records) : Optional.empty();
        Optional<CommitManifest> newest = records.newest();
        if (newest.isPresent() && !newest.equals(own) && forgotten(newest.get())) {
            CommitManifest record = newest.get();
            if (record.cursorName().isEmpty()) {
                committer.adopt(directory, record, Optional::empty);
            } else {
                // Its cursor is not under this lease. Its own import adopts it; until then its files must be whole.
                finishPublishing(directory, record);
            }
        }
        if (own.isPresent() && forgotten(own.get())) {
            committer.adopt(directory, own.get(), () -> cursors.toAdopt(own.get()));
        }
    }

    /** Going on would add to half a commit, or replace the directory together with the files that are still staged. */
    private void finishPublishing(Location directory, CommitManifest record) throws IOException {
        PublishPlan publication = record.receipt().publication();
        FilePublisher.Verdict verdict =
                new FilePublisher(around.site().storage(), directory, record.commit(), publication).publish();
        if (verdict.state() != State.DONE) {
            throw new TransferException(
                    "Commit " + record.commit() + " of " + record.cursorName().orElseThrow()
                            + " is only partly in " + directory + ", and cannot be finished: " + verdict.reason()
                            + ". Run that import first, which says how to resolve it. If it is no longer used, move what you need out of "
                            + StagingDirectory.of(directory, record.commit(), publication.style())
                                    .root() + " and delete that directory.");
        }
    }

    private boolean forgotten(CommitManifest record) {
        return around.journal()
                .find(record.commit())
                .filter(commit -> commit.state() != State.BEGUN)
                .isEmpty();
    }
}
