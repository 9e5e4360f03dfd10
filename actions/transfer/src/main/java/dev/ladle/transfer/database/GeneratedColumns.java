package dev.ladle.transfer.database;

import dev.ladle.transfer.database.column.DeclaredColumn;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Finds a table's generated columns through JDBC's catalog methods. In doubt a column counts as ordinary: the database
 * then refuses its values, whereas the opposite mistake would drop them.
 */
final class GeneratedColumns {
    private static final String GENERATED = "IS_GENERATEDCOLUMN";

    private GeneratedColumns() {}

    static Set<String> of(Database database, TableName table, String schema) throws SQLException {
        DatabaseMetaData metadata = database.connection().getMetaData();
        // MySQL's drivers call its schemas catalogs.
        boolean hasSchemas = metadata.supportsSchemasInDataManipulation();
        String catalog = (hasSchemas ? table.catalog() : table.schema())
                .orElse(database.connection().getCatalog());
        String owner = hasSchemas && !schema.isEmpty() ? schema : null;
        // The names are taken as patterns, so the answer may hold other tables too.
        Map<String, Set<String>> byTable = new HashMap<>();
        try (ResultSet found = metadata.getColumns(catalog, owner, table.name(), "%")) {
            List<DeclaredColumn> labels = DeclaredColumn.of(found.getMetaData());
            if (labels.stream().noneMatch(label -> label.name().equalsIgnoreCase(GENERATED))) {
                return Set.of();
            }
            while (found.next()) {
                String foundSchema = found.getString("TABLE_SCHEM");
                String foundName = found.getString("TABLE_NAME");
                if ((owner == null || owner.equalsIgnoreCase(foundSchema))
                        && table.name().equalsIgnoreCase(foundName)) {
                    Set<String> columns =
                            byTable.computeIfAbsent(foundSchema + "." + foundName, name -> new HashSet<>());
                    String column = found.getString("COLUMN_NAME");
                    if (isGenerated(found)) {
                        columns.add(column);
                    }
                }
            }
        } catch (SQLFeatureNotSupportedException e) {
            return Set.of();
        }
        return byTable.size() == 1 ? byTable.values().iterator().next() : Set.of();
    }

    /** Some drivers also say yes for an identity column, or for a default such as {@code CURRENT_TIMESTAMP}. */
    private static boolean isGenerated(ResultSet column) throws SQLException {
        // MariaDB spells the lack of a default as NULL.
        return Objects.requireNonNullElse(column.getString("COLUMN_DEF"), "NULL")
                        .equals("NULL")
                && !"YES".equals(column.getString("IS_AUTOINCREMENT"))
                && "YES".equals(column.getString(GENERATED));
    }
}
