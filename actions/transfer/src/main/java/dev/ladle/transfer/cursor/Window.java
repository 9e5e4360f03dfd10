package dev.ladle.transfer.cursor;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The rows that one commit delivered, in a form in which they can be read again.
 *
 * @param epoch that of the cursor that it was read by
 * @param ranges the values that no earlier commit had rows of
 * @param nulls whether it took all rows that have no check value
 * @param shared the values that it added rows to, each with the rows that had been delivered before
 * @param nullShare its part in those that have, or had, no check value
 */
public record Window(
        String epoch, CheckColumn column, Ranges ranges, boolean nulls, Ties shared, Optional<Nulls> nullShare) {
    /** What is left to read where a later start of the cursor has already brought some values. */
    public Window less(Ranges covered, boolean nullsCovered) {
        SortedMap<BigDecimal, List<Long>> left = new TreeMap<>(shared.rows());
        left.keySet().removeIf(covered::contains);
        return new Window(
                epoch,
                column,
                ranges.minus(covered),
                nulls && !nullsCovered,
                new Ties(shared.identity(), left),
                nullShare.map(share -> nullsCovered ? new Nulls(NullRows.NONE, share.strayed()) : share));
    }

    /** All that a cursor has delivered since it started from a seed. Rows that it still expects are not among them. */
    public static Window passedBy(Cursor cursor, CheckColumn check, Cut seed) {
        boolean nulls = check.isBeginning(seed);
        return new Window(
                cursor.epoch(),
                check,
                Ranges.between(seed, cursor.position()).minus(cursor.holes()),
                nulls,
                Ties.NONE,
                cursor.nulls().filter(rows -> nulls).map(rows -> new Nulls(rows, List.of())));
    }

    /**
     * The rows that it delivered without a value.
     *
     * @param strayed the rows in its ranges that it left out, as an earlier commit had delivered them without one
     */
    public record Nulls(NullRows delivered, List<Long> strayed) {}
}
