package dev.ladle.transfer.load;

import dev.ladle.transfer.pipeline.TransferResult;
import java.util.Map;

/** What became of a load's records, as {@link TransferResult} defines it. Each that reached a row is in one count. */
record RowCounts(long inserted, long updated, long superseded) {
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
}
