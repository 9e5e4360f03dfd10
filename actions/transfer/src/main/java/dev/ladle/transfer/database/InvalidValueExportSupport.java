package dev.ladle.transfer.database;

import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Row;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/**
 * Lets an export put back the values that a database stores but refuses as new input, such as MySQL's zero dates. It
 * applies only to columns that an import read from a column of the same type. In other files such values stay errors.
 */
public interface InvalidValueExportSupport {
    InvalidValueExportSupport NONE = new InvalidValueExportSupport() {};

    /** The column that the input is parsed for, which may allow more values than the one given. */
    default Column input(Column column) {
        return column;
    }

    /** Whether a value can be stored only by {@link #executeLeniently}. The position is among the columns that are sent. */
    default boolean needsLeniency(Row record, int column) {
        return false;
    }

    /** Whether any value of the record {@link #needsLeniency(Row, int) needs that}. */
    default boolean needsLeniency(Row record) {
        return false;
    }

    /** Runs a batch of one record that needs it. It fails if the database changes any other value of the record. */
    default int[] executeLeniently(PreparedStatement statement) throws SQLException {
        return statement.executeBatch();
    }
}
