package dev.ladle.transfer.database;

import dev.ladle.transfer.database.column.DeclaredColumn;
import java.util.List;

/**
 * A table or view that exists, or a procedure with its parameters.
 *
 * @param invisibleColumns those that {@code SELECT *} leaves out, but that can be named
 */
public record Table(TableName name, List<DeclaredColumn> columns, List<DeclaredColumn> invisibleColumns) {
    public Table {
        columns = List.copyOf(columns);
        invisibleColumns = List.copyOf(invisibleColumns);
    }

    public Table(TableName name, List<DeclaredColumn> columns) {
        this(name, columns, List.of());
    }
}
