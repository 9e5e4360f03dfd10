package dev.ladle.transfer.database;

import dev.ladle.transfer.database.column.DeclaredColumn;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Looks procedures up through JDBC's catalog methods. */
final class ProcedureLookup {
    private ProcedureLookup() {}

    static List<DeclaredColumn> parameters(Database database, @Nullable String catalog, String schema, String name)
            throws SQLException {
        List<DeclaredColumn> parameters = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        try (ResultSet found = database.connection()
                .getMetaData()
                .getProcedureColumns(catalog, schema.isEmpty() ? null : schema, name, "%")) {
            while (found.next()) {
                // The name is taken as a pattern, and SQL Server numbers its answers: "load;1".
                boolean wanted = found.getString("PROCEDURE_NAME")
                        .replaceFirst(";\\d+$", "")
                        .equals(name);
                String parameter = found.getString("COLUMN_NAME");
                int direction = found.getInt("COLUMN_TYPE");
                if (wanted
                        && (direction == DatabaseMetaData.procedureColumnIn
                                || direction == DatabaseMetaData.procedureColumnInOut)) {
                    if (!seen.add(parameter)) {
                        throw new SQLException("several procedures have this name");
                    }
                    parameters.add(new DeclaredColumn(
                            parameter,
                            found.getInt("DATA_TYPE"),
                            found.getString("TYPE_NAME"),
                            found.getInt("PRECISION"),
                            found.getInt("SCALE"),
                            true));
                }
            }
        }
        if (parameters.isEmpty()) {
            throw new SQLException("no procedure of this name takes parameters", "42000");
        }
        return parameters;
    }
}
