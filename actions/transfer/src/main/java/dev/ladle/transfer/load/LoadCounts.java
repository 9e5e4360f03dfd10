package dev.ladle.transfer.load;

/**
 * The outcome of one pass over an export's input.
 *
 * @param untraced the records that count as updates, but may have overwritten other records of this export
 */
record LoadCounts(long records, RowCounts rows, long untraced) {
    static LoadCounts ofInserts(long records, long inserted) {
        return new LoadCounts(records, new RowCounts(inserted, 0, 0), 0);
    }
}
