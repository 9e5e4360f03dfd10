package dev.ladle.transfer.database;

import dev.ladle.transfer.row.Row;
import java.sql.SQLException;

/** The rows of a running query. */
public interface RowCursor extends AutoCloseable {
    /** Clears the row and fills it with the next one. Returns false at the end. */
    boolean next(Row row) throws SQLException;

    @Override
    void close() throws SQLException;
}
