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

    /** The timestamp columns that have no time zone, but are declared to hold times in UTC. */
    default Set<String> utcColumns(Database database, TableName table) throws SQLException {
        return Set.of();
    }
}
