package dev.ladle.transfer.cursor.index;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import java.util.List;
import java.util.Optional;

/**
 * The delivered rows of one range of check values, which ends where the next segment starts.
 *
 * @param from the ordinal at which the range starts
 * @param checksum the sum of the {@link DeliveryIndexEntry#mix hashes} of its rows' ordinals
 * @param distinct whether no two of its rows share a check value
 * @param pages the names of the pages in the job store that hold its entries, unless those are inline
 * @param inline its encoded entries, if they are small enough to store in the cursor itself
 */
public record DeliveryIndexSegment(
        long from,
        long rows,
        long checksum,
        boolean distinct,
        Span values,
        Span keys,
        Span batches,
        List<String> pages,
        Optional<String> inline) {

    public DeliveryIndexSegment {
        pages = List.copyOf(pages);
    }

    static DeliveryIndexSegment empty(long from) {
        return new DeliveryIndexSegment(from, 0, 0, true, Span.NONE, Span.NONE, Span.NONE, List.of(), Optional.empty());
    }

    /** Whether it has exactly one row for each ordinal from its first to its last. */
    public boolean dense() {
        return rows > 0 && distinct && values.greatest() - values.least() == rows - 1;
    }

    /** The least and the greatest of some numbers. */
    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    @JsonPropertyOrder({"least", "greatest"})
    public record Span(long least, long greatest) {
        static final Span NONE = new Span(0, -1);

        public boolean holds(long number) {
            return least <= number && number <= greatest;
        }
    }
}
