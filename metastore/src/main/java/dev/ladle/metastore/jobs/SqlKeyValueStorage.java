package dev.ladle.metastore.jobs;

import dev.ladle.metastore.Metastore;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Entries in a table of the metastore, which stays open when this closes. */
public record SqlKeyValueStorage(Metastore metastore) implements KeyValueStorage {
    @Override
    public <T> T atomically(Supplier<T> work) {
        return metastore.transaction(session -> work.get());
    }

    @Override
    public Optional<String> get(KeyValueNamespace namespace, String key) {
        return metastore.value(
                String.class, "SELECT content FROM job_entry WHERE shelf = ? AND name = ?", namespace.name(), key);
    }

    @Override
    public List<Entry> page(KeyValueNamespace namespace, String after, int limit) {
        String sql = "SELECT name, content FROM job_entry WHERE shelf = ? AND name > ? ORDER BY shelf, name LIMIT ?";
        return metastore.rows(
                row -> new Entry(row.getString(1), row.getString(2)), sql, namespace.name(), after, limit);
    }

    @Override
    public void put(KeyValueNamespace namespace, String key, String content) {
        metastore.update(session -> {
            Object[] row = {content, namespace.name(), key};
            if (session.execute("UPDATE job_entry SET content = ? WHERE shelf = ? AND name = ?", row) == 0) {
                session.execute("INSERT INTO job_entry (content, shelf, name) VALUES (?, ?, ?)", row);
            }
        });
    }

    @Override
    public void delete(KeyValueNamespace namespace, String key) {
        metastore.execute("DELETE FROM job_entry WHERE shelf = ? AND name = ?", namespace.name(), key);
    }

    @Override
    public Instant now() {
        return metastore
                .rows(row -> row.getObject(1, OffsetDateTime.class).toInstant(), "SELECT CURRENT_TIMESTAMP")
                .get(0);
    }

    @Override
    public String location() {
        return metastore.location();
    }

    @Override
    public void close() {}
}
