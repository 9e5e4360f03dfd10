package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.DeliveryIndex;
import dev.ladle.transfer.cursor.index.DeliveryIndexEntry;
import dev.ladle.transfer.cursor.index.DeliveryIndexSegment;
import dev.ladle.transfer.error.TransferException;
import java.io.IOException;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Selects the rows of an earlier window again, and none that another commit has delivered or will deliver.
 *
 * @param later the windows that the same cursor has committed since, oldest first
 * @param present the check values whose rows are already back in the destination
 * @param nullsPresent whether the rows with a NULL check value are already back
 */
public record DeliveredRowReplay(
        DeliveredRowWindow window, List<DeliveredRowWindow> later, CheckValueRanges present, boolean nullsPresent) {

    /** Selects the rows, given the current state of the window's cursor. */
    public IncrementalRowSelection select(IncrementalImportContext context, Optional<IncrementalCursorState> cursor)
            throws IOException {
        Optional<IncrementalCursorState> own =
                cursor.filter(found -> found.epoch().equals(window.epoch()));
        SourceIndexComparer indexed = SourceIndexComparer.open(
                context,
                own.orElseGet(() ->
                        IncrementalCursorState.startingAt(context.check(), CheckValueBound.LOWEST, Optional.empty())));
        LegacyDeliveredRowWindow first = new LegacyDeliveredRowWindow(window, sameEpoch());
        CheckValueRanges ranges = window.ranges().union(first.sharedValues()).minus(present);
        boolean nulls = (window.nulls() || first.hasNulls()) && !nullsPresent;
        if (own.isEmpty() || (indexed.rebuilt() && own.get().unconverted().isEmpty())) {
            requireNoSingleRows(context);
        }
        try (RowSelectionBuilder selection = new RowSelectionBuilder(indexed)) {
            first.excludeOthers(indexed, ranges, nulls, selection);
            if (own.isEmpty()) {
                selection.selectAll(ranges);
                return selection.build(CheckValueRanges.NONE, nulls, DeliveryIndexEntry.LOWEST);
            }
            CheckValueRanges sought = own.get().covered().union(ranges).minus(present);
            NavigableSet<Integer> segments = indexed.segmentsIn(ranges);
            IntStream.rangeClosed(DeliveryIndex.NULLS + 1, indexed.index().top())
                    .filter(number -> holdsBatch(indexed.index().segment(number)))
                    .forEach(segments::add);
            DeliveredRowMatcher.Listener listener =
                    new OwnRows(window, indexed.check().ordinals(), selection, ranges, nulls);
            if (!nullsPresent) {
                indexed.compareNulls(listener);
            }
            indexed.compare(segments, number -> indexed.range(number).intersect(sought), listener);
            return selection.build(sought, false, own.get().settled());
        }
    }

    private List<DeliveredRowWindow> sameEpoch() {
        return later.stream()
                .filter(next -> next.epoch().equals(window.epoch()))
                .toList();
    }

    private boolean holdsBatch(DeliveryIndexSegment segment) {
        return window.batch() > 0 && segment.batches().holds(window.batch());
    }

    /** Fails if late rows are involved, since only the lost index could tell which commit delivered them. */
    private void requireNoSingleRows(IncrementalImportContext context) {
        if (!window.ranges().minus(present).isEmpty() || present.isEmpty()) {
            long late = window.singleRows()
                    + sameEpoch().stream()
                            .mapToLong(DeliveredRowWindow::singleRows)
                            .sum();
            if (late > 0 && context.limits().doubt() == UncertainDeliveryPolicy.STOP) {
                throw new TransferException("This import and those after it brought " + late
                        + " rows that were late, and"
                        + " the cursor has since been set or lost, so Ladle cannot tell which of them to read again."
                        + " To read all rows in the ranges of check values that this import read, give -D "
                        + UncertainDeliveryPolicy.SETTING
                        + "=import, which may repeat or miss late rows.");
            }
        }
    }

    /** Picks the rows that the index lists under the window's batch number. */
    private record OwnRows(
            DeliveredRowWindow window,
            CheckValueOrdinals ordinals,
            RowSelectionBuilder selection,
            CheckValueRanges ranges,
            boolean nulls)
            implements DeliveredRowMatcher.Listener {

        @Override
        public void segment(int number) {
            selection.segment(number);
        }

        @Override
        public void missing(DeliveryIndexEntry row, boolean byKey) {
            selection.skip(row);
        }

        @Override
        public void known(DeliveryIndexEntry row, boolean byKey, @Nullable DeliveryIndexEntry delivered) {
            if (isOwn(row.value(), delivered == null ? 0 : delivered.batch())) {
                selection.pick(row, byKey);
            } else {
                selection.skip(row);
            }
        }

        @Override
        public void vanished(DeliveryIndexEntry delivered, boolean deleted) {
            selection.skip(delivered);
        }

        private boolean isOwn(long value, int batch) {
            if (batch == 0) {
                return value == DeliveryIndexEntry.NULL ? nulls : ordinals.within(ranges, value);
            }
            return batch == window.batch()
                    || (batch < window.batch() && ordinals.within(window.again().orElse(CheckValueRanges.NONE), value));
        }
    }
}
