package dev.ladle.transfer.database;

import dev.ladle.transfer.database.column.DeclaredColumn;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a database holds. */
public interface Catalog {
    default List<String> databases(Database database) throws SQLException {
        try (ResultSet catalogs = database.connection().getMetaData().getCatalogs()) {
            List<String> names = new ArrayList<>();
            while (catalogs.next()) {
                names.add(catalogs.getString("TABLE_CAT"));
            }
            return names;
        }
    }

    /** The tables of the schema in the options, or else of the user's own. Views are left out. */
    default List<String> tables(Database database) throws SQLException {
        Connection connection = database.connection();
        String schema = database.options().schema().orElse(defaultSchema(database));
        List<String> names = new ArrayList<>();
        try (ResultSet tables = connection.getMetaData().getTables(connection.getCatalog(), null, "%", null)) {
            while (tables.next()) {
                String owner = tables.getString("TABLE_SCHEM");
                String name = tables.getString("TABLE_NAME");
                if ((schema.isEmpty() || schema.equalsIgnoreCase(owner))
                        && List.of("TABLE", "BASE TABLE").contains(tables.getString("TABLE_TYPE"))) {
                    names.add(name);
                }
            }
        }
        return names;
    }

    /** Whether a name stands for a view, and not for a table. */
    default boolean isView(Database database, TableName name) throws SQLException {
        Connection connection = database.connection();
        try (ResultSet found = connection
                .getMetaData()
                .getTables(name.catalog().orElse(null), name.schema().orElse(null), name.name(), null)) {
            while (found.next()) {
                if (name.name().equals(found.getString("TABLE_NAME"))
                        && String.valueOf(found.getString("TABLE_TYPE")).contains("VIEW")) {
                    return true;
                }
            }
        }
        return false;
    }

    /** What to read of these {@link #tables} to get each of their rows once. A table that another includes has no share. */
    default List<TableCoverage> shares(Database database, List<String> tables) throws SQLException {
        return tables.stream().map(TableCoverage::whole).toList();
    }

    /** The schema of names that have none; empty if the driver cannot tell. */
    default String defaultSchema(Database database) throws SQLException {
        try {
            return Objects.requireNonNullElse(database.connection().getSchema(), "");
        } catch (SQLFeatureNotSupportedException | AbstractMethodError e) {
            return "";
        }
    }

    /** The columns of a table or view. Where the database allows it, this needs no right to read them. */
    default List<DeclaredColumn> columns(Database database, TableName table) throws SQLException {
        return database.describe("SELECT * FROM " + database.sql(table) + " WHERE 1 = 0");
    }

    /** The columns that a query would return, found without running it. Null if the driver cannot tell. */
    default @Nullable ResultSetMetaData resultColumns(PreparedStatement query) throws SQLException {
        return query.getMetaData();
    }

    /** The columns that the database computes from the rest of the row, and takes no values for. */
    default Set<String> generatedColumns(Database database, TableName table) throws SQLException {
        return GeneratedColumns.of(database, table, table.schema().orElse(defaultSchema(database)));
    }

    /** The columns that an insert may fill, but that no update may set. */
    default Set<String> unchangeableColumns(Database database, TableName table) throws SQLException {
        return Set.of();
    }

    /** A table with its {@link #columns}, and with its invisible ones where the database has such. */
    default Table table(Database database, TableName table) throws SQLException {
        return new Table(table, columns(database, table));
    }

    /** Empty if the table has none, or if the dialect knows that the user may not read all of it. */
    default List<String> primaryKey(Database database, TableName table) throws SQLException {
        Connection connection = database.connection();
        DatabaseMetaData catalog = connection.getMetaData();
        String schema = table.schema().orElse(defaultSchema(database));
        SortedMap<Integer, String> columns = new TreeMap<>();
        try (ResultSet key = catalog.getPrimaryKeys(
                table.catalog().orElse(connection.getCatalog()), schema.isEmpty() ? null : schema, table.name())) {
            while (key.next()) {
                String column = key.getString("COLUMN_NAME");
                columns.put(key.getInt("KEY_SEQ"), column);
            }
        }
        return List.copyOf(columns.values());
    }

    /** A function's or procedure's input parameters, in order. */
    default List<DeclaredColumn> parameters(Database database, TableName procedure) throws SQLException {
        return ProcedureLookup.parameters(
                database,
                procedure.catalog().orElse(database.connection().getCatalog()),
                procedure.schema().orElse(defaultSchema(database)),
                procedure.name());
    }
}
