package dev.ladle.transfer.database.mysql.binlog;

import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.database.mysql.MySqlTypes;
import java.util.List;
import java.util.Optional;

/**
 * A table as the catalog shows it to this account.
 *
 * @param type as {@code information_schema} names it, such as {@code BASE TABLE}
 * @param created in seconds since 1970, or 0 if the server does not tell
 * @param primaryKey the names of its columns
 */
record TableDescription(
        QualifiedName name,
        String type,
        String engine,
        long created,
        List<CatalogColumn> columns,
        List<String> primaryKey) {
    /** The columns that an import takes. */
    List<CatalogColumn> visibleColumns() {
        return columns.stream().filter(CatalogColumn::visible).toList();
    }

    Optional<CatalogColumn> column(String columnName) {
        return columns.stream()
                .filter(column -> column.declared().name().equalsIgnoreCase(columnName))
                .findFirst();
    }

    /**
     * A column of the table.
     *
     * @param place its index in the log's rows. The account may lack the right to see the columns between two others
     * @param charset empty unless it holds text
     */
    record CatalogColumn(int place, DeclaredColumn declared, String charset, boolean visible) {

        String baseType() {
            return MySqlTypes.base(declared.typeName());
        }
    }
}
