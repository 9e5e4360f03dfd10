package dev.ladle.transfer.exporting;

/**
 * The outcome of one pass over an export's input.
 *
 * @param untraced the records that count as updates, but may have overwritten other records of this export
 */
record Tally(long records, RowCounts rows, long untraced) {
    static Tally ofInserts(long records, long inserted) {
        return new Tally(records, new RowCounts(inserted, 0, 0), 0);
    }
}
