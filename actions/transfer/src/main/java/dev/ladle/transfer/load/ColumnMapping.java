package dev.ladle.transfer.load;

import dev.ladle.transfer.database.ColumnNameMatcher;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Table;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.UniqueKeyUpsert;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.database.column.ValueCheck;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.format.ProjectingReader;
import dev.ladle.transfer.pipeline.ValueProvenance;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.Schema;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The columns that the fields of a record go to.
 *
 * @param table the table, view or procedure
 * @param types the columns whose values are sent: all but the generated ones that are no key
 * @param matching absent if every record is inserted
 * @param input all fields of a record
 * @param generated the names of the fields whose columns the database computes
 * @param staging where the records go first, with that table's own types for them
 */
record ColumnMapping(
        TableName table,
        List<ColumnType> types,
        Optional<UpdateKeyMatching> matching,
        Schema input,
        List<String> generated,
        Optional<Staging> staging) {
    /**
     * Looks the target up. This must be done outside a transaction.
     *
     * @param exactKey whether records are matched on the update key even where Sqoop matched them on all unique keys
     */
    static ColumnMapping of(Database database, TargetTable target, ValueProvenance provenance, boolean exactKey)
            throws SQLException {
        Table table = target.findIn(database);
        List<ColumnType> fields =
                types(database, table, target.procedure().isPresent() ? List.of() : target.columns(), provenance);
        ColumnNameMatcher exported = new ColumnNameMatcher(
                target.columns().isEmpty() ? target.name() : TransferOption.COLUMNS.toString(), names(fields));
        if (Set.copyOf(exported.names()).size() < fields.size()) {
            throw new TransferException(
                    TransferOption.COLUMNS + " names a column twice: " + String.join(",", target.columns()) + ".");
        }
        List<String> generated = generated(database, target, table.name(), exported.names());
        List<String> written = exported.names().stream()
                .filter(name -> !generated.contains(name))
                .toList();
        Optional<UniqueKeyUpsert> upsert = target.allowInsert()
                        && target.table().isPresent()
                        && !exactKey
                ? database.dialect().writing().uniqueKeyUpsert(database, table.name(), written, target.updateKey())
                : Optional.empty();
        List<String> keys = upsert.isPresent()
                ? List.of()
                : target.updateKey().stream()
                        .map(key -> exported.names().get(exported.indexOf(key)))
                        .distinct()
                        .toList();
        List<ColumnType> types = fields.stream()
                .filter(type -> !generated.contains(type.name()) || keys.contains(type.name()))
                .toList();
        Optional<Staging> staging = Optional.empty();
        if (target.stagingTable().isPresent()) {
            Table stage = database.table(target.stagingTable().get());
            if (!target.updateKey().isEmpty()
                    || target.procedure().isPresent()
                    || mayBeSameTable(database, stage.name(), table.name())) {
                throw new TransferException(
                        TransferOption.STAGING_TABLE + " needs an export that inserts into another table.");
            }
            staging = Optional.of(new Staging(stage.name(), types(database, stage, names(types), provenance)));
            staging.get().requireCarries(types);
        }
        return new ColumnMapping(
                table.name(),
                types,
                keys.isEmpty()
                        ? upsert.map(own -> UpdateKeyMatching.onUniqueKeys(own, written))
                        : Optional.of(UpdateKeyMatching.onUpdateKey(keys, target.allowInsert(), names(types))),
                new Schema(target.table(), inputColumns(fields, target, exported)),
                generated,
                staging);
    }

    /** Reduces records of the {@link #input} to the values of the {@link #types}. */
    RowReader sentValues(RowReader records) {
        List<String> fields = input.columns().stream().map(Column::name).toList();
        return fields.size() == types.size()
                ? records
                : new ProjectingReader(
                        records,
                        Row.streaming(fields.size()),
                        names(types).stream().map(fields::indexOf).toList());
    }

    private static List<String> generated(Database database, TargetTable target, TableName table, List<String> fields)
            throws SQLException {
        if (target.procedure().isPresent()) {
            return List.of();
        }
        Set<String> columns = database.dialect().catalog().generatedColumns(database, table);
        if (!columns.isEmpty() && columns.containsAll(fields)) {
            throw new TransferException("There is nothing to export to " + target.name() + ", because the database"
                    + " computes " + String.join(", ", fields) + " itself.");
        }
        return fields.stream().filter(columns::contains).toList();
    }

    private static List<String> names(List<ColumnType> types) {
        return types.stream().map(ColumnType::name).toList();
    }

    /** Whether two names may mean one table. Emptying the staging table must never empty the target. */
    private static boolean mayBeSameTable(Database database, TableName one, TableName other) throws SQLException {
        String usual = database.dialect().catalog().defaultSchema(database);
        return one.name().equalsIgnoreCase(other.name())
                && (usual.isEmpty()
                        || one.schema()
                                .orElse(usual)
                                .equalsIgnoreCase(other.schema().orElse(usual)));
    }

    private static List<ColumnType> types(
            Database database, Table table, List<String> chosen, ValueProvenance provenance) throws SQLException {
        List<DeclaredColumn> columns = new ArrayList<>(table.columns());
        if (!chosen.isEmpty()) {
            columns.addAll(table.invisibleColumns());
        }
        ColumnNameMatcher names = new ColumnNameMatcher(
                table.name().toString(),
                columns.stream().map(DeclaredColumn::name).toList());
        List<ColumnType> types = new ArrayList<>();
        for (String name : chosen.isEmpty() ? names.names() : chosen) {
            DeclaredColumn declared = columns.get(names.indexOf(name));
            ColumnType type = database.dialect().columnType(declared, database);
            // An instant that was imported as a String goes back as that text, and not as a time in the files' zone.
            boolean asText = type.kind() == Kind.INSTANT
                    && database.dialect().writing().spellsInstantsWithoutZone()
                    && provenance
                            .importedAs(type.column())
                            .filter(source -> source.kind() == Kind.STRING)
                            .isPresent();
            types.add(asText ? database.dialect().textType(declared, database) : type);
        }
        return types;
    }

    /** The table decides what a field must hold. A mapping matters only where it says that bytes were written as text. */
    private static List<Column> inputColumns(List<ColumnType> types, TargetTable target, ColumnNameMatcher exported) {
        List<Column> columns =
                new ArrayList<>(types.stream().map(ColumnType::column).toList());
        target.javaTypes().forEach((name, javaType) -> {
            int index = exported.indexOf(name);
            Column column = columns.get(index);
            if (column.kind() == Kind.BINARY && javaType.endsWith("String")) {
                columns.set(
                        index,
                        new Column(
                                column.name(), Kind.STRING, Types.VARCHAR, column.typeName(), 0, 0, column.nullable()));
            }
        });
        return columns;
    }

    /** A value must fit every table that it passes through. */
    ValueCheck check(int column) {
        ValueCheck own = types.get(column).check();
        return staging.map(stage -> own.and(stage.types().get(column).check())).orElse(own);
    }

    record Staging(TableName table, List<ColumnType> types) {
        /** Values are spelled for the target. A column of another kind would misread them, or round them unchecked. */
        private void requireCarries(List<ColumnType> target) {
            for (int at = 0; at < types.size(); at++) {
                Column own = types.get(at).column();
                Column wanted = target.get(at).column();
                if (!carries(own.kind(), wanted.kind())) {
                    throw new TransferException("The column " + own.name() + " is " + own.typeName()
                            + " in the staging table " + table + " and " + wanted.typeName()
                            + " in the target, which could change its values. Give it the target's type, or leave"
                            + " " + TransferOption.STAGING_TABLE + " out: an export is all or nothing without it.");
                }
            }
        }

        private static boolean carries(Kind staged, Kind value) {
            return staged == value
                    || switch (value) {
                        case INT, LONG ->
                            Set.of(Kind.INT, Kind.LONG, Kind.DECIMAL, Kind.STRING)
                                    .contains(staged);
                        case DATE -> staged == Kind.TIMESTAMP || staged == Kind.STRING;
                        case DOUBLE, DECIMAL, TIME, TIMESTAMP -> staged == Kind.STRING;
                        case BOOLEAN, FLOAT, STRING, BINARY, INSTANT -> false;
                    };
        }
    }
}
