package dev.ladle.transfer.database;

import java.util.List;
import java.util.Optional;

/**
 * What to read of a table so that each row of a set of tables is read once, where a table also shows the rows of its
 * partitions or children.
 *
 * @param where leaves out the rows that are read with another table
 * @param includes the other tables of the schema whose rows are read with this one
 */
public record InheritedTableReadScope(String table, Optional<String> where, List<String> includes) {
    public InheritedTableReadScope {
        includes = List.copyOf(includes);
    }

    public static InheritedTableReadScope whole(String table) {
        return new InheritedTableReadScope(table, Optional.empty(), List.of());
    }
}
