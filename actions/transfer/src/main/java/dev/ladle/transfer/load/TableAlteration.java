package dev.ladle.transfer.load;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Ddl.Declaration;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * Gives a table another shape around a load that replaces its rows. Before the load it only makes room, so the old values
 * outlive a failure, and a table in any state between the two shapes can be altered again. What needs the new rows is left
 * for afterwards. Unlike a new table, this one keeps its grants, and the indexes and views of its other columns.
 */
record TableAlteration(Database database, TableName table, Shape wanted) {
    private static final String STAND_IN = "ladle_new_";
    private static final Set<Kind> EXACT_NUMBERS = Set.of(Kind.INT, Kind.LONG, Kind.DECIMAL);

    /**
     * A table's columns, in order, and its primary key.
     *
     * @param values what each column holds
     */
    record Shape(Map<String, Declaration> columns, Map<String, Column> values, List<String> key) {
        static Shape of(Database database, TableName table) throws SQLException {
            Map<String, Declaration> columns = new LinkedHashMap<>();
            database.dialect()
                    .ddl()
                    .declarations(database, table)
                    .forEach(column -> columns.put(column.getKey(), column.getValue()));
            Map<String, Column> values = new HashMap<>();
            for (DeclaredColumn column : database.dialect().catalog().columns(database, table)) {
                values.put(
                        column.name(),
                        database.dialect().columnType(column, database).column());
            }
            return new Shape(columns, values, database.dialect().catalog().primaryKey(database, table));
        }

        List<String> names() {
            return List.copyOf(columns.keySet());
        }

        Declaration of(String column) {
            return Objects.requireNonNull(columns.get(column));
        }
    }

    /**
     * What is left to do once the table has its new rows.
     *
     * @param standIns by the name of a column whose values could not be converted, the new one that takes its place
     * @param key the primary key to add, or empty
     */
    record Remainder(
            TableName table,
            Map<String, String> standIns,
            List<String> dropped,
            List<String> notNull,
            List<String> key) {
        /** It may be repeated after a crash, and then does what is still missing. */
        void finish(Database database) throws SQLException {
            TableAlteration alteration = new TableAlteration(database, table, Shape.of(database, table));
            List<String> present = alteration.wanted().names();
            for (Map.Entry<String, String> standIn : standIns.entrySet()) {
                if (present.contains(standIn.getValue())) {
                    if (present.contains(standIn.getKey())) {
                        run(database, table, alteration.dropSql(standIn.getKey()));
                    }
                    run(database, table, alteration.renameSql(standIn.getValue(), standIn.getKey()));
                }
            }
            for (String column : dropped.stream().filter(present::contains).toList()) {
                run(database, table, alteration.dropSql(column));
            }
            Shape now = Shape.of(database, table);
            for (String column :
                    notNull.stream().filter(now.columns()::containsKey).toList()) {
                for (String sql : alteration.redeclareSql(
                        column, now.of(column), new Declaration(now.of(column).type(), false))) {
                    run(database, table, sql);
                }
            }
            if (!key.isEmpty() && now.key().isEmpty()) {
                StringJoiner names = new StringJoiner(", ", "ADD PRIMARY KEY (", ")");
                for (String column : key) {
                    names.add(database.quote(column));
                }
                run(database, table, alteration.alterSql(names.toString()));
            }
        }
    }

    /** Lets the table take the new rows. No transaction may be open. */
    Optional<Remainder> begin() throws SQLException {
        rename(Shape.of(database, table));
        Shape actual = Shape.of(database, table);
        boolean hasKey = !actual.key().isEmpty() && actual.key().equals(wanted.key());
        if (!actual.key().isEmpty() && !hasKey) {
            commit(database.dialect().ddl().dropPrimaryKeySql(database, table));
        }
        Map<String, String> standIns = new LinkedHashMap<>();
        for (String column : wanted.names()) {
            String type = wanted.of(column).type();
            if (!actual.columns().containsKey(column)) {
                commit(alterSql("ADD " + database.quote(column) + " " + type + " NULL"));
            } else if (!actual.of(column).type().equals(type) && !convert(actual, column)) {
                standIns.put(column, STAND_IN + standIns.size());
                commit(alterSql("ADD " + database.quote(STAND_IN + (standIns.size() - 1)) + " " + type + " NULL"));
            }
        }
        if (hasKey && !Collections.disjoint(actual.key(), standIns.keySet())) {
            commit(database.dialect().ddl().dropPrimaryKeySql(database, table));
        }
        return allowNulls(standIns);
    }

    private Optional<Remainder> allowNulls(Map<String, String> standIns) throws SQLException {
        Shape actual = Shape.of(database, table);
        List<String> dropped = new ArrayList<>();
        List<String> notNull = new ArrayList<>();
        for (String column : actual.names().stream()
                .filter(name -> !standIns.containsValue(name))
                .toList()) {
            Declaration own = actual.of(column);
            boolean stays = wanted.columns().containsKey(column);
            boolean replaced = standIns.containsKey(column);
            if (!stays) {
                dropped.add(column);
            } else if (!wanted.of(column).nullable() && (own.nullable() || replaced)) {
                notNull.add(column);
            }
            if (!stays || replaced || wanted.of(column).nullable()) {
                for (String sql : redeclareSql(column, own, new Declaration(own.type(), true))) {
                    commit(sql);
                }
            }
        }
        List<String> key = actual.key().isEmpty() ? wanted.key() : List.of();
        return standIns.isEmpty() && dropped.isEmpty() && notNull.isEmpty() && key.isEmpty()
                ? Optional.empty()
                : Optional.of(new Remainder(table, standIns, dropped, notNull, key));
    }

    /**
     * A column has been renamed if only its case differs, or if another of its type has its place before one that stays. After
     * the last of those, a column may as well have been dropped and another added.
     */
    private void rename(Shape actual) throws SQLException {
        List<String> own = actual.names();
        List<String> names = wanted.names();
        List<String> added = new ArrayList<>(names);
        added.removeAll(own);
        int lastInPlace = IntStream.range(0, Math.min(own.size(), names.size()))
                .filter(at -> own.get(at).equals(names.get(at)))
                .max()
                .orElse(-1);
        for (int at = 0; at < own.size(); at++) {
            String column = own.get(at);
            if (names.contains(column)) {
                continue;
            }
            Optional<String> inPlace = at < lastInPlace
                            && wanted.of(names.get(at))
                                    .type()
                                    .equals(actual.of(column).type())
                    ? Optional.of(names.get(at)).filter(added::contains)
                    : Optional.empty();
            Optional<String> renamed =
                    added.stream().filter(column::equalsIgnoreCase).findFirst().or(() -> inPlace);
            if (column.startsWith(STAND_IN)) {
                // It is left from a load that failed.
                commit(dropSql(column));
            } else if (renamed.isPresent()) {
                added.remove(renamed.get());
                commit(renameSql(column, renamed.get()));
            }
        }
    }

    /** Changes a column's type in place, if the database would refuse an old value rather than round it, and refuses none. */
    private boolean convert(Shape actual, String column) throws SQLException {
        Column from = actual.values().get(column);
        Column to = wanted.values().get(column);
        if (from == null || to == null || !keepsDigits(from, to)) {
            return false;
        }
        Declaration own = actual.of(column);
        try {
            for (String sql :
                    redeclareSql(column, own, new Declaration(wanted.of(column).type(), own.nullable()))) {
                commit(sql);
            }
            return true;
        } catch (TransferException refused) {
            // Whatever else was the cause stops the next statement too.
            return false;
        }
    }

    private static boolean keepsDigits(Column from, Column to) {
        if (EXACT_NUMBERS.contains(from.kind()) && EXACT_NUMBERS.contains(to.kind())) {
            return digitsAfterPoint(to) >= digitsAfterPoint(from);
        }
        return (from.kind() == to.kind() && to.scale() >= from.scale())
                || (EXACT_NUMBERS.contains(from.kind()) && to.kind() == Kind.STRING);
    }

    private static int digitsAfterPoint(Column number) {
        return number.kind() == Kind.DECIMAL && number.precision() == 0 ? Integer.MAX_VALUE : number.scale();
    }

    private List<String> redeclareSql(String column, Declaration from, Declaration to) throws SQLException {
        return database.dialect().ddl().redeclareSql(database, table, column, from, to);
    }

    private String dropSql(String column) throws SQLException {
        return alterSql("DROP COLUMN " + database.quote(column));
    }

    private String renameSql(String column, String name) throws SQLException {
        return alterSql("RENAME COLUMN " + database.quote(column) + " TO " + database.quote(name));
    }

    private String alterSql(String action) throws SQLException {
        return "ALTER TABLE " + database.sql(table) + " " + action;
    }

    /** Runs a statement in a transaction of its own. While it waits for a lock it holds up readers, so the wait is limited. */
    private void commit(String sql) throws SQLException {
        database.lookup().beginLimitedWaits();
        try {
            run(database, table, sql);
        } catch (TransferException e) {
            database.connection().rollback();
            throw e;
        } finally {
            database.lookup().endLimitedWaits();
        }
    }

    private static void run(Database database, TableName table, String sql) {
        try {
            database.execute(sql);
        } catch (SQLException e) {
            throw database.failure("Cannot make " + table + " follow its source with " + sql, e);
        }
        database.context().info("Ran " + sql);
    }
}
