package dev.ladle.transfer.source;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What to read, and in how many splits. Exactly one of table and query is present.
 *
 * @param query may hold {@code $CONDITIONS}
 * @param columns empty for all
 * @param where a condition in SQL, for a table
 * @param splitBy by default the first column of the primary key; a table with neither is read in one split
 * @param boundaryQuery gives the lowest and highest value to read
 * @param splitLimit the widest range of one split
 * @param javaTypes the Java type to which the user maps a column, such as {@code String} or {@code Double}
 */
public record TableReadOptions(
        Optional<String> table,
        Optional<String> query,
        List<String> columns,
        Optional<String> where,
        Optional<String> splitBy,
        Optional<String> boundaryQuery,
        int mappers,
        OptionalLong splitLimit,
        Map<String, String> javaTypes,
        ReadThrottle throttle) {
    public TableReadOptions {
        if (table.isPresent() == query.isPresent()) {
            throw new IllegalArgumentException("A source is either a table or a query");
        }
        columns = List.copyOf(columns);
        javaTypes = Map.copyOf(javaTypes);
    }

    /** A query that is read in one part. */
    public static TableReadOptions ofQuery(String query) {
        return new TableReadOptions(
                Optional.empty(),
                Optional.of(query),
                List.of(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                1,
                OptionalLong.empty(),
                Map.of(),
                ReadThrottle.NONE);
    }

    /** How many tasks run at once. Each has a connection of its own, besides that of the planning session. */
    public int parallelism() {
        return Math.max(1, Math.min(mappers, throttle.readersBeside(1)));
    }

    /** Names the source in messages. */
    String label() {
        return table.map(name -> "the table " + name).orElse("the query");
    }
}
