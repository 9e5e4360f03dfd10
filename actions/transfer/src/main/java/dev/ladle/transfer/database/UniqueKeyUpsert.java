package dev.ladle.transfer.database;

import java.util.List;
import java.util.Optional;

/**
 * A database's own upsert: an INSERT that updates the row with which a record shares any unique key.
 *
 * @param keys the unique keys in which a record can agree with a row
 * @param clause follows the values of the INSERT
 * @param resetMatches a statement that starts the count of the records that found a row
 * @param selectMatches a query for that count
 */
public record UniqueKeyUpsert(List<Key> keys, String clause, String resetMatches, String selectMatches) {
    public UniqueKeyUpsert {
        keys = List.copyOf(keys);
    }

    /**
     * One unique key.
     *
     * @param columns absent unless the key consists of whole columns that the INSERT fills
     */
    public record Key(String name, Optional<List<String>> columns) {}
}
