package dev.ladle.cassandra.store;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import dev.ladle.cassandra.cluster.DriverFailures;
import dev.ladle.cassandra.store.PendingWrites.Change;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.storage.JobStorage.Entry;
import dev.ladle.metastore.storage.Namespace;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** One attempt at a transaction. It takes no lock: it counts only if the store's revision has not changed meanwhile. */
final class OptimisticTransaction {
    /** Who made each of the latest revisions. The keys go round, so the shelf neither grows nor holds deletions. */
    private static final Namespace RECEIPTS = new Namespace("receipt", true);

    private static final int RECEIPTS_KEPT = 10_000;

    private final EntryStatements partition;
    private final StoreSettings settings;
    private final RetryBudget patience;
    private final long revision;
    private final PendingWrites changes = new PendingWrites();

    OptimisticTransaction(EntryStatements partition, StoreSettings settings, RetryBudget patience) {
        this.partition = partition;
        this.settings = settings;
        this.patience = patience;
        this.revision = patience.insist(partition::revision);
    }

    Optional<String> get(Namespace shelf, String key) {
        return changes.get(shelf, key, () -> patience.insist(() -> partition.get(shelf, key, ConsistencyLevel.QUORUM)));
    }

    List<Entry> page(Namespace shelf, String after, int limit) {
        return changes.page(
                shelf,
                after,
                limit,
                most -> patience.insist(() -> partition.page(shelf, after, most, ConsistencyLevel.QUORUM)));
    }

    void set(Namespace shelf, String key, Optional<String> content) {
        changes.set(shelf, key, content);
    }

    /** Whether another writer has come in between, so that what was read may not fit together. */
    boolean overtaken() {
        return patience.insist(partition::revision) != revision;
    }

    /** Returns false if it was overtaken, and then has changed nothing. */
    boolean commit() {
        List<Change> all = new ArrayList<>(changes.all());
        if (all.isEmpty()) {
            return !overtaken();
        }
        ConsistencyLevel level =
                all.stream().anyMatch(change -> change.shelf().serial()) ? ConsistencyLevel.QUORUM : settings.writes();
        String receipt = receiptPrefix() + UUID.randomUUID();
        all.add(new Change(RECEIPTS, receiptKey(), Optional.of(receipt)));
        try {
            // After a timeout the same batch goes again. Its condition lets at most one of the copies apply.
            return patience.insist(() -> partition.change(revision, all, level)) || receipt.equals(winner());
        } catch (QueryValidationException refused) {
            throw refused;
        } catch (DriverException e) {
            throw unknown(DriverFailures.of(e));
        }
    }

    /** The receipt of whoever made the next revision, which may be an unanswered copy of this transaction's batch. */
    private String winner() {
        return patience.insist(() -> partition.get(RECEIPTS, receiptKey(), ConsistencyLevel.SERIAL))
                .filter(found -> found.startsWith(receiptPrefix()))
                .orElseThrow(() -> unknown("Its receipt is gone."));
    }

    private String receiptKey() {
        return Long.toString((revision + 1) % RECEIPTS_KEPT);
    }

    private String receiptPrefix() {
        return (revision + 1) + " ";
    }

    private MetastoreException unknown(String reason) {
        return new MetastoreException("cannot tell whether a change reached the job store in " + settings.location()
                + ": " + reason + " It was made whole or not at all. Try again when Cassandra answers");
    }
}
