package dev.ladle.metastore.jobs;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.ladle.metastore.jobs.KeyValueStorage.Entry;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The entries of one namespace, read and written as records of one type. */
record TypedKeyValueMap<T extends Record>(KeyValueStorage storage, KeyValueNamespace namespace, JavaType type) {
    /** The most entries that one read returns, or that one transaction of a long deletion removes. */
    static final int PAGE = 100;

    /** See {@link KeyValueNamespace#serial()}. */
    static <T extends Record> TypedKeyValueMap<T> serial(KeyValueStorage storage, String name, Class<T> type) {
        return new TypedKeyValueMap<>(storage, new KeyValueNamespace(name, true), typeOf(type));
    }

    static <T extends Record> TypedKeyValueMap<T> plain(KeyValueStorage storage, String name, Class<T> type) {
        return new TypedKeyValueMap<>(storage, new KeyValueNamespace(name, false), typeOf(type));
    }

    /** A key that sorts as its number does. */
    static String key(long number) {
        return String.format(Locale.ROOT, "%019d", number);
    }

    /** One owner's entries of this type. */
    TypedKeyValueMap<T> of(String owner) {
        return new TypedKeyValueMap<>(storage, namespace.of(owner), type);
    }

    Optional<T> get(String key) {
        return storage.get(namespace, key).map(json -> read(new Entry(key, json)));
    }

    List<T> page(String after, int limit) {
        return storage.page(namespace, after, limit).stream().map(this::read).toList();
    }

    Stream<T> all() {
        return after("");
    }

    /** Outside a transaction, the stream may show changes that are made while it is read. */
    Stream<T> after(String key) {
        return Stream.iterate(
                        storage.page(namespace, key, PAGE),
                        page -> !page.isEmpty(),
                        page -> page.size() < PAGE
                                ? List.<Entry>of()
                                : storage.page(namespace, page.get(PAGE - 1).key(), PAGE))
                .flatMap(List::stream)
                .map(this::read);
    }

    void put(String key, T entry) {
        storage.put(namespace, key, JobStoreJsonCodec.write(entry));
    }

    void delete(String key) {
        storage.delete(namespace, key);
    }

    private T read(Entry entry) {
        return JobStoreJsonCodec.read(
                entry.content(),
                type,
                "the entry '" + entry.key() + "' of '" + namespace.name() + "' in " + storage.location());
    }

    /** It leaves the mapper alone, which takes long to set up and which many commands never need. */
    static JavaType typeOf(Class<? extends Record> type, Class<?>... parameters) {
        return TypeFactory.defaultInstance().constructParametricType(type, parameters);
    }
}
