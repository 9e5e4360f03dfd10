package dev.ladle.sqoop.host;

import dev.ladle.engine.run.TimerThreads;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.jobs.CommitStore;
import dev.ladle.metastore.jobs.CursorPages;
import dev.ladle.metastore.jobs.CursorStore;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.LeaseRequest;
import dev.ladle.metastore.jobs.LeaseStore;
import dev.ladle.transfer.commit.Author;
import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.commit.Lease;
import dev.ladle.transfer.commit.StoredCursor;
import dev.ladle.transfer.cursor.index.IndexPageStore;
import dev.ladle.transfer.work.TransferContext;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A granted lease, which a thread of its own keeps alive. */
final class StoreLease implements Lease {
    private static final int RENEWALS_PER_TERM = 4;

    private final LeaseStore leases;
    private final CommitStore commits;
    private final CursorStore cursors;
    private final LeaseRequest claim;
    private final Author author;
    private final TransferContext context;
    private final ScheduledExecutorService heart = TimerThreads.named("ladle-lease");
    private final Future<?> beats;

    StoreLease(JobStore store, LeaseRequest claim, Author author, TransferContext context) {
        this.leases = store.leases();
        this.commits = store.commits();
        this.cursors = store.cursors();
        this.claim = claim;
        this.author = author;
        this.context = context;
        long period = claim.term().toMillis() / RENEWALS_PER_TERM;
        beats = heart.scheduleWithFixedDelay(this::beat, period, period, TimeUnit.MILLISECONDS);
    }

    @Override
    public List<Commit> untidy() {
        return commits.untidy(claim).stream().map(Records::commit).toList();
    }

    @Override
    public Commit begin() {
        Commit commit = new Commit(
                UUID.randomUUID().toString(), Commit.State.BEGUN, author, claim.destination(), claim.cursor(), 0, "");
        commits.put(claim.token(), Records.stored(commit), Optional.empty());
        return commit;
    }

    @Override
    public void intend(String id, long rows, String detail, Optional<StoredCursor> cursor) {
        commits.intend(claim.token(), id, rows, detail, cursor.map(Records::stored));
    }

    @Override
    public void note(String id, String detail) {
        commits.note(claim.token(), id, detail);
    }

    @Override
    public void done(String id) {
        commits.done(claim.token(), id);
    }

    @Override
    public void failed(String id) {
        commits.failed(claim.token(), id);
    }

    @Override
    public void unknown(String id, String reason) {
        commits.unknown(claim.token(), id, reason);
    }

    @Override
    public void tidied(String id) {
        commits.tidied(claim.token(), id);
    }

    @Override
    public void adopt(Commit commit, Optional<StoredCursor> cursor) {
        commits.put(claim.token(), Records.stored(commit), cursor.map(Records::stored));
    }

    @Override
    public IndexPageStore pages(String epoch, boolean savedJob) {
        return new StorePages(
                cursors.pages(),
                claim.token(),
                new CursorPages.User(claim.cursor().orElse(""), epoch, savedJob));
    }

    @Override
    public void renew() {
        if (!leases.renew(claim)) {
            leases.require(claim.token());
        }
    }

    /** A failure here must not fail a commit that is done. */
    @Override
    public void close() {
        beats.cancel(false);
        heart.shutdown();
        try {
            leases.release(claim.token());
        } catch (MetastoreException e) {
            context.warn("The lease on " + claim.destination() + " stays until it expires: " + e.getMessage());
        }
    }

    private void beat() {
        try {
            leases.renew(claim);
        } catch (MetastoreException e) {
            context.warn("Cannot renew the lease on " + claim.destination() + ": " + e.getMessage());
        }
    }
}
