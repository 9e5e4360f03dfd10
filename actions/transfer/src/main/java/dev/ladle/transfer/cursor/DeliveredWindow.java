package dev.ladle.transfer.cursor;

import java.util.Optional;

/**
 * The rows that one commit delivered, in a form in which they can be read again.
 *
 * @param epoch that of the cursor that it was read by
 * @param ranges the values of which it took every row
 * @param nulls whether it took all rows that have no check value
 * @param batch the number under which the cursor's index lists its rows; 0 in the first format
 * @param again those of its ranges from which earlier commits had delivered rows too
 * @param singleRows how many rows it picked from outside its ranges
 * @param shared in the first format, the values that it added rows to, each with the rows that had been delivered before
 * @param nullShare in the first format, its part in the rows that have, or had, no check value
 */
public record DeliveredWindow(
        String epoch,
        CheckColumn column,
        CheckValueRanges ranges,
        boolean nulls,
        int batch,
        Optional<CheckValueRanges> again,
        long singleRows,
        Optional<VersionOneCursor.Ties> shared,
        Optional<VersionOneWindow.Nulls> nullShare) {

    static DeliveredWindow of(
            String epoch,
            CheckColumn column,
            CheckValueRanges ranges,
            boolean nulls,
            int batch,
            CheckValueRanges again,
            long singleRows) {
        return new DeliveredWindow(
                epoch,
                column,
                ranges,
                nulls,
                batch,
                Optional.of(again),
                singleRows,
                Optional.empty(),
                Optional.empty());
    }

    /** The values from which this window has brought whatever rows an earlier one had. */
    public CheckValueRanges takenAgain(DeliveredWindow earlier) {
        return epoch.equals(earlier.epoch) ? again.orElse(ranges) : ranges;
    }
}
