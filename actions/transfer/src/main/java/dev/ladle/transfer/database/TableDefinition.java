package dev.ladle.transfer.database;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.row.ValueException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A table to create for a source's rows. Columns go by the source's names.
 *
 * @param notNull the columns that are sure to hold no NULL
 * @param key the primary key, or empty
 */
public record TableDefinition(List<ColumnDefinition> columns, Set<String> notNull, List<String> key) {
    public TableDefinition {
        columns = List.copyOf(columns);
        notNull = Set.copyOf(notNull);
        key = List.copyOf(key);
    }

    /** What the columns' kinds and JDBC types say, without constraints. */
    public static TableDefinition of(Schema schema) {
        return new TableDefinition(
                schema.columns().stream().map(ColumnDefinition::of).toList(), Set.of(), List.of());
    }

    /** A dialect's choice of a column's SQL type. */
    @FunctionalInterface
    public interface TypeChooser {
        /** Throws a {@link ValueException} if no type holds the values, or if the name cannot be kept. */
        String typeOf(ColumnDefinition column) throws SQLException;
    }

    /** The standard statement, with the primary key if there is one. */
    public String createSql(Database target, TableName name, TypeChooser types) throws SQLException {
        List<String> keyNames = new ArrayList<>();
        for (String column : key) {
            keyNames.add(quoted(target, column));
        }
        return createSql(
                target, name, types, key.isEmpty() ? "" : ", PRIMARY KEY (" + String.join(", ", keyNames) + ")");
    }

    /** The constraints follow the columns, each after a comma. */
    public String createSql(Database target, TableName name, TypeChooser types, String constraints)
            throws SQLException {
        List<String> parts = new ArrayList<>();
        List<String> refusals = new ArrayList<>();
        for (ColumnDefinition definition : columns) {
            String column = definition.column().name();
            try {
                boolean required = notNull.contains(column) || key.contains(column);
                parts.add(quoted(target, column) + " " + types.typeOf(definition) + (required ? " NOT NULL" : " NULL"));
            } catch (ValueException e) {
                refusals.add("\n  " + e.getMessage());
            }
        }
        if (!refusals.isEmpty()) {
            throw new TransferException("Cannot create " + name + " so that it holds every value of the source:"
                    + String.join("", refusals)
                    + "\nConvert or rename such a column in a query, map it to String, or create the table yourself.");
        }
        return "CREATE TABLE " + target.sql(name) + " (" + String.join(", ", parts) + constraints + ")";
    }

    /**
     * A column's name in the target's SQL. A plain name gets the case that the target gives to unquoted names, so that
     * users need not quote it. A name in mixed case stays as it is, as do names that differ only in case.
     */
    public String quoted(Database target, String column) throws SQLException {
        boolean plain = TableName.isPlain(column)
                && columns.stream()
                                .filter(other -> other.column().name().equalsIgnoreCase(column))
                                .count()
                        == 1;
        UnaryOperator<String> folding = plain ? target.lookup().folding() : UnaryOperator.identity();
        return target.quote(folding.apply(column));
    }
}
