package dev.ladle.transfer.database.sqlserver;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.Writing;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.sql.Sql;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;

/** How SQL Server is loaded, through either driver. */
final class SqlServerWriting implements Writing {
    @Override
    public boolean insertsFromSelect() {
        return true;
    }

    @Override
    public String tableHints(Database database) {
        String hints = database.options().properties().get(SqlServerDialect.TABLE_HINTS);
        return hints == null ? "" : TableHints.forInserting(hints).clause();
    }

    /** A session can have IDENTITY_INSERT on for one table at a time, and must then give that column's values. */
    @Override
    public Inserting startInserting(Database database, TableName table, List<ColumnType> types) throws SQLException {
        boolean asked = Boolean.parseBoolean(database.options().properties().get(SqlServerDialect.IDENTITY_INSERT));
        if (!asked || !includeIdentity(database, table, types)) {
            return () -> {};
        }
        // As a prepared statement it would run in a procedure, and the setting would end with that.
        String setting = "SET IDENTITY_INSERT " + database.sql(table);
        database.execute(setting + " ON");
        return () -> database.execute(setting + " OFF");
    }

    /** An argument of EXECUTE cannot be an expression. The server converts each value to its parameter's type. */
    @Override
    public String call(Database database, TableName procedure, String arguments) throws SQLException {
        int parameters = (int) arguments.chars().filter(mark -> mark == '?').count();
        return Writing.super.call(database, procedure, String.join(", ", Collections.nCopies(parameters, "?")));
    }

    private static boolean includeIdentity(Database database, TableName table, List<ColumnType> types)
            throws SQLException {
        String query =
                "SELECT " + String.join(", ", database.quote(types)) + " FROM " + database.sql(table) + " WHERE 1 = 0";
        try (PreparedStatement statement = database.prepare(Sql.of(query));
                ResultSet result = statement.executeQuery()) {
            ResultSetMetaData columns = result.getMetaData();
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                if (columns.isAutoIncrement(column)) {
                    return true;
                }
            }
            return false;
        }
    }
}
