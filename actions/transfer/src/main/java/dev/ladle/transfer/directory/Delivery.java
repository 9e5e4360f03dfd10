package dev.ladle.transfer.directory;

import dev.ladle.transfer.cursor.CheckValueRanges;
import dev.ladle.transfer.cursor.CursorState;
import dev.ladle.transfer.cursor.DeliveredWindow;
import java.util.List;
import java.util.Optional;

/**
 * The rows that an import has staged, and what they mean for its cursor.
 *
 * @param read the check values that were looked at
 * @param cursor where the cursor stands once they are committed
 */
record Delivery(
        List<PartWork.Result> parts,
        CheckValueRanges read,
        Optional<DeliveredWindow> window,
        Optional<CursorState> cursor) {
    long rows() {
        return parts.stream().mapToLong(PartWork.Result::written).sum();
    }
}
