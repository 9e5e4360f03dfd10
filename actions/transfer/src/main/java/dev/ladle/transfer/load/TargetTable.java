package dev.ladle.transfer.load;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where an export's records go. Exactly one of table and procedure is present.
 *
 * @param procedure called once for each record
 * @param columns the columns that the input holds; empty for all
 * @param updateKey the columns that match a record to its row; empty to insert
 * @param allowInsert whether a record that matches no row is inserted
 * @param javaTypes {@code --map-column-java}: column to type
 */
public record TargetTable(
        Optional<String> table,
        Optional<String> procedure,
        List<String> columns,
        List<String> updateKey,
        boolean allowInsert,
        Optional<String> stagingTable,
        boolean clearStagingTable,
        Map<String, String> javaTypes) {
    public TargetTable {
        if (table.isPresent() == procedure.isPresent()) {
            throw new IllegalArgumentException("A target is either a table or a procedure");
        }
        columns = List.copyOf(columns);
        updateKey = List.copyOf(updateKey);
        javaTypes = Map.copyOf(javaTypes);
    }

    public static TargetTable ofTable(String table) {
        return new TargetTable(
                Optional.of(table), Optional.empty(), List.of(), List.of(), false, Optional.empty(), false, Map.of());
    }

    public TargetTable withColumns(List<String> others) {
        return new TargetTable(
                table, procedure, others, updateKey, allowInsert, stagingTable, clearStagingTable, javaTypes);
    }

    public String name() {
        return table.or(() -> procedure).orElseThrow();
    }
}
