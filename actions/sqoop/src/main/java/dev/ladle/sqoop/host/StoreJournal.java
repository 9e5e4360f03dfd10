package dev.ladle.sqoop.host;

import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.jobs.CursorMove;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.LeaseRequest;
import dev.ladle.transfer.commit.Author;
import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.commit.Journal;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.commit.StoredCursor;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.work.TransferContext;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** The journal in the metastore. */
final class StoreJournal implements Journal {
    private static final long FIRST_PAUSE_MILLIS = 25;
    private static final long LONGEST_PAUSE_MILLIS = 2000;
    private static final int MOVES_CONSULTED = 1000;

    private final JobStore store;
    private final Author author;
    private final LeaseTerms terms;
    private final TransferContext context;

    StoreJournal(JobStore store, Author author, LeaseTerms terms, TransferContext context) {
        this.store = store;
        this.author = author;
        this.terms = terms;
        this.context = context;
    }

    @Override
    public Author author() {
        return author;
    }

    @Override
    public Lease lease(String destination, Optional<String> cursor) {
        LeaseRequest claim = claim(destination, cursor);

        long start = System.nanoTime();
        String announced = "";
        for (long millis = FIRST_PAUSE_MILLIS; ; millis = Math.min(2 * millis, LONGEST_PAUSE_MILLIS)) {
            Optional<String> rival = store.leases().acquire(claim);
            if (rival.isEmpty()) {
                return new StoreLease(store, claim, author, context);
            }
            String busy = destination
                    + cursor.map(name -> " or the cursor " + name).orElse("") + " is in use by " + rival.get();
            if (terms.patience()
                    .filter(limit -> System.nanoTime() - start >= limit.toNanos())
                    .isPresent()) {
                throw new TransferException(busy + ". Try again later, or raise " + LeaseTerms.PATIENCE + ".");
            }
            if (!busy.equals(announced)) {
                context.info("Waiting: " + busy);
                announced = busy;
            }
            context.sleep(Duration.ofMillis(millis));
        }
    }

    @Override
    public Optional<Lease> leaseIfFree(String destination, Optional<String> cursor) {
        LeaseRequest claim = claim(destination, cursor);
        return store.leases().acquire(claim).isEmpty()
                ? Optional.of(new StoreLease(store, claim, author, context))
                : Optional.empty();
    }

    @Override
    public Optional<Commit> find(String id) {
        return store.commits().find(id).map(Records::commit);
    }

    @Override
    public Optional<Commit> lastOfStep(String destination, Optional<String> cursor) {
        return store.commits().lastOfStep(author.step(), destination, cursor).map(Records::commit);
    }

    @Override
    public List<Commit> ofRun() {
        return author.run().isEmpty()
                ? List.of()
                : store.commits().ofRun(author.run()).stream()
                        .map(Records::commit)
                        .toList();
    }

    @Override
    public List<Commit> after(Commit commit) {
        return store.commits().after(commit.id(), commit.cursor().orElseThrow()).stream()
                .map(Records::commit)
                .toList();
    }

    @Override
    public List<Commit> following(Commit commit) {
        return store.commits().following(Records.stored(commit)).stream()
                .map(Records::commit)
                .toList();
    }

    @Override
    public List<Commit> untidyBelow(String directory) {
        return store.commits().untidyBelow(directory).stream()
                .map(Records::commit)
                .toList();
    }

    @Override
    public Optional<StoredCursor> cursor(String name) {
        return store.cursors()
                .find(name)
                .map(found -> new StoredCursor(
                        found.value().lastValue(), found.value().state()));
    }

    @Override
    public List<Move> lastMoves(String prefix) {
        return store.cursors().all().stream()
                .filter(move -> move.name().startsWith(prefix))
                .sorted(Comparator.comparing(CursorMove::changed).reversed())
                .map(StoreJournal::move)
                .toList();
    }

    @Override
    public List<Move> moves(String cursor) {
        return store.cursors().history(cursor, MOVES_CONSULTED).stream()
                .map(StoreJournal::move)
                .toList();
    }

    private static Move move(CursorMove move) {
        return new Move(move.name(), move.lastValue(), move.commit(), move.destination(), move.run(), move.rows());
    }

    private LeaseRequest claim(String destination, Optional<String> cursor) {
        String purpose = author.run().isEmpty() ? "a sqoop command" : author.node() + " of run " + author.run();
        return new LeaseRequest(
                UUID.randomUUID().toString(), destination, cursor, ProcessId.current(), purpose, terms.term());
    }
}
