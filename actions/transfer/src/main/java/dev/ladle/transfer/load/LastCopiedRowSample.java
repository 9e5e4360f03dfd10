package dev.ladle.transfer.load;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.database.sql.Sql;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A few of the rows that an incremental copy delivered last, by which the next run tells that the table still has them.
 *
 * @param checkColumn present if the rows have a key. A row then counts as present also with a later value in this column
 * @param rows the values of each row's check column, and of its key or else its whole numbers. Without any, every row counts
 * @param highest for a table without a key, its highest check value after that delivery
 * @param foreignUpTo for a table without a key, its highest check value before the cursor's first delivery
 */
record LastCopiedRowSample(
        Optional<String> checkColumn,
        List<Map<String, String>> rows,
        Optional<String> highest,
        Optional<String> foreignUpTo) {
    static final LastCopiedRowSample ANY_ROW =
            new LastCopiedRowSample(Optional.empty(), List.of(), Optional.empty(), Optional.empty());

    LastCopiedRowSample {
        rows = List.copyOf(rows);
    }

    /** Whether the table has at least one of the rows. A column that has since been dropped is not compared. */
    boolean isFoundIn(Database database, TableName table) throws SQLException {
        List<DeclaredColumn> columns = database.dialect().catalog().columns(database, table);
        List<Sql> matches = new ArrayList<>();
        for (Map<String, String> row : rows) {
            List<Sql> tests = new ArrayList<>(List.of(Sql.of("1 = 1")));
            for (DeclaredColumn column : columns) {
                String value = row.get(column.name());
                if (value != null) {
                    tests.addAll(tests(database, database.dialect().columnType(column, database), value));
                }
            }
            matches.add(Sql.join(" AND ", tests).within("(", ")"));
        }
        return database.hasRows(table, matches.isEmpty() ? Sql.of("1 = 1") : Sql.join(" OR ", matches));
    }

    private List<Sql> tests(Database database, ColumnType type, String value) throws SQLException {
        String name = database.quote(type.name());
        List<String> operators = checkColumn.equals(Optional.of(type.name())) ? List.of(">=") : List.of(">=", "<=");
        try {
            return type.comparison().stream()
                    .flatMap(test -> operators.stream().map(operator -> test.sql(type, name, operator, value)))
                    .toList();
        } catch (IllegalArgumentException | DateTimeException e) {
            // The column has another type now, in which no row has this value.
            return List.of(Sql.of("1 = 0"));
        }
    }
}
