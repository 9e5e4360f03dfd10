package dev.ladle.transfer.cursor;

import java.util.Optional;

/**
 * Describes the rows that one commit delivered, so that a rerun can read them again. It is stored as JSON.
 *
 * @param ranges the check values for which it read every row
 * @param nulls whether it read every row whose check value is NULL
 * @param batch the batch number of its rows in the index, or 0 in version 1
 * @param again the part of its ranges that earlier commits had read too
 * @param singleRows how many rows it picked one by one from outside its ranges, such as late rows
 * @param shared version 1 only: the values to which it added rows, each with the rows delivered before
 * @param nullShare version 1 only: what it did with rows whose check value is, or was, NULL
 */
public record DeliveredRowWindow(
        String epoch,
        CheckColumn column,
        CheckValueRanges ranges,
        boolean nulls,
        int batch,
        Optional<CheckValueRanges> again,
        long singleRows,
        Optional<LegacyCursorState.RowsByValue> shared,
        Optional<LegacyDeliveredRowWindow.NullShare> nullShare) {

    /** The check values at which this window has delivered the rows of an earlier window a second time. */
    public CheckValueRanges rangesReadAgain(DeliveredRowWindow earlier) {
        return epoch.equals(earlier.epoch) ? again.orElse(ranges) : ranges;
    }
}
