package dev.ladle.transfer.database;

import dev.ladle.transfer.row.Row;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Sends records to a table, within the connection's transaction. */
public interface Loader extends AutoCloseable {
    /** The most records that one call of {@link #load} should get. */
    int batchSize();

    /**
     * Whether the records may be {@link Row#streaming} rows. One that holds a large value is the last of its batch, and
     * that value stays valid until {@link #load} returns. Otherwise such records are inserted one by one.
     */
    default boolean takesLargeValues() {
        return false;
    }

    /** Sends all the records, and returns how many of them the database took or found a row for. */
    long load(Records records) throws SQLException, IOException;

    @Override
    default void close() throws SQLException {}

    /** Values that have passed their columns' checks. */
    @FunctionalInterface
    interface Records {
        /** Null at the end. The row is valid until the next call. */
        @Nullable
        Row next() throws IOException;
    }
}
