package dev.ladle.transfer.database;

import dev.ladle.transfer.database.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** The few pieces of SQL that Ladle needs and databases write differently. */
public interface Syntax {
    default String quote(String name, Connection connection) throws SQLException {
        String mark = connection.getMetaData().getIdentifierQuoteString().strip();
        return mark.isEmpty() ? name : mark + name.replace(mark, mark + mark) + mark;
    }

    /**
     * What must follow a user's query for it to be a subquery.
     *
     * @param whole whether all its rows are read at once, so that their order is worth keeping
     */
    default String subqueryEnding(String query, boolean whole) {
        return "";
    }

    /** Whether a subquery's alias may rename its columns: {@code (SELECT 1, 1) t (a, b)}. */
    default boolean renamesColumns() {
        return false;
    }

    /** The one row of an ordered query that comes after so many others. Absent if rows must be skipped by reading. */
    default Optional<Sql> rowAt(Sql ordered, long skipped) {
        return Optional.empty();
    }

    /** Counts rows, however many there are. */
    default String countRows() {
        return "COUNT(*)";
    }

    default String isNull(String expression) {
        return expression + " IS NULL";
    }

    /** The wall clock that fills columns without a zone. */
    default String wallClock() {
        return "CURRENT_TIMESTAMP";
    }

    /** The present as a timestamp with a zone, or as one without in UTC. */
    default String instantClock() {
        return "CURRENT_TIMESTAMP";
    }
}
