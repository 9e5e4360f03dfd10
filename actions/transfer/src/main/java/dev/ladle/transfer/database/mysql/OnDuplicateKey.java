package dev.ladle.transfer.database.mysql;

import dev.ladle.transfer.database.ColumnNames;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.UniqueKeyUpsert;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Builds the {@code ON DUPLICATE KEY UPDATE} with which Sqoop upserted. It sets every exported column, keys included. */
final class OnDuplicateKey {
    private OnDuplicateKey() {}

    /** Absent if the records are to be matched on the update key instead. */
    static Optional<UniqueKeyUpsert> of(
            Database database, TableName table, List<String> columns, List<String> updateKey) throws SQLException {
        Map<String, List<Part>> unique = uniqueKeys(database, table);
        if (unique.isEmpty()) {
            return Optional.empty();
        }
        List<String> numbered = new ArrayList<>(MySqlCatalog.autoIncrementColumns(database, table));
        numbered.removeAll(columns);
        List<UniqueKeyUpsert.Key> keys = new ArrayList<>();
        unique.forEach((name, parts) -> {
            List<String> names = parts.stream().map(Part::column).toList();
            // A record that gets a new number differs from every row in this key.
            if (Collections.disjoint(names, numbered)) {
                boolean plain = columns.containsAll(names) && parts.stream().allMatch(Part::whole);
                keys.add(new UniqueKeyUpsert.Key(name, plain ? Optional.of(names) : Optional.empty()));
            }
        });
        List<String> quoted = new ArrayList<>();
        for (String column : columns) {
            quoted.add(database.quote(column));
        }
        // The clause needs the right to read every column, and a value for every required one even if the row exists.
        // A match on the update key needs neither.
        if (keys.stream().anyMatch(key -> isNamed(key, updateKey))
                && (!MySqlCatalog.mayRead(database, table, columns)
                        || !columns.containsAll(MySqlCatalog.requiredColumns(database, table)))) {
            return Optional.empty();
        }
        return Optional.of(
                new UniqueKeyUpsert(keys, clause(quoted), "SET @ladle_matches = 0", "SELECT @ladle_matches"));
    }

    /** The server reports one row both for an insert and for an update that changes nothing, so the clause counts. */
    private static String clause(List<String> columns) {
        String counting = "%1$s = IF((@ladle_matches := @ladle_matches + 1) > 0, VALUES(%1$s), %1$s), ";
        return columns.stream()
                .map(column -> column + " = VALUES(" + column + ")")
                .collect(
                        Collectors.joining(", ", " ON DUPLICATE KEY UPDATE " + counting.formatted(columns.get(0)), ""));
    }

    private static boolean isNamed(UniqueKeyUpsert.Key key, List<String> updateKey) {
        ColumnNames names = new ColumnNames(key.name(), key.columns().orElse(List.of()));
        return names.names().size() == updateKey.size()
                && updateKey.stream().allMatch(typed -> names.find(typed).isPresent());
    }

    private static Map<String, List<Part>> uniqueKeys(Database database, TableName table) throws SQLException {
        return database
                .rows(
                        "SHOW KEYS FROM " + database.sql(table) + " WHERE Non_unique = 0",
                        row -> new Part(
                                row.getString("Key_name"),
                                Objects.requireNonNullElse(row.getString("Column_name"), ""),
                                row.getString("Sub_part") == null))
                .stream()
                .collect(Collectors.groupingBy(Part::key, LinkedHashMap::new, Collectors.toList()));
    }

    /**
     * One part of a key.
     *
     * @param column empty for an expression
     * @param whole false if the key holds only the start of each value
     */
    private record Part(String key, String column, boolean whole) {}
}
