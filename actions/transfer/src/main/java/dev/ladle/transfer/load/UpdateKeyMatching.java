package dev.ladle.transfer.load;

import dev.ladle.transfer.database.UniqueKeyUpsert;
import java.util.List;
import java.util.Optional;

/**
 * How an export with an update key finds the row for a record.
 *
 * @param keys the keys by which rows can be looked up, each as positions among the columns that are sent
 * @param upsert present if the database itself matches records, on the table's unique keys
 */
record UpdateKeyMatching(List<List<Integer>> keys, boolean allowInsert, Optional<UniqueKeyUpsert> upsert) {
    static UpdateKeyMatching onUpdateKey(List<String> key, boolean allowInsert, List<String> columns) {
        return new UpdateKeyMatching(List.of(positions(key, columns)), allowInsert, Optional.empty());
    }

    static UpdateKeyMatching onUniqueKeys(UniqueKeyUpsert upsert, List<String> columns) {
        List<List<Integer>> keys = upsert.keys().stream()
                .flatMap(key -> key.columns().stream())
                .map(key -> positions(key, columns))
                .toList();
        return new UpdateKeyMatching(keys, true, Optional.of(upsert));
    }

    private static List<Integer> positions(List<String> key, List<String> columns) {
        return key.stream().map(columns::indexOf).toList();
    }

    /** The names of the unique keys that can match a record, but by which its row cannot be looked up. */
    List<String> untraceableKeys() {
        return upsert.stream()
                .flatMap(own -> own.keys().stream())
                .filter(key -> key.columns().isEmpty())
                .map(UniqueKeyUpsert.Key::name)
                .toList();
    }
}
