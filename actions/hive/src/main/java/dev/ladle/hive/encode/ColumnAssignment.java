package dev.ladle.hive.encode;

import dev.ladle.hive.table.HiveType;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.ValueException;
import java.util.Optional;

/**
 * A column or partition key of a Hive table, and what fills it.
 *
 * @param feed absent for a column that stays NULL, or a key with a fixed value
 * @param fixed a key's value for all rows
 */
public record ColumnAssignment(String name, HiveType type, Optional<Feed> feed, Optional<String> fixed) {
    /** A column of the source, with its place in the source's rows. */
    public record Feed(int position, Column column) {}

    /** The failure of a value that the source gave for this slot. */
    ValueException refusal(String problem) {
        return new ValueException(feed.orElseThrow().column(), problem);
    }
}
