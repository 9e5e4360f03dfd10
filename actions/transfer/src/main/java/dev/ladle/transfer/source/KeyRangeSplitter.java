package dev.ladle.transfer.source;

import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.work.TransferContext;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Divides a source into ranges of its key. The first range has no lower limit and takes the NULLs, the last has no upper limit,
 * and each starts where the one before ends. So the cuts affect only the balance, never which rows are read.
 */
final class KeyRangeSplitter {
    static final int MOST_SPLITS = 10_000;

    private final SourceTableOrQuery relation;
    private final TableReadOptions options;
    private final SplitKey key;
    private final String name;
    private final boolean mayBeNull;
    private final TransferContext context;

    /** Only a primary key is trusted to have no NULLs, since the NOT NULL of a view or foreign table may be wrong. */
    KeyRangeSplitter(SourceTableOrQuery relation, String name, List<String> primaryKey, TransferContext context)
            throws SQLException {
        this.relation = relation;
        this.options = relation.options();
        this.key = SplitKey.of(relation, name);
        this.name = name;
        Column column = key.field().type().column();
        this.mayBeNull = column.nullable() || !primaryKey.contains(column.name());
        this.context = context;
    }

    /** The ranges for the rows that meet a condition. They refer to the key by the name that the user typed. */
    List<SqlRowCondition> ranges(Optional<Sql> where) throws SQLException {
        Optional<SourceTableStatistics.Bounds> stated = statedBounds();
        if (stated.isPresent()
                && stated.get().low().isEmpty()
                && stated.get().high().isEmpty()) {
            return List.of(SqlRowCondition.isNull(name));
        }
        Optional<String> low = stated.flatMap(SourceTableStatistics.Bounds::low);
        Optional<String> high = stated.flatMap(SourceTableStatistics.Bounds::high);
        List<String> cuts = List.of();
        if (isDivided()) {
            SourceTableStatistics rows = new SourceTableStatistics(relation, where);
            cuts = cuts(
                    key.inside()
                            ? rows
                            : key.where(range(low, Optional.empty(), high))
                                    .map(rows::where)
                                    .orElse(rows),
                    stated);
        }
        List<SqlRowCondition> ranges = new ArrayList<>();
        for (int index = 0; index <= cuts.size(); index++) {
            boolean last = index == cuts.size();
            SqlRowCondition range = range(
                    index == 0 ? low : Optional.of(cuts.get(index - 1)),
                    last ? Optional.empty() : Optional.of(cuts.get(index)),
                    last ? high : Optional.empty());
            boolean takesNulls = index == 0 && mayBeNull && !range.parts().isEmpty();
            ranges.add(takesNulls ? range.or(SqlRowCondition.isNull(name)) : range);
        }
        return ranges;
    }

    private boolean isDivided() {
        if (options.mappers() <= 1 && options.splitLimit().isEmpty()) {
            return false;
        }
        Optional<String> hazard = key.field().type().comparison().isEmpty()
                ? Optional.of("its values have no order")
                : key.hazard(options);
        hazard.ifPresent(reason -> context.warn("Reading in one part and not split by " + name + ": " + reason + "."));
        return hazard.isEmpty();
    }

    private SqlRowCondition range(Optional<String> from, Optional<String> below, Optional<String> upTo) {
        List<SqlRowCondition> limits = new ArrayList<>();
        from.ifPresent(value -> limits.add(SqlRowCondition.atLeast(name, value)));
        below.ifPresent(value -> limits.add(SqlRowCondition.below(name, value)));
        upTo.ifPresent(value -> limits.add(SqlRowCondition.atMost(name, value)));
        return SqlRowCondition.and(limits);
    }

    private Optional<SourceTableStatistics.Bounds> statedBounds() {
        Database database = relation.database();
        return options.boundaryQuery().map(query -> {
            List<Optional<String>> row = database.explained(
                    "Cannot run " + TransferOption.BOUNDARY_QUERY, () -> SourceTableOrQuery.firstRow(database, query));
            if (row.size() != 2) {
                throw new TransferException(
                        TransferOption.BOUNDARY_QUERY + " must give one row with the lowest and highest " + name
                                + ", but it gave " + (row.isEmpty() ? "no row." : row.size() + " columns."));
            }
            return new SourceTableStatistics.Bounds(row.get(0), row.get(1));
        });
    }

    private List<String> cuts(SourceTableStatistics rows, Optional<SourceTableStatistics.Bounds> stated)
            throws SQLException {
        Kind kind = key.field().type().kind();
        if (SplitKeyIntegerMapping.suits(kind)) {
            SourceTableStatistics.Bounds bounds = stated.isPresent() ? stated.get() : rows.bounds(key.field());
            if (bounds.low().isEmpty() || bounds.high().isEmpty()) {
                return List.of();
            }
            Optional<SplitKeyIntegerMapping> axis = SplitKeyIntegerMapping.between(
                    kind, bounds.low().get(), bounds.high().get());
            if (axis.isPresent()) {
                return steps(axis.get(), rows).stream()
                        .map(axis.get().spelling())
                        .distinct()
                        .toList();
            }
        }
        return key.inside() ? List.of() : quantiles(rows);
    }

    private List<BigInteger> steps(SplitKeyIntegerMapping axis, SourceTableStatistics rows) throws SQLException {
        if (options.splitLimit().orElse(0) > 0) {
            BigInteger needed = axis.rangesWithin(options.splitLimit().getAsLong());
            if (needed.compareTo(BigInteger.valueOf(MOST_SPLITS)) > 0) {
                throw new TransferException(TransferOption.SPLIT_LIMIT + " "
                        + options.splitLimit().getAsLong() + " would make " + needed + " splits of " + name
                        + ", and an import has at most " + MOST_SPLITS + ". Raise the limit.");
            }
            return axis.evenCuts(Math.max(needed.intValueExact(), Math.max(options.mappers(), 1)));
        }
        List<BigInteger> even = axis.evenCuts(options.mappers());
        if (even.isEmpty() || key.inside()) {
            return even;
        }
        // The highest value may be the maximum of its type, so the last range is inclusive instead of adding one.
        return new SplitBalancer((from, to) -> rows.where(
                                key.field().compare(">=", axis.spelling().apply(from)))
                        .where(key.field()
                                .compare(
                                        to.compareTo(axis.high()) > 0 ? "<=" : "<",
                                        axis.spelling().apply(to.min(axis.high()))))
                        .estimate()
                        .orElse(0))
                .improve(axis, even);
    }

    /** Each cut is searched for above the previous one, so that they ascend in the database's own collation. */
    private List<String> quantiles(SourceTableStatistics rows) throws SQLException {
        long count = rows.where(Sql.of(key.field().sql() + " IS NOT NULL")).count();
        long share = Math.max(1, (count + options.mappers() / 2) / Math.max(options.mappers(), 1));
        List<String> cuts = new ArrayList<>();
        while (cuts.size() < options.mappers() - 1) {
            Optional<String> next = cuts.isEmpty()
                    ? rows.valueAt(key.field(), share)
                    : rows.where(key.field().compare(">", cuts.get(cuts.size() - 1)))
                            .valueAt(key.field(), share - 1);
            if (next.isEmpty()) {
                break;
            }
            cuts.add(next.get());
        }
        return cuts;
    }
}
