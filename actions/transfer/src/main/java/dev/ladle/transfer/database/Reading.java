package dev.ladle.transfer.database;

import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;

/** How a database is read consistently and fast. Auto-commit is off in all these calls. */
public interface Reading {
    /**
     * What the database says if a security policy may hide rows of the query from this user. It is asked before {@link
     * #begin}, and leaves no transaction open. Or it is asked in a kept snapshot, which it leaves as it was.
     */
    default Optional<String> rowSecurity(Database database, String query) throws SQLException {
        return Optional.empty();
    }

    /**
     * Starts the transaction in which the connection reads.
     *
     * @param table what will be read, if it is a table
     */
    default void begin(Database database, Optional<TableName> table) throws SQLException {
        int level = database.options().relaxedIsolation()
                ? Connection.TRANSACTION_READ_UNCOMMITTED
                : Connection.TRANSACTION_READ_COMMITTED;
        if (database.connection().getMetaData().supportsTransactionIsolationLevel(level)) {
            database.connection().setTransactionIsolation(level);
        }
    }

    /** What {@link #join} needs to see what this connection sees, for as long as its transaction lasts. */
    default Optional<String> share(Database database) throws SQLException {
        return Optional.empty();
    }

    /** Takes the place of {@link #begin}, in any process. */
    default void join(Database database, String shared) throws SQLException {
        throw new SQLFeatureNotSupportedException("snapshots cannot be shared");
    }

    /**
     * Whether the transaction of {@link #begin} sees all tables at one moment, also after a rollback to a savepoint.
     * Many tables can then be read from one snapshot.
     */
    default boolean keepsSnapshots(Database database) throws SQLException {
        return false;
    }

    /** Takes the place of {@link #begin} for a connection that will read one table after another in its snapshot. */
    default void beginForManyTables(Database database) throws SQLException {
        begin(database, Optional.empty());
    }

    /** Right after {@link #begin}, moves a connection into a snapshot that another of this process has {@linkplain #share shared}. */
    default void adopt(Database database, String shared) throws SQLException {
        throw new SQLFeatureNotSupportedException("snapshots cannot be shared");
    }

    /**
     * Locks a table against DDL in a snapshot that was taken earlier.
     *
     * @return a clause that says what has happened to the table since, if the snapshot would show it wrongly
     */
    default Optional<String> lockInSnapshot(Database database, TableName table) throws SQLException {
        return Optional.empty();
    }

    /**
     * Where {@link #lockInSnapshot} cannot see all DDL: a text for each table that changes when it is altered or replaced.
     *
     * @param only absent for all tables of the session's schema
     */
    default Map<TableName, String> definitions(Database database, Optional<TableName> only) throws SQLException {
        return Map.of();
    }

    /** Whether a session in a snapshot gets the {@link #definitions} of that time, and not those of now. */
    default boolean showsOldDefinitions(Database database) throws SQLException {
        return false;
    }

    /** Whether a failure means that the session's snapshot is gone, or is too old for the table. */
    default boolean losesSnapshot(SQLException failure) {
        return Database.isConnectionFailure(failure);
    }

    /** See {@link QueryCanceller#cancelQuery}. */
    default void cancelQuery(Database database) throws SQLException {
        database.canceller().cancelStatement();
    }

    /** For a database that cannot {@link #share} a snapshot: a way for one process's connections to get the same one. */
    default Optional<Alignment> alignment(Database database, Optional<TableName> table) throws SQLException {
        return Optional.empty();
    }

    /** Something that changes when the table is truncated or made anew, and never for an update. Absent if not known. */
    default Optional<String> storageId(Database database, TableName table) throws SQLException {
        return Optional.empty();
    }

    /** The number of rows that the database expects of a query, if it can tell without running it. */
    default OptionalLong estimate(Database database, Sql query) throws SQLException {
        return OptionalLong.empty();
    }

    /** What follows a table's name where the rows of a split are read. The planner's queries go without it. */
    default String tableHints(Database database) {
        return "";
    }

    /** Whether the driver reads a result to its end when it is closed early, which only breaking the connection avoids. */
    default boolean drainsOnClose() {
        return false;
    }

    /** The fetch size that the driver needs to stream, if it must not follow the width of the rows. */
    default OptionalInt fixedFetchSize(Database database) throws SQLException {
        return OptionalInt.empty();
    }

    /**
     * A faster way than JDBC to the same bytes, if there is one for these columns. Closing the cursor early may break
     * the connection.
     *
     * @param query makes the query from one expression for each column
     * @param names the columns as the query's expressions must name them
     */
    default Optional<RowCursor> bulk(
            Database database, List<ColumnType> types, List<String> names, Function<List<String>, Sql> query)
            throws SQLException {
        return Optional.empty();
    }

    /**
     * Names the form in which a {@link #bulk} cursor can pass on rows of these columns without decoding them, if it can. The name
     * covers the columns' types and sizes.
     */
    default Optional<String> encoding(Database database, List<ColumnType> types) throws SQLException {
        return Optional.empty();
    }

    /** Whether a reader never waits for rows that another transaction has changed and not yet committed. */
    default boolean readsPastWriters() {
        return false;
    }
}
