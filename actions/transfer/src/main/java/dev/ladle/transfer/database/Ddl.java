package dev.ladle.transfer.database;

import dev.ladle.transfer.error.TransferException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;

/** Describes a database's columns for another database, and creates tables from such descriptions. */
public interface Ddl {
    /**
     * Corrects what JDBC's type numbers suggest for a column that is read, and adds the database's own type.
     *
     * @param table absent for a query
     */
    default ColumnDefinition describe(Database database, Optional<TableName> table, ColumnDefinition standard)
            throws SQLException {
        return standard;
    }

    /** Whether the table's primary key and NOT NULL constraints hold for every row that a query of it returns. */
    default boolean constrainsAllRows(Database database, TableName table) throws SQLException {
        return true;
    }

    /**
     * Creates a table whose columns hold every value of the described ones, and keep distinct keys distinct.
     *
     * @throws TransferException naming each column for which this database has no such type
     */
    default void createTable(Database database, TableName name, TableDefinition table) throws SQLException {
        throw new TransferException("Ladle cannot create tables in "
                + database.connection().getMetaData().getDatabaseProductName() + ". Create " + name + " yourself.");
    }

    /** Drops a table unless it has rows, and returns whether it did. The connection is of no further use. */
    default boolean dropIfEmpty(Database database, TableName table) throws SQLException {
        database.connection().setAutoCommit(false);
        lockExclusively(database, table);
        if (!database.strings("SELECT COUNT(*) FROM " + database.sql(table)).contains("0")) {
            return false;
        }
        database.execute("DROP TABLE " + database.sql(table));
        database.connection().commit();
        return true;
    }

    /** Keeps all other sessions from the table until this one commits or ends, if the database can. It waits only briefly. */
    default void lockExclusively(Database database, TableName table) throws SQLException {}

    /** The timestamp columns that have no time zone, but are declared to hold times in UTC. */
    default Set<String> utcColumns(Database database, TableName table) throws SQLException {
        return Set.of();
    }
}
