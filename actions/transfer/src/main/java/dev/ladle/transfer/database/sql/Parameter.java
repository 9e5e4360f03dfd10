package dev.ladle.transfer.database.sql;

import java.sql.PreparedStatement;
import java.sql.SQLException;

/**
 * A value in a statement.
 *
 * @param text how the database spells it, for statements that take no parameters
 */
public record Parameter(String text, Binder binder) {
    /** Sets the value on a statement. */
    @FunctionalInterface
    public interface Binder {
        void bind(PreparedStatement statement, int index) throws SQLException;
    }
}
