package dev.ladle.transfer.source;

import dev.ladle.transfer.database.ColumnNameMatcher;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.JdbcCursor;
import dev.ladle.transfer.database.RowCursor;
import dev.ladle.transfer.database.Table;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.column.DeclaredColumn;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.database.sql.SqlKeywordScanner;
import dev.ladle.transfer.row.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The table or query of a source: its columns, and the SQL that reads them. */
final class SourceTableOrQuery {
    private static final String CONDITIONS = "$CONDITIONS";
    private static final Sql TRUE = Sql.of("1 = 1");
    private static final Sql FALSE = Sql.of("1 = 0");

    private final Database database;
    private final TableReadOptions options;
    private final Optional<TableName> table;
    private final List<DeclaredColumn> declared;
    private final List<SourceColumnExpression> fields = new ArrayList<>();
    private final ColumnNameMatcher names;
    private final String tableSql;
    private final boolean renamed;
    private final int visibleColumns;

    private SourceTableOrQuery(
            Database database,
            TableReadOptions options,
            Optional<TableName> table,
            String hints,
            List<DeclaredColumn> visible,
            List<DeclaredColumn> invisible)
            throws SQLException {
        List<DeclaredColumn> found = new ArrayList<>(visible);
        found.addAll(invisible);
        visibleColumns = visible.size();
        this.database = database;
        this.options = options;
        this.table = table;
        tableSql = table.isPresent() ? database.sql(table.get()) + hints : "";
        declared = database.dialect().syntax().renamesColumns() ? withDistinctNames(found) : found;
        renamed = !declared.equals(found);
        names = new ColumnNameMatcher(
                label(), declared.stream().map(DeclaredColumn::name).toList());
        for (DeclaredColumn column : declared) {
            fields.add(SourceColumnExpression.of(
                    database, database.quote(column.name()), database.dialect().columnType(column, database)));
        }
    }

    /** Only splits give the user's table hints. The locks that those take would let the planning session block its readers. */
    static SourceTableOrQuery ofTable(Database database, TableReadOptions options, Table table, String hints)
            throws SQLException {
        return new SourceTableOrQuery(
                database, options, Optional.of(table.name()), hints, table.columns(), table.invisibleColumns());
    }

    /** All columns count as nullable, since drivers report NOT NULL even on the optional side of an outer join. */
    static SourceTableOrQuery ofQuery(Database database, TableReadOptions options) throws SQLException {
        List<DeclaredColumn> columns = database.describe(query(options, FALSE).text());
        return new SourceTableOrQuery(
                database,
                options,
                Optional.empty(),
                "",
                columns.stream().map(DeclaredColumn::orNull).toList(),
                List.of());
    }

    /** Runs any query, and returns its first row with each value as {@link ColumnType#text} gives it. */
    static List<Optional<String>> firstRow(Database database, String query) throws SQLException {
        SourceTableOrQuery result = ofQuery(database, TableReadOptions.ofQuery(query));
        Sql sql = result.select(
                result.fields.stream().map(SourceColumnExpression::selection).toList(),
                Optional.empty(),
                Optional.empty());
        return result.rowAt(
                result.fields.stream().map(SourceColumnExpression::type).toList(), sql, 0);
    }

    private static List<DeclaredColumn> withDistinctNames(List<DeclaredColumn> columns) {
        Set<String> taken = columns.stream().map(DeclaredColumn::name).collect(Collectors.toCollection(HashSet::new));
        Set<String> seen = new HashSet<>(Set.of(""));
        List<DeclaredColumn> distinct = new ArrayList<>();
        for (DeclaredColumn column : columns) {
            String name = column.name();
            if (!seen.add(name)) {
                do {
                    name += "_" + (distinct.size() + 1);
                } while (!taken.add(name));
            }
            distinct.add(column.named(name));
        }
        return distinct;
    }

    Database database() {
        return database;
    }

    TableReadOptions options() {
        return options;
    }

    Optional<TableName> table() {
        return table;
    }

    ColumnNameMatcher names() {
        return names;
    }

    /** The columns that are read unless the user names some. */
    List<String> visibleNames() {
        return names.names().subList(0, visibleColumns);
    }

    String label() {
        return options.label();
    }

    SourceColumnExpression field(String name) {
        return fields.get(names.indexOf(name));
    }

    /** The column, read as the text that the database itself makes of it. */
    SourceColumnExpression textField(String name) throws SQLException {
        int index = names.indexOf(name);
        return SourceColumnExpression.of(
                database, fields.get(index).sql(), database.dialect().textType(declared.get(index), database));
    }

    /** Absent for a condition that all rows meet. */
    Optional<Sql> where(SqlRowCondition condition) {
        return where(condition, this::field);
    }

    static Optional<Sql> where(SqlRowCondition condition, Function<String, SourceColumnExpression> fields) {
        return switch (condition.operator()) {
            case AND -> {
                List<Sql> parts = condition.parts().stream()
                        .flatMap(part -> where(part, fields).stream())
                        .toList();
                yield parts.isEmpty()
                        ? Optional.empty()
                        : Optional.of(Sql.join(" AND ", parts).within("(", ")"));
            }
            case OR -> {
                List<Sql> parts = condition.parts().stream()
                        .map(part -> where(part, fields).orElse(TRUE))
                        .toList();
                yield Optional.of(
                        parts.isEmpty() ? FALSE : Sql.join(" OR ", parts).within("(", ")"));
            }
            case IS_NULL ->
                Optional.of(fields.apply(condition.column().orElseThrow()).isNull());
            case IS_NOT_NULL ->
                Optional.of(
                        Sql.of(fields.apply(condition.column().orElseThrow()).sql() + " IS NOT NULL"));
            default ->
                Optional.of(fields.apply(condition.column().orElseThrow())
                        .compare(condition.operator().sql(), condition.value().orElseThrow()));
        };
    }

    static Optional<Sql> both(Optional<Sql> one, Optional<Sql> other) {
        return one.isPresent() && other.isPresent()
                ? Optional.of(one.get().plus(" AND ").plus(other.get()))
                : one.or(() -> other);
    }

    /**
     * Selects from the table or query. A user's query becomes a subquery with the condition outside it, where neither an OR nor
     * a LIMIT in the query can change what the condition means.
     *
     * @param inside replaces {@code $CONDITIONS}, for a split column that the query does not select
     */
    Sql select(List<String> expressions, Optional<Sql> where, Optional<Sql> inside) {
        Sql from;
        Optional<Sql> filter = where;
        if (table.isPresent()) {
            from = Sql.of(tableSql);
            // The line break ends any SQL comment at the end of the user's text.
            filter = both(options.where().map(text -> Sql.of("(" + text + "\n)")), where);
        } else {
            Sql query = query(options, inside.orElse(TRUE));
            List<String> all = fields.stream().map(SourceColumnExpression::sql).toList();
            if (where.isEmpty() && expressions.equals(all)) {
                return query;
            }
            String ending = database.dialect().syntax().subqueryEnding(query.text(), where.isEmpty());
            from = query.within(
                    "(", "\n" + ending + ") ladle_source" + (renamed ? " (" + String.join(", ", all) + ")" : ""));
        }
        Sql select = from.within("SELECT " + String.join(", ", expressions) + " FROM ", "");
        return filter.isPresent() ? select.plus(" WHERE ").plus(filter.get()) : select;
    }

    /** Selects no rows, for when only the form of the result matters. */
    Sql selectNothing(List<String> expressions) {
        return select(expressions, Optional.of(FALSE), Optional.empty());
    }

    private static Sql query(TableReadOptions options, Sql conditions) {
        String query = SqlKeywordScanner.withoutTerminator(options.query().orElseThrow());
        List<Sql> parts = new ArrayList<>();
        for (String text : query.split(Pattern.quote(CONDITIONS), -1)) {
            if (!parts.isEmpty()) {
                parts.add(conditions.within("(", ")"));
            }
            parts.add(Sql.of(text));
        }
        return Sql.join("", parts);
    }

    /** The values of the row at an offset, or an empty list if the result has fewer rows. */
    List<Optional<String>> rowAt(List<ColumnType> types, Sql query, long skipped) throws SQLException {
        try (RowCursor cursor = new JdbcCursor(database, types, query)) {
            Row row = new Row(types.size());
            for (long read = 0; read <= skipped; read++) {
                database.checkNotCancelled();
                if (!cursor.next(row)) {
                    return List.of();
                }
            }
            return IntStream.range(0, types.size())
                    .mapToObj(index -> row.isNull(index)
                            ? Optional.<String>empty()
                            : Optional.of(types.get(index).text(row, index)))
                    .toList();
        }
    }
}
