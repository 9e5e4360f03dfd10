package dev.ladle.transfer.cursor;

import dev.ladle.transfer.source.Condition;
import dev.ladle.transfer.source.Source;
import dev.ladle.transfer.source.Split;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.stream.Stream;

/**
 * Tells the parts of an incremental import which rows to deliver and what to note of them.
 *
 * @param whole the values of which every row is delivered, unless they have a pick
 * @param nulls which of the rows with no value are; absent for none
 * @param strayed the rows that are not, whatever their value, as they were delivered before they had one
 * @param picks the values of which only some rows are
 * @param fringe the values whose delivered rows are listed
 * @param holesAround if present, delivered integers are noted, those above this one apart from the rest
 */
public record Selection(
        CheckColumn column,
        Ranges whole,
        Optional<Pick> nulls,
        List<Long> strayed,
        SortedMap<BigDecimal, Pick> picks,
        Identity identity,
        Ranges fringe,
        int rememberedRows,
        OptionalLong holesAround) {
    private static final int MOST_POINTS_IN_SQL = 40;

    /** Holds the rows to deliver, and perhaps others, which a {@link Sieve} turns away. */
    public Condition condition() {
        Condition inRanges = column.within(whole.union(coarse(Ranges.points(picks.keySet()))));
        return nulls.isPresent() ? inRanges.or(Condition.isNull(column.name())) : inRanges;
    }

    boolean selectsNothing() {
        return whole.isEmpty() && nulls.isEmpty() && picks.isEmpty();
    }

    /** The parts in which to read it: none if it selects nothing. */
    public List<Split> splits(Source source) {
        return selectsNothing() ? List.of() : source.splits(condition(), extraColumns(source));
    }

    /** What a sieve needs besides the columns that are written as the source has them. */
    private List<String> extraColumns(Source source) {
        return Stream.concat(Stream.of(column.name()), identity.columns().stream())
                .distinct()
                .filter(name -> !source.schema().columns().contains(source.column(name)))
                .toList();
    }

    static Ranges coarse(Ranges ranges) {
        return ranges.count() > MOST_POINTS_IN_SQL ? ranges.hull() : ranges;
    }

    /**
     * Some of the rows that share a value.
     *
     * @param among if present, no others
     * @param except not these
     */
    public record Pick(Optional<List<Long>> among, List<Long> except) {
        static final Pick ALL = new Pick(Optional.empty(), List.of());
    }
}
