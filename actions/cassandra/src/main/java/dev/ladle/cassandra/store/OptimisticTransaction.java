package dev.ladle.cassandra.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import dev.ladle.cassandra.cluster.CqlFailureMessages;
import dev.ladle.cassandra.store.OptimisticTransaction.PendingWrites.Change;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.jobs.KeyValueNamespace;
import dev.ladle.metastore.jobs.KeyValueStorage.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** One attempt at a transaction. It takes no lock: it commits only if the store's revision has not changed meanwhile. */
final class OptimisticTransaction {
    /** Which transaction made each of the latest revisions. Keys are reused, so there is no growth and no tombstone. */
    private static final KeyValueNamespace RECEIPTS = new KeyValueNamespace("receipt", true);

    private static final int RECEIPTS_KEPT = 10_000;

    private final KeyValueCqlStatements partition;
    private final CassandraStoreSettings settings;
    private final RetryBudget retries;
    private final long revision;
    private final PendingWrites changes = new PendingWrites();

    OptimisticTransaction(KeyValueCqlStatements partition, CassandraStoreSettings settings, RetryBudget retries) {
        this.partition = partition;
        this.settings = settings;
        this.retries = retries;
        this.revision = retries.retry(partition::revision);
    }

    Optional<String> get(KeyValueNamespace namespace, String key) {
        return changes.get(
                namespace, key, () -> retries.retry(() -> partition.get(namespace, key, ConsistencyLevel.QUORUM)));
    }

    List<Entry> page(KeyValueNamespace namespace, String after, int limit) {
        return changes.page(
                namespace,
                after,
                limit,
                most -> retries.retry(() -> partition.page(namespace, after, most, ConsistencyLevel.QUORUM)));
    }

    void set(KeyValueNamespace namespace, String key, Optional<String> content) {
        changes.set(namespace, key, content);
    }

    /** Whether another writer has committed meanwhile, so that what was read may be inconsistent. */
    boolean conflicted() {
        return retries.retry(partition::revision) != revision;
    }

    /** Returns false after a conflict, and has then changed nothing. */
    boolean commit() {
        List<Change> all = new ArrayList<>(changes.all());
        if (all.isEmpty()) {
            return !conflicted();
        }
        ConsistencyLevel level =
                all.stream().anyMatch(change -> change.namespace().serial())
                        ? ConsistencyLevel.QUORUM
                        : settings.writes();
        String receipt = receiptPrefix() + UUID.randomUUID();
        all.add(new Change(RECEIPTS, receiptKey(), Optional.of(receipt)));
        try {
            // After a timeout the same batch goes again. Its condition lets at most one of the copies apply.
            return retries.retry(() -> partition.change(revision, all, level)) || receipt.equals(winner());
        } catch (QueryValidationException refused) {
            throw refused;
        } catch (DriverException e) {
            throw unknown(CqlFailureMessages.of(e));
        }
    }

    /** The receipt of whoever made the next revision, which may be an unanswered copy of this transaction's batch. */
    private String winner() {
        return retries.retry(() -> partition.get(RECEIPTS, receiptKey(), ConsistencyLevel.SERIAL))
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

    /** What a transaction has changed and not yet sent. The transaction's own reads see it. */
    static final class PendingWrites {
        /** Cassandra's order for text. */
        private static final Comparator<String> BY_BYTES =
                Comparator.comparing(text -> text.getBytes(UTF_8), Arrays::compareUnsigned);

        private final Map<KeyValueNamespace, NavigableMap<String, Optional<String>>> namespaces = new HashMap<>();

        /** Without content, the entry is deleted. */
        void set(KeyValueNamespace namespace, String key, Optional<String> content) {
            namespaces
                    .computeIfAbsent(namespace, any -> new TreeMap<>(BY_BYTES))
                    .put(key, content);
        }

        Optional<String> get(KeyValueNamespace namespace, String key, Supplier<Optional<String>> stored) {
            return Objects.requireNonNullElseGet(of(namespace).get(key), stored);
        }

        /** The last argument reads up to so many stored entries of the page. */
        List<Entry> page(KeyValueNamespace namespace, String after, int limit, IntFunction<List<Entry>> stored) {
            Map<String, Optional<String>> changed = of(namespace).tailMap(after, false);
            NavigableMap<String, Optional<String>> merged = new TreeMap<>(BY_BYTES);
            stored.apply(limit + changed.size())
                    .forEach(entry -> merged.put(entry.key(), Optional.of(entry.content())));
            merged.putAll(changed);
            return merged.entrySet().stream()
                    .flatMap(entry -> entry.getValue().map(content -> new Entry(entry.getKey(), content)).stream())
                    .limit(limit)
                    .toList();
        }

        List<Change> all() {
            return namespaces.entrySet().stream()
                    .flatMap(namespace -> namespace.getValue().entrySet().stream()
                            .map(entry -> new Change(namespace.getKey(), entry.getKey(), entry.getValue())))
                    .toList();
        }

        private NavigableMap<String, Optional<String>> of(KeyValueNamespace namespace) {
            return namespaces.getOrDefault(namespace, new TreeMap<>(BY_BYTES));
        }

        record Change(KeyValueNamespace namespace, String key, Optional<String> content) {}
    }
}
