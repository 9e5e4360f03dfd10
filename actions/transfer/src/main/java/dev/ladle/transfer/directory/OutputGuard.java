package dev.ladle.transfer.directory;

import dev.ladle.transfer.commit.Author;
import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.commit.Journal;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.directory.PublishedFiles.Fate;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Looks after what a run has imported, for the nodes that follow the import. */
record OutputGuard(Storage storage, Journal journal) {
    /** See {@link Importer#outputIntact}. */
    boolean accountsFor(Commit commit) throws IOException {
        Fate fate = fate(commit);
        if (fate == Fate.DOUBTFUL) {
            Author author = commit.author();
            throw new TransferException("The files that " + author.node() + " imported to " + commit.destination()
                    + " are gone, another run's lie there, and no import deleted them. If their " + commit.rows()
                    + " rows were lost, read them again with 'ladle rerun " + author.run() + " --from " + author.node()
                    + "'. If they were moved on, go on with 'ladle rerun " + author.run()
                    + " -D ladle.rerun.check-output=false'.");
        }
        if (!fate.displaced()) {
            note(commit);
        }
        return fate != Fate.DELETED;
    }

    /** See {@link Importer#hold}. */
    Closeable hold(Location given) throws IOException {
        List<Commit> ofRun = journal.ofRun();
        Location input = ofRun.isEmpty() ? given : storage.canonical(given);
        Optional<Commit> batch = ofRun.stream()
                .filter(commit -> (input.text() + "/").startsWith(commit.destination() + "/"))
                .reduce((older, newer) -> newer);
        if (batch.isEmpty()) {
            return () -> {};
        }
        Lease lease = journal.lease(batch.get().destination(), Optional.empty());
        try {
            Fate fate = fate(batch.get());
            if (fate.displaced()) {
                Author author = batch.get().author();
                throw new TransferException("Another run has replaced the files that " + author.node() + " imported to "
                        + batch.get().destination() + ". 'ladle rerun " + author.run()
                        + (fate == Fate.DELETED ? "" : " --from " + author.node())
                        + "' imports them again first. Runs that overlap need a directory each.");
            }
            return lease::close;
        } catch (IOException | RuntimeException e) {
            lease.close();
            throw e;
        }
    }

    /**
     * Notes whether the files are there, as a commit that changes nothing. It has a step of its own, so that it follows
     * the one it tells of.
     */
    private void note(Commit commit) throws IOException {
        Optional<Lease> free = journal.leaseIfFree(commit.destination(), Optional.empty());
        if (free.isEmpty()) {
            return;
        }
        try (Lease lease = free.get()) {
            List<Commit> later = journal.following(commit);
            RemovalRecord.Sighting sighting = new RemovalRecord.Sighting(
                    commit.id(), fate(commit) == Fate.THERE, journal.author().pass());
            if (!PublishedFiles.byOtherRuns(later)
                    && !PublishedFiles.lastSighting(commit, later).equals(Optional.of(sighting))) {
                String id = UUID.randomUUID().toString();
                Author author =
                        new Author(commit.author().run(), commit.author().node(), id, id);
                lease.adopt(
                        new Commit(
                                id,
                                Commit.State.FAILED,
                                author,
                                commit.destination(),
                                Optional.empty(),
                                0,
                                RemovalRecord.seeing(sighting)),
                        Optional.empty());
                lease.tidied(id);
            }
        }
    }

    private Fate fate(Commit commit) throws IOException {
        return new PublishedFiles(storage, new Location(commit.destination())).fate(commit, journal);
    }
}
