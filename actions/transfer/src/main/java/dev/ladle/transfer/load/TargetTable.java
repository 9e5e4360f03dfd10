package dev.ladle.transfer.load;

import dev.ladle.transfer.database.ColumnNameMatcher;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Table;
import dev.ladle.transfer.row.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where the records of a load go. Exactly one of table and procedure is present.
 *
 * @param procedure called once for each record
 * @param columns the columns that the input holds; empty for all
 * @param updateKey the columns that match a record to its row; empty to insert
 * @param allowInsert whether a record that matches no row is inserted
 * @param javaTypes the Java type as which a column was imported, by the column's name
 * @param replaced an SQL condition for the rows that are deleted in the load's transaction
 */
public record TargetTable(
        Optional<String> table,
        Optional<String> procedure,
        List<String> columns,
        List<String> updateKey,
        boolean allowInsert,
        Optional<String> stagingTable,
        boolean clearStagingTable,
        Map<String, String> javaTypes,
        Optional<String> replaced) {
    /** As {@link #replaced}, this deletes every row. */
    public static final String ALL_ROWS = "1 = 1";

    public TargetTable {
        if (table.isPresent() == procedure.isPresent()) {
            throw new IllegalArgumentException("A target is either a table or a procedure");
        }
        columns = List.copyOf(columns);
        updateKey = List.copyOf(updateKey);
        javaTypes = Map.copyOf(javaTypes);
    }

    /** A target whose rows all stay. */
    public TargetTable(
            Optional<String> table,
            Optional<String> procedure,
            List<String> columns,
            List<String> updateKey,
            boolean allowInsert,
            Optional<String> stagingTable,
            boolean clearStagingTable,
            Map<String, String> javaTypes) {
        this(
                table,
                procedure,
                columns,
                updateKey,
                allowInsert,
                stagingTable,
                clearStagingTable,
                javaTypes,
                Optional.empty());
    }

    public static TargetTable ofTable(String table) {
        return new TargetTable(
                Optional.of(table), Optional.empty(), List.of(), List.of(), false, Optional.empty(), false, Map.of());
    }

    public TargetTable withColumns(List<String> others) {
        return new TargetTable(
                table, procedure, others, updateKey, allowInsert, stagingTable, clearStagingTable, javaTypes, replaced);
    }

    /** Updates the row with a record's key, or inserts the record. Without a key, all are inserted. */
    public TargetTable upserting(List<String> key) {
        return new TargetTable(
                table, procedure, columns, key, !key.isEmpty(), stagingTable, clearStagingTable, javaTypes, replaced);
    }

    public TargetTable replacing(Optional<String> condition) {
        return new TargetTable(
                table,
                procedure,
                columns,
                updateKey,
                allowInsert,
                stagingTable,
                clearStagingTable,
                javaTypes,
                condition);
    }

    /** The table with its columns, or the procedure with its parameters. */
    public Table findIn(Database database) {
        return table.isPresent() ? database.table(name()) : database.procedure(name());
    }

    /** The update key as a copy's source spells its columns. */
    List<String> updateKeyIn(Schema source) {
        ColumnNameMatcher names = new ColumnNameMatcher("the source", source.names());
        return updateKey.stream()
                .map(typed -> names.names().get(names.indexOf(typed)))
                .distinct()
                .toList();
    }

    public String name() {
        return table.or(() -> procedure).orElseThrow();
    }
}
