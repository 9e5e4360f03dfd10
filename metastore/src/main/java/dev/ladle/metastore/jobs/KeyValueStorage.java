package dev.ladle.metastore.jobs;

import dev.ladle.metastore.MetastoreException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Text by namespace and key, with transactions. Any thread may use it, and several processes may share it. A key is never
 * empty. Each method throws {@link MetastoreException} if the storage cannot be reached; a change may then have been
 * made or not, but never in part.
 */
public interface KeyValueStorage extends AutoCloseable {
    /**
     * Runs work as if nobody else used the storage meanwhile. The calls that it makes here, nested ones included, see
     * each other's changes, and take effect together or not at all. Work may run on another thread and more than once,
     * so it must be short, take no lock and have no other effect. When this returns, the changes are as safe from a power
     * cut as the storage can make them.
     */
    <T> T atomically(Supplier<T> work);

    /** As {@link #atomically}, for work without a result. */
    default void update(Runnable work) {
        atomically(() -> {
            work.run();
            return true;
        });
    }

    Optional<String> get(KeyValueNamespace namespace, String key);

    /** The first entries whose keys follow one. Digit strings of one length are in numeric order, others in any fixed one. */
    List<Entry> page(KeyValueNamespace namespace, String after, int limit);

    void put(KeyValueNamespace namespace, String key, String content);

    void delete(KeyValueNamespace namespace, String key);

    /** The time on the storage's own clock. */
    Instant now();

    /** Where the storage is, for messages. */
    String location();

    @Override
    void close();

    record Entry(String key, String content) {}
}
