package dev.ladle.cassandra.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import dev.ladle.cassandra.cluster.CqlFailureMessages;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.jobs.KeyValueNamespace;
import dev.ladle.metastore.jobs.KeyValueStorage;
import dev.ladle.transfer.error.TransferException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Entries in a Cassandra table. It connects on first use. A lock orders its threads, so only other processes conflict. */
final class CassandraKeyValueStorage implements KeyValueStorage {
    /** A transaction has at most two large entries, and a node takes 16 MiB in one write unless it is set otherwise. */
    static final int LARGEST_ENTRY = 6 << 20;

    private final CassandraStoreSettings settings;
    private final Supplier<CqlSession> sessions;
    private final ReentrantLock lock = new ReentrantLock(true);
    private @Nullable KeyValueCqlStatements partition;
    private @Nullable OptimisticTransaction current;
    private boolean closed;

    CassandraKeyValueStorage(CassandraStoreSettings settings, Supplier<CqlSession> sessions) {
        this.settings = settings;
        this.sessions = sessions;
    }

    @Override
    public <T> T atomically(Supplier<T> work) {
        return locked(retries -> current != null ? work.get() : untilCommitted(work, retries));
    }

    @Override
    public Optional<String> get(KeyValueNamespace namespace, String key) {
        return read(namespace, open -> open.get(namespace, key), (table, level) -> table.get(namespace, key, level));
    }

    @Override
    public List<Entry> page(KeyValueNamespace namespace, String after, int limit) {
        return read(
                namespace,
                open -> open.page(namespace, after, limit),
                (table, level) -> table.page(namespace, after, limit, level));
    }

    @Override
    public void put(KeyValueNamespace namespace, String key, String content) {
        int size = content.getBytes(UTF_8).length;
        if (size > LARGEST_ENTRY) {
            throw new MetastoreException("the entry '" + key + "' of '" + namespace.name() + "' has " + size
                    + " bytes, and the job store in Cassandra takes at most " + LARGEST_ENTRY
                    + ". A cursor grows more slowly with a higher ladle.cursor.compared-rows");
        }
        change(namespace, key, Optional.of(content));
    }

    @Override
    public void delete(KeyValueNamespace namespace, String key) {
        change(namespace, key, Optional.empty());
    }

    @Override
    public Instant now() {
        return locked(retries -> {
            KeyValueCqlStatements table = partition();
            return retries.retry(table::now);
        });
    }

    @Override
    public String location() {
        return settings.location();
    }

    @Override
    public void close() {
        locked(retries -> {
            closed = true;
            Optional.ofNullable(partition).ifPresent(KeyValueCqlStatements::close);
            return true;
        });
    }

    private void change(KeyValueNamespace namespace, String key, Optional<String> content) {
        atomically(() -> {
            Objects.requireNonNull(current).set(namespace, key, content);
            return true;
        });
    }

    private <T> T read(
            KeyValueNamespace namespace,
            Function<OptimisticTransaction, T> within,
            BiFunction<KeyValueCqlStatements, ConsistencyLevel, T> alone) {
        ConsistencyLevel level = namespace.serial() ? ConsistencyLevel.SERIAL : settings.reads();
        return locked(retries -> {
            if (current != null) {
                return within.apply(current);
            }
            KeyValueCqlStatements table = partition();
            return retries.retry(() -> alone.apply(table, level));
        });
    }

    private <T> T untilCommitted(Supplier<T> work, RetryBudget retries) {
        do {
            OptimisticTransaction attempt = new OptimisticTransaction(partition(), settings, retries);
            T result;
            current = attempt;
            try {
                result = work.get();
            } catch (RuntimeException e) {
                if (attempt.conflicted()) {
                    continue;
                }
                throw e;
            } finally {
                current = null;
            }
            if (attempt.commit()) {
                return result;
            }
        } while (retries.pause());
        throw new MetastoreException("other writers kept the job store in " + location() + " busy for "
                + settings.patience().toSeconds() + " seconds. Try again, or raise ladle.metastore.wait");
    }

    /** Waiting for the lock uses up the budget too, so that in an outage the threads do not time out one by one. */
    private <T> T locked(Function<RetryBudget, T> work) {
        RetryBudget retries = new RetryBudget(settings.patience());
        // The driver would swallow an interrupt while it connects.
        boolean interrupted = Thread.interrupted();
        lock.lock();
        try {
            return work.apply(retries);
        } catch (DriverException e) {
            throw unusable(CqlFailureMessages.of(e), e);
        } finally {
            lock.unlock();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** A cluster that was never reached is an error at once. */
    private KeyValueCqlStatements partition() {
        if (closed) {
            throw new MetastoreException("the job store in " + location() + " has been closed");
        }
        if (partition == null) {
            CqlSession session = connect();
            try {
                partition = new KeyValueCqlStatements(
                        session,
                        CassandraStoreSchemaCreator.ensure(
                                session, settings.keyspace(), new RetryBudget(settings.patience())));
            } catch (RuntimeException e) {
                session.close();
                throw e;
            }
        }
        return partition;
    }

    private CqlSession connect() {
        try {
            return sessions.get();
        } catch (TransferException e) {
            throw new MetastoreException(
                    "cannot use the job store that the sqoop.cassandra.* settings name. " + e.getMessage(), e);
        }
    }

    private MetastoreException unusable(String reason, Throwable cause) {
        return new MetastoreException("cannot use the job store in " + location() + ": " + reason, cause);
    }
}
