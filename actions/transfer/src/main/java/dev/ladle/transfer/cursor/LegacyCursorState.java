package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.DeliveryIndex;
import dev.ladle.transfer.cursor.index.DeliveryIndexEntry;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

/**
 * A cursor of stored version 1, which listed only the rows near its position. Its next run builds an index from it.
 *
 * @param heldBack whether rows above the position were left for a later run
 * @param holes ranges of integers below the position from which no row has been delivered
 * @param fringe ranges below the position in which only the rows in {@code seen} have been delivered
 * @param crowd a value at the lower end of the fringe that had too many rows to list
 * @param nulls the delivered rows whose check value is NULL; absent before the first run
 */
public record LegacyCursorState(
        String epoch,
        CheckColumn column,
        Optional<String> seed,
        CheckValueBound position,
        boolean heldBack,
        CheckValueRanges holes,
        CheckValueRanges fringe,
        RowsByValue seen,
        Optional<CountedValue> crowd,
        Optional<NullRows> nulls) {

    IncrementalCursorState upgraded() {
        CheckValueBound start = seed.map(column::start).filter(position::above).orElse(CheckValueBound.LOWEST);
        return new IncrementalCursorState(
                IncrementalCursorState.VERSION,
                epoch,
                "",
                column,
                seed,
                position,
                CheckValueRanges.between(start, position).union(holes).union(fringe),
                0,
                Optional.empty(),
                DeliveryIndex.EMPTY,
                column.ordinals().of(fringe.start().min(position)),
                SegmentComparisonPosition.START,
                Optional.empty(),
                Optional.of(this));
    }

    /** Computes the index entries of those rows in the source that this cursor counts as delivered. */
    void listDelivered(SourceIndexComparer indexed, Consumer<DeliveryIndexEntry> each) throws IOException {
        IncrementalImportContext context = indexed.context();
        CheckValueRanges listed = fringe.minus(holes);
        CheckValueRanges whole =
                indexed.cursor().covered().minus(holes).minus(fringe).minus(crowdToDeliverAgain(context));
        indexed.scan(whole, false, each);

        LegacyCursorFingerprints rows = new LegacyCursorFingerprints(indexed, seen.identity(), seen.byOrdinal(column));
        rows.read(listed, false, (entry, fingerprint) -> {
            if (rows.take(entry.value(), fingerprint)) {
                each.accept(entry);
            }
        });
        if (nulls.isPresent()) {
            listNulls(
                    indexed,
                    nulls.get(),
                    CheckValueRanges.above(CheckValueBound.LOWEST).minus(whole),
                    each);
        }
    }

    private CheckValueRanges crowdToDeliverAgain(IncrementalImportContext context) {
        if (crowd.isEmpty()) {
            return CheckValueRanges.NONE;
        }
        CheckValueRanges value = CheckValueRanges.points(List.of(crowd.get().value()));
        boolean wasFilling = column.byClock()
                && position.equals(CheckValueBound.after(crowd.get().value()));
        String place = column.name() + " = " + column.scale().format(crowd.get().value());
        return (context.merged() && wasFilling)
                        || (context.count(value) > crowd.get().rows() && deliversAgain(context, place))
                ? value
                : CheckValueRanges.NONE;
    }

    /** A listed row that has since got a value is still entered under NULL, so that it is not delivered again. */
    private void listNulls(
            SourceIndexComparer indexed,
            NullRows delivered,
            CheckValueRanges elsewhere,
            Consumer<DeliveryIndexEntry> each)
            throws IOException {
        IncrementalImportContext context = indexed.context();
        LegacyCursorFingerprints rows = new LegacyCursorFingerprints(
                indexed, delivered.identity(), Map.of(DeliveryIndexEntry.NULL, delivered.rows()));
        if (!delivered.listed()) {
            LongSummaryStatistics present = new LongSummaryStatistics();
            rows.read(CheckValueRanges.NONE, true, (entry, fingerprint) -> present.accept(fingerprint));
            if (present.getSum() == delivered.sum() || !deliversAgain(context, "a NULL " + column.name())) {
                indexed.scan(CheckValueRanges.NONE, true, each);
            }
            return;
        }
        ObjLongConsumer<DeliveryIndexEntry> listed = (entry, fingerprint) -> {
            if (rows.take(DeliveryIndexEntry.NULL, fingerprint)) {
                each.accept(new DeliveryIndexEntry(DeliveryIndexEntry.NULL, entry.key(), entry.content(), 0));
            }
        };
        rows.read(CheckValueRanges.NONE, context.nullable(), listed);
        if (rows.anyLeft() && delivered.identity().keyed() && !column.byClock() && !context.merged()) {
            rows.read(elsewhere, false, listed);
        }
    }

    private static boolean deliversAgain(IncrementalImportContext context, String place) {
        return context.merged()
                || context.importsOrStops(() -> "The rows with " + place + " have changed, and an earlier version of"
                        + " Ladle recorded only"
                        + " how many there were.");
    }

    /** The columns that are hashed. If they are {@code keyed}, a new fingerprint always means a row to deliver. */
    record FingerprintColumns(List<String> columns, boolean keyed) {}

    /** The {@link RowFingerprinter fingerprints} of rows, by check value. A row that occurs twice is listed twice. */
    record RowsByValue(FingerprintColumns identity, SortedMap<BigDecimal, List<Long>> rows) {
        Map<Long, List<Long>> byOrdinal(CheckColumn column) {
            Map<Long, List<Long>> lists = new HashMap<>();
            rows.forEach((value, fingerprints) -> lists.computeIfAbsent(
                            column.ordinals().of(value), ordinal -> new ArrayList<>())
                    .addAll(fingerprints));
            return lists;
        }
    }

    /** A check value with the number of its rows that have been delivered. */
    record CountedValue(BigDecimal value, long rows) {}

    /**
     * Rows whose check value is NULL.
     *
     * @param rows their fingerprints, or none if they were too many to list
     * @param sum the sum of all their fingerprints
     */
    record NullRows(FingerprintColumns identity, List<Long> rows, long count, long sum) {
        boolean listed() {
            return rows.size() == count;
        }
    }
}
