package dev.ladle.metastore;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs SQL whose arguments take the places of its question marks. An argument is text, a number, a boolean, bytes or null. */
public interface SqlStatements {
    /** Runs one statement, and returns how many rows it changed. */
    int execute(String sql, @Nullable Object... arguments);

    <T> List<T> rows(RowMapper<T> mapper, String sql, @Nullable Object... arguments);

    /** The values of a query's only column, none of which is null. */
    default <T> List<T> values(Class<T> type, String sql, Object... arguments) {
        return rows(row -> type.cast(firstColumn(row, type)), sql, arguments);
    }

    /** The value of a query that gives at most one. */
    default <T> Optional<T> value(Class<T> type, String sql, Object... arguments) {
        return values(type, sql, arguments).stream().findFirst();
    }

    /** The two databases give different types to counts and sums, and PostgreSQL's {@code getObject} converts none. */
    private static Object firstColumn(ResultSet row, Class<?> type) throws SQLException {
        if (type == Integer.class) {
            return row.getInt(1);
        }
        if (type == Long.class) {
            return row.getLong(1);
        }
        return type == String.class ? row.getString(1) : row.getObject(1);
    }

    /** Turns the row at which a result stands into a value. */
    interface RowMapper<T> {
        T map(ResultSet row) throws SQLException;
    }
}
