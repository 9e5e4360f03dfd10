package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.IndexEntry;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The lists by which windows of the first stored format share a check value. A window of today's format has none.
 *
 * @param later the windows that its cursor has committed since, oldest first
 */
public record VersionOneWindow(DeliveredWindow window, List<DeliveredWindow> later) {

    /** The values below its ranges to which it added rows. */
    CheckValueRanges sharedValues() {
        return CheckValueRanges.points(
                window.shared().map(ties -> ties.rows().keySet()).orElse(Set.of()));
    }

    boolean hasNulls() {
        return window.nullShare().filter(share -> share.delivered().count() > 0).isPresent();
    }

    /** Excludes the rows in some ranges that were delivered by other commits of the first format. */
    void excludeOthers(IndexedSource indexed, CheckValueRanges ranges, boolean nulls, RowSelectionBuilder selection)
            throws IOException {
        if (window.shared().isEmpty()) {
            return;
        }
        CheckColumn check = indexed.check();
        VersionOneCursor.Identity identity = window.shared().get().identity();
        VersionOneRows before =
                new VersionOneRows(indexed, identity, window.shared().get().byOrdinal(check));
        // The first list of a value's rows that was made after the window holds just those delivered up to its end.
        Map<Long, List<Long>> lists = new HashMap<>();
        later.stream()
                .flatMap(next -> next.shared().stream())
                .forEach(ties -> ties.byOrdinal(check).forEach(lists::putIfAbsent));
        window.nullShare()
                .map(Nulls::delivered)
                .filter(VersionOneCursor.NullRows::listed)
                .ifPresent(rows -> lists.put(IndexEntry.NULL, rows.rows()));
        VersionOneRows after = new VersionOneRows(indexed, identity, lists);
        Set<Long> formerNulls =
                new HashSet<>(window.nullShare().map(Nulls::strayed).orElse(List.of()));
        before.read(ranges, nulls, (row, fingerprint) -> {
            boolean cameLater = after.hasList(row.value()) && !after.take(row.value(), fingerprint);
            if (cameLater || before.take(row.value(), fingerprint) || formerNulls.contains(fingerprint)) {
                selection.exclude(row, indexed.identity().declared());
            }
        });
    }

    /**
     * The rows that a window delivered without a value.
     *
     * @param strayed the rows in its ranges that it left out, as an earlier commit had delivered them without one
     */
    public record Nulls(VersionOneCursor.NullRows delivered, List<Long> strayed) {}
}
