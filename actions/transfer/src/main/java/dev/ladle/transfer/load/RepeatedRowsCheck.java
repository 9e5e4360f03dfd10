package dev.ladle.transfer.load;

import dev.ladle.transfer.cursor.DoubtPolicy;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.JdbcCursor;
import dev.ladle.transfer.database.RowCursor;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.row.Row;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * Stops an incremental copy into a table without a key if it adds rows among ones that its cursor does not know of. Those
 * may be the same rows, brought under another cursor or before the job store was restored.
 */
final class RepeatedRowsCheck {
    private final TableName table;
    private final ColumnType check;
    private final Optional<String> known;
    private Optional<String> highest = Optional.empty();
    private long unknownRows;

    /** The cursor knows of the rows up to a check value, or of none. */
    RepeatedRowsCheck(TableName table, ColumnType check, Optional<String> known) {
        this.table = table;
        this.check = check;
        this.known = known;
    }

    static TransferException failure(TableName table) {
        return new TransferException(
                table + " has no key, and has rows that this copy may add again, since its cursor did not bring"
                        + " them. Nothing was copied. Give the table's highest check value as the last value, or -D "
                        + DoubtPolicy.SETTING + "=import if the source's rows are all new.");
    }

    void beforeLoad(Database database) throws SQLException {
        highest = findHighest(database);
        unknownRows = countUnknown(database);
    }

    void afterLoad(Database database) throws SQLException {
        if (unknownRows > 0 && countUnknown(database) > unknownRows) {
            throw failure(table);
        }
        highest = findHighest(database);
    }

    /** The table's highest check value. */
    Optional<String> highest() {
        return highest;
    }

    private long countUnknown(Database database) throws SQLException {
        if (highest.isEmpty() || highest.equals(known)) {
            return 0;
        }
        String name = database.quote(check.name());
        ColumnType.Comparison test = check.comparison().orElseThrow();
        Sql query = test.sql(check, name, "<=", highest.get())
                .within(
                        "SELECT " + database.dialect().syntax().countRows() + " FROM " + database.sql(table)
                                + " WHERE ",
                        "");
        try (PreparedStatement statement =
                database.prepare(known.map(value -> query.plus(" AND ").plus(test.sql(check, name, ">", value)))
                        .orElse(query))) {
            return Database.rows(statement.executeQuery(), row -> row.getLong(1))
                    .get(0);
        }
    }

    private Optional<String> findHighest(Database database) throws SQLException {
        String selected = check.selection().apply("MAX(" + database.quote(check.name()) + ")");
        try (RowCursor rows = new JdbcCursor(
                database, List.of(check), Sql.of("SELECT " + selected + " FROM " + database.sql(table)))) {
            Row row = new Row(1);
            return rows.next(row) && !row.isNull(0) ? Optional.of(check.text(row, 0)) : Optional.empty();
        }
    }
}
