package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.DeliveryIndexEntry;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Interprets the lists with which version 1 recorded how windows share a check value. Newer windows have none.
 *
 * @param later the windows that the same cursor has committed since, oldest first
 */
record LegacyDeliveredRowWindow(DeliveredRowWindow window, List<DeliveredRowWindow> later) {

    /** The values below the window's ranges to which it added rows. */
    CheckValueRanges sharedValues() {
        return CheckValueRanges.points(
                window.shared().map(ties -> ties.rows().keySet()).orElse(Set.of()));
    }

    boolean hasNulls() {
        return window.nullShare().filter(share -> share.delivered().count() > 0).isPresent();
    }

    /** Excludes the rows in the ranges that other version 1 commits delivered. */
    void excludeOthers(
            SourceIndexComparer indexed, CheckValueRanges ranges, boolean nulls, RowSelectionBuilder selection)
            throws IOException {
        if (window.shared().isEmpty()) {
            return;
        }
        CheckColumn check = indexed.check();
        LegacyCursorState.FingerprintColumns identity = window.shared().get().identity();
        LegacyCursorFingerprints before = new LegacyCursorFingerprints(
                indexed, identity, window.shared().get().byOrdinal(check));
        // The first later window that lists a value's rows lists exactly those that were delivered by the end of this
        // one.
        Map<Long, List<Long>> lists = new HashMap<>();
        later.stream()
                .flatMap(next -> next.shared().stream())
                .forEach(ties -> ties.byOrdinal(check).forEach(lists::putIfAbsent));
        window.nullShare()
                .map(NullShare::delivered)
                .filter(LegacyCursorState.NullRows::listed)
                .ifPresent(rows -> lists.put(DeliveryIndexEntry.NULL, rows.rows()));
        LegacyCursorFingerprints after = new LegacyCursorFingerprints(indexed, identity, lists);
        Set<Long> formerNulls =
                new HashSet<>(window.nullShare().map(NullShare::strayed).orElse(List.of()));
        before.read(ranges, nulls, (row, fingerprint) -> {
            boolean cameLater = after.hasList(row.value()) && !after.take(row.value(), fingerprint);
            if (cameLater || before.take(row.value(), fingerprint) || formerNulls.contains(fingerprint)) {
                selection.exclude(row, indexed.identity().declared());
            }
        });
    }

    /**
     * What a window did with NULL check values.
     *
     * @param strayed the rows in its ranges that it left out, as an earlier commit had delivered them with a NULL
     */
    record NullShare(LegacyCursorState.NullRows delivered, List<Long> strayed) {}
}
