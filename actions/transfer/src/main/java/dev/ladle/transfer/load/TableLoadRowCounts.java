package dev.ladle.transfer.load;

import dev.ladle.transfer.pipeline.TransferResult;
import java.util.Map;

/** What became of a load's records, as {@link TransferResult} defines it. Each that reached a row is in one count. */
record TableLoadRowCounts(long inserted, long updated, long superseded) {
    long total() {
        return inserted + updated + superseded;
    }

    Map<String, Long> asCounters() {
        return Map.of(
                TransferResult.INSERTED,
                inserted,
                TransferResult.UPDATED,
                updated,
                TransferResult.SUPERSEDED,
                superseded);
    }

    /**
     * The outcome of one pass over an export's input.
     *
     * @param untraced the records that count as updates, but may have overwritten other records of this export
     */
    record LoadCounts(long records, TableLoadRowCounts rows, long untraced) {
        static LoadCounts ofInserts(long records, long inserted) {
            return new LoadCounts(records, new TableLoadRowCounts(inserted, 0, 0), 0);
        }
    }
}
