package dev.ladle.transfer.load;

/**
 * What became of an export's records. Each record that reached a row is in one of these counts.
 *
 * @param inserted the rows that are new
 * @param updated the keys whose rows were there before, whether or not a value changed
 * @param superseded the records that a later record for the same row overwrote
 */
public record RowCounts(long inserted, long updated, long superseded) {
    long total() {
        return inserted + updated + superseded;
    }
}
