package dev.ladle.transfer.database.postgresql;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.TableCoverage;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Decides with which table to read the rows of partitions and child tables, since a query of any ancestor returns them too.
 *
 * <p>A table is read with an ancestor if that has all its columns, as the parent of a partition always does. A child with
 * further columns is read by itself, and its ancestors leave its rows out.
 */
final class TableInheritance {
    private static final int FIRST_WITH_PENDING_DETACH = 14;

    private static final String LINEAGE = """
            WITH RECURSIVE link AS (SELECT inhparent, inhrelid FROM pg_catalog.pg_inherits WHERE %s),
            lineage AS (
                SELECT inhparent, inhrelid FROM link
                UNION SELECT lineage.inhparent, link.inhrelid FROM lineage JOIN link ON link.inhparent = lineage.inhrelid)
            SELECT a.relname, d.oid, CASE WHEN d.relnamespace = a.relnamespace THEN d.relname END,
                (SELECT count(*) FROM pg_catalog.pg_attribute WHERE attrelid = d.oid AND attnum > 0 AND NOT attisdropped)
                - (SELECT count(*) FROM pg_catalog.pg_attribute WHERE attrelid = a.oid AND attnum > 0 AND NOT attisdropped)
            FROM lineage
            JOIN pg_catalog.pg_class a ON a.oid = inhparent
            JOIN pg_catalog.pg_class d ON d.oid = inhrelid
            JOIN pg_catalog.pg_namespace n ON n.oid = a.relnamespace
            WHERE a.relkind IN ('r', 'p') AND n.nspname = ?
            ORDER BY 3, 2""";

    private TableInheritance() {}

    /** The tables are of this schema. Their descendants may lie in any. */
    static List<TableCoverage> shares(Database database, String schema, List<String> tables) throws SQLException {
        Set<String> read = new HashSet<>(tables);
        List<Descent> descents = descents(database, schema);
        descents.removeIf(descent -> !read.contains(descent.ancestor()));
        descents.stream()
                .filter(descent -> descent.addedColumns() == 0)
                .forEach(descent -> descent.name().ifPresent(read::remove));
        descents.removeIf(descent -> !read.contains(descent.ancestor()));

        // The rows of a table that is not read by itself go with the ancestor that has most of its columns.
        Map<Long, String> readWith = new HashMap<>();
        descents.stream()
                .sorted(Comparator.comparingInt(Descent::addedColumns).thenComparing(Descent::ancestor))
                .forEach(descent -> readWith.putIfAbsent(
                        descent.oid(), descent.name().filter(read::contains).orElse(descent.ancestor())));

        Map<String, List<Descent>> byAncestor = descents.stream().collect(Collectors.groupingBy(Descent::ancestor));
        return tables.stream()
                .filter(read::contains)
                .map(table -> share(table, byAncestor.getOrDefault(table, List.of()), readWith))
                .toList();
    }

    private static TableCoverage share(String table, List<Descent> descendants, Map<Long, String> readWith) {
        List<String> included = new ArrayList<>();
        List<String> elsewhere = new ArrayList<>();
        for (Descent descendant : descendants) {
            if (table.equals(readWith.get(descendant.oid()))) {
                descendant.name().ifPresent(included::add);
            } else {
                elsewhere.add(Long.toString(descendant.oid()));
            }
        }
        return new TableCoverage(
                table,
                elsewhere.isEmpty()
                        ? Optional.empty()
                        : Optional.of("tableoid NOT IN (" + String.join(", ", elsewhere) + ")"),
                included);
    }

    private static List<Descent> descents(Database database, String schema) throws SQLException {
        // The parent no longer shows the rows of a partition that is being detached.
        String attached = database.connection().getMetaData().getDatabaseMajorVersion() >= FIRST_WITH_PENDING_DETACH
                ? "NOT inhdetachpending"
                : "true";
        return database.rows(
                LINEAGE.formatted(attached),
                row -> new Descent(
                        row.getString(1), row.getLong(2), Optional.ofNullable(row.getString(3)), row.getInt(4)),
                schema);
    }

    /**
     * A table and one of its ancestors.
     *
     * @param name absent if the table lies in another schema
     */
    private record Descent(String ancestor, long oid, Optional<String> name, int addedColumns) {}
}
