package dev.ladle.transfer.source;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.row.Kind;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Counts, extremes and quantiles of the rows that meet a condition. The database does all the sorting. */
record SourceTableStatistics(SourceTableOrQuery relation, Optional<Sql> where) {
    /** The kinds that can use MIN and MAX. Some other types lack those, or sort differently in them. */
    private static final Set<Kind> AGGREGATED = EnumSet.of(
            Kind.INT, Kind.LONG, Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE, Kind.DATE, Kind.TIME, Kind.TIMESTAMP);

    SourceTableStatistics where(Sql more) {
        return new SourceTableStatistics(relation, SourceTableOrQuery.both(where, Optional.of(more)));
    }

    long count() throws SQLException {
        Database database = relation.database();
        try (PreparedStatement statement =
                        database.prepare(select(database.dialect().syntax().countRows()));
                ResultSet result = statement.executeQuery()) {
            result.next();
            return result.getLong(1);
        }
    }

    OptionalLong estimate() throws SQLException {
        Database database = relation.database();
        return database.dialect().reading().estimate(database, select("1"));
    }

    Optional<String> min(SourceColumnExpression field) throws SQLException {
        return isAggregated(field) ? aggregates(field, "MIN").get(0) : sorted(field, "", 0);
    }

    Optional<String> max(SourceColumnExpression field) throws SQLException {
        return isAggregated(field) ? aggregates(field, "MAX").get(0) : sorted(field, " DESC", 0);
    }

    /** Finds both in one query, if the type allows it. */
    Bounds bounds(SourceColumnExpression field) throws SQLException {
        if (!isAggregated(field)) {
            return new Bounds(min(field), max(field));
        }
        List<Optional<String>> both = aggregates(field, "MIN", "MAX");
        return new Bounds(both.get(0), both.get(1));
    }

    /** The value at an offset in ascending order. */
    Optional<String> valueAt(SourceColumnExpression field, long skipped) throws SQLException {
        return sorted(field, "", skipped);
    }

    private static boolean isAggregated(SourceColumnExpression field) {
        return AGGREGATED.contains(field.type().kind());
    }

    private List<Optional<String>> aggregates(SourceColumnExpression field, String... functions) throws SQLException {
        String expressions = Stream.of(functions)
                .map(function -> field.type().selection().apply(function + "(" + field.sql() + ")"))
                .collect(Collectors.joining(", "));
        return relation.rowAt(Collections.nCopies(functions.length, field.type()), select(expressions), 0);
    }

    private Optional<String> sorted(SourceColumnExpression field, String direction, long skipped) throws SQLException {
        // Without an alias, the selected text would get the column's name, and ORDER BY would sort by that text.
        Sql ordered = where(Sql.of(field.sql() + " IS NOT NULL"))
                .select(field.selection() + " AS ladle_value")
                .plus(" ORDER BY " + field.sql() + direction);
        Optional<Sql> limited = relation.database().dialect().syntax().rowAt(ordered, skipped);
        return relation
                .rowAt(List.of(field.type()), limited.orElse(ordered), limited.isPresent() ? 0 : skipped)
                .stream()
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** There is always a condition, because that tells the relation that the order of its rows does not matter. */
    private Sql select(String expressions) {
        return relation.select(List.of(expressions), where.or(() -> Optional.of(Sql.of("1 = 1"))), Optional.empty());
    }

    /** The lowest and highest value; absent where there is none. */
    record Bounds(Optional<String> low, Optional<String> high) {}
}
