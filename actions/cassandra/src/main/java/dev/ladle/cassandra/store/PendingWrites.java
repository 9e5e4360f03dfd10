package dev.ladle.cassandra.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.metastore.storage.JobStorage.Entry;
import dev.ladle.metastore.storage.Namespace;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** What a transaction has changed and not yet sent. It lies over what the transaction reads. */
final class PendingWrites {
    /** Cassandra's order for text. */
    private static final Comparator<String> BY_BYTES =
            Comparator.comparing(text -> text.getBytes(UTF_8), Arrays::compareUnsigned);

    private final Map<Namespace, NavigableMap<String, Optional<String>>> shelves = new HashMap<>();

    /** Without content, the entry is deleted. */
    void set(Namespace shelf, String key, Optional<String> content) {
        shelves.computeIfAbsent(shelf, any -> new TreeMap<>(BY_BYTES)).put(key, content);
    }

    Optional<String> get(Namespace shelf, String key, Supplier<Optional<String>> stored) {
        Optional<String> changed = of(shelf).getOrDefault(key, Optional.empty());
        return of(shelf).containsKey(key) ? changed : stored.get();
    }

    /** The last argument reads up to so many stored entries of the page. */
    List<Entry> page(Namespace shelf, String after, int limit, IntFunction<List<Entry>> stored) {
        Map<String, Optional<String>> changed = of(shelf).tailMap(after, false);
        NavigableMap<String, Optional<String>> merged = new TreeMap<>(BY_BYTES);
        stored.apply(limit + changed.size()).forEach(entry -> merged.put(entry.key(), Optional.of(entry.content())));
        merged.putAll(changed);
        return merged.entrySet().stream()
                .flatMap(entry -> entry.getValue().map(content -> new Entry(entry.getKey(), content)).stream())
                .limit(limit)
                .toList();
    }

    List<Change> all() {
        return shelves.entrySet().stream()
                .flatMap(shelf -> shelf.getValue().entrySet().stream()
                        .map(entry -> new Change(shelf.getKey(), entry.getKey(), entry.getValue())))
                .toList();
    }

    private NavigableMap<String, Optional<String>> of(Namespace shelf) {
        return shelves.getOrDefault(shelf, new TreeMap<>(BY_BYTES));
    }

    record Change(Namespace shelf, String key, Optional<String> content) {}
}
