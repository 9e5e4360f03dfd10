package dev.ladle.metastore.jobs;

import dev.ladle.metastore.storage.JobStorage;
import dev.ladle.metastore.storage.JobStorage.Entry;
import dev.ladle.metastore.storage.Namespace;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A storage whose entries are documents. */
record Documents(JobStorage storage) {
    /** The most entries that one read brings, or that one step of a long deletion takes. */
    static final int PAGE = 100;

    /** A key that sorts as its number does. */
    static String key(long number) {
        return String.format(Locale.ROOT, "%019d", number);
    }

    <T> T atomically(Supplier<T> work) {
        return storage.atomically(work);
    }

    void update(Runnable work) {
        atomically(() -> {
            work.run();
            return true;
        });
    }

    /** As {@link #atomically}, for a change that must outlast a power cut. */
    <T> T durably(Supplier<T> work) {
        T result = atomically(work);
        storage.sync();
        return result;
    }

    Optional<Document> get(Namespace shelf, String key) {
        return storage.get(shelf, key).map(json -> parse(shelf, key, json));
    }

    List<Document> page(Namespace shelf, String after, int limit) {
        return storage.page(shelf, after, limit).stream()
                .map(entry -> parse(shelf, entry.key(), entry.content()))
                .toList();
    }

    Stream<Document> all(Namespace shelf) {
        return after(shelf, "");
    }

    /** Outside a transaction, the stream may show changes that are made while it is read. */
    Stream<Document> after(Namespace shelf, String key) {
        return Stream.iterate(
                        storage.page(shelf, key, PAGE),
                        page -> !page.isEmpty(),
                        page -> page.size() < PAGE
                                ? List.<Entry>of()
                                : storage.page(shelf, page.get(PAGE - 1).key(), PAGE))
                .flatMap(List::stream)
                .map(entry -> parse(shelf, entry.key(), entry.content()));
    }

    void put(Namespace shelf, String key, Document document) {
        storage.put(shelf, key, document.json());
    }

    void delete(Namespace shelf, String key) {
        storage.delete(shelf, key);
    }

    private Document parse(Namespace shelf, String key, String json) {
        return Document.parse(json, "the entry '" + key + "' of '" + shelf.name() + "' in " + storage.location());
    }
}
