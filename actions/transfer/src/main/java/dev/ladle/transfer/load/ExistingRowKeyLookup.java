package dev.ladle.transfer.load;

import dev.ladle.transfer.cursor.RowFingerprinter;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.JdbcCursor;
import dev.ladle.transfer.database.RowCursor;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import java.math.BigDecimal;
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

/** Finds the rows that have the keys of some records. The database compares, so its collations and types hold. */
final class ExistingRowKeyLookup {
    /** Few enough for every database's limits on parameters and on the depth of an expression. */
    private static final int VALUES_PER_QUERY = 200;

    private static final Pattern TEXT_TYPES = Pattern.compile("(?i).*(char|text).*");

    static final Set<Kind> ONE_SPELLING = Set.of(Kind.INT, Kind.LONG, Kind.DATE);
    private static final Set<Kind> NUMBERS = Set.of(Kind.INT, Kind.LONG, Kind.DECIMAL);

    private final TableLoadSqlBuilder statements;
    private final List<List<Integer>> keys;
    private final List<ColumnType> identity;
    private final boolean spelledOneWay;
    private final RowFingerprinter fingerprinter;
    private long queries;

    ExistingRowKeyLookup(TableLoadSqlBuilder statements, UpdateKeyMatching matching) {
        this.statements = statements;
        keys = matching.keys();
        identity = keys.stream()
                .flatMap(List::stream)
                .distinct()
                .map(statements.types()::get)
                .toList();
        spelledOneWay = keys.size() == 1
                && matching.untraceableKeys().isEmpty()
                && identity.stream().allMatch(type -> ONE_SPELLING.contains(type.kind()));
        fingerprinter = new RowFingerprinter(identity.size());
    }

    /** Whether a column keeps its values as they were written, and a collation may take different ones for equal. */
    static boolean isText(ColumnType type) {
        return TEXT_TYPES.matcher(type.column().typeName()).matches();
    }

    /** A value as text, without the blanks that only fill up a {@code CHAR}. */
    static String unpadded(ColumnType type, Row row, int column) {
        return type.unpadded(type.text(row, column));
    }

    /** Whether the record has a key without a NULL in it. */
    boolean canMatch(Row record) {
        return keys.stream().anyMatch(key -> isComplete(record, key));
    }

    /** A fingerprint of the stored keys of each row that is found. Rows that agree in all keys count as one. If a
     * record's own bytes identify its row, the database is not asked, and the row is taken to be there.
     */
    Set<Long> rowsOf(List<Row> records) throws SQLException {
        return rowsOf(records, Optional.empty());
    }

    /**
     * If a record leaves a numeric key to the database, returns an SQL condition that holds for the present rows, and for
     * no row that the database numbers from now on.
     */
    Optional<String> beforeGeneratedNumbers(List<Row> records) throws SQLException {
        Database database = statements.database();
        for (int column : keys.stream().flatMap(List::stream).toList()) {
            ColumnType type = statements.types().get(column);
            if (NUMBERS.contains(type.kind())
                    && !type.column().nullable()
                    && records.stream().anyMatch(record -> record.isNull(column))) {
                String name = database.quote(type.name());
                List<String> highest = database.strings(
                        "SELECT COALESCE(MAX(" + name + "), 0) FROM " + database.sql(statements.table()));
                return Optional.of(name + " <= " + new BigDecimal(highest.get(0)).toPlainString());
            }
        }
        return Optional.empty();
    }

    /** With an SQL condition that the rows must meet, the database is always asked. */
    Set<Long> rowsOf(List<Row> records, Optional<String> condition) throws SQLException {
        Set<Long> found = new HashSet<>();
        Row row = new Row(identity.size());
        for (List<Integer> key : keys) {
            List<Row> keyed =
                    records.stream().filter(record -> isComplete(record, key)).toList();
            if (spelledOneWay && condition.isEmpty()) {
                for (Row record : keyed) {
                    row.clear();
                    key.forEach(column -> row.addFrom(record, column));
                    found.add(fingerprinter.of(row));
                }
                continue;
            }
            found.addAll(storedKeys(key, keyed, condition, fingerprinter::of));
        }
        return found;
    }

    /** What a function makes of the stored key of each row that has the only key of one of these records. */
    <T> Set<T> storedKeys(List<Row> records, Function<Row, T> function) throws SQLException {
        return storedKeys(keys.get(0), records, Optional.empty(), function);
    }

    private <T> Set<T> storedKeys(
            List<Integer> key, List<Row> records, Optional<String> condition, Function<Row, T> function)
            throws SQLException {
        Set<T> found = new HashSet<>();
        Row row = new Row(identity.size());
        int step = Math.max(1, VALUES_PER_QUERY / key.size());
        for (int from = 0; from < records.size(); from += step) {
            Sql query = query(key, records.subList(from, Math.min(from + step, records.size())), condition);
            try (RowCursor rows = new JdbcCursor(statements.database(), identity, query)) {
                while (rows.next(row)) {
                    found.add(function.apply(row));
                }
            }
        }
        return found;
    }

    private static boolean isComplete(Row record, List<Integer> key) {
        return key.stream().noneMatch(record::isNull);
    }

    private Sql query(List<Integer> key, List<Row> records, Optional<String> condition) throws SQLException {
        Database database = statements.database();
        List<String> names = database.quote(statements.types());
        List<Sql> matches = new ArrayList<>();
        for (Row record : records) {
            List<Sql> tests = new ArrayList<>();
            for (int column : key) {
                ColumnType type = statements.types().get(column);
                tests.add(Sql.of(type.placeholder(), type.parameter(type.text(record, column)))
                        .within(names.get(column) + " = ", ""));
            }
            matches.add(Sql.join(" AND ", tests));
        }
        List<String> grouped = database.quote(identity);
        String selected = IntStream.range(0, identity.size())
                .mapToObj(at -> identity.get(at).selection().apply(grouped.get(at)))
                .collect(Collectors.joining(", "));
        // The number keeps the database from reusing a plan that scans the table, made while that was still small.
        return Sql.join(" OR ", matches)
                .within(
                        "SELECT " + selected + " /* lookup " + ++queries + " */ FROM "
                                + database.sql(statements.table()) + " WHERE (",
                        ")" + condition.map(" AND "::concat).orElse("") + " GROUP BY " + String.join(", ", grouped));
    }
}
