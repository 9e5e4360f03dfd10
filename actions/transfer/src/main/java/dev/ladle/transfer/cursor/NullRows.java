package dev.ladle.transfer.cursor;

import java.util.ArrayList;
import java.util.List;

/**
 * Rows that have no check value.
 *
 * @param rows their fingerprints; none if they are too many to list
 * @param sum that of all their fingerprints, by which a change shows even then
 */
public record NullRows(Identity identity, List<Long> rows, long count, long sum) {
    public static final NullRows NONE = new NullRows(Ties.NONE.identity(), List.of(), 0, 0);

    public NullRows {
        rows = List.copyOf(rows);
    }

    public boolean listed() {
        return rows.size() == count;
    }

    /** Lists rows up to a limit, and only counts them past it. */
    static final class Collector {
        private final Identity identity;
        private final int limit;
        private final List<Long> rows = new ArrayList<>();
        private long count;
        private long sum;

        Collector(Identity identity, int limit) {
            this.identity = identity;
            this.limit = limit;
        }

        void add(long fingerprint) {
            sum += fingerprint;
            if (++count <= limit) {
                rows.add(fingerprint);
            }
        }

        void add(NullRows more) {
            sum += more.sum;
            count += more.count;
            if (count <= limit) {
                rows.addAll(more.rows);
            }
        }

        NullRows result() {
            return new NullRows(identity, rows.size() == count ? rows : List.of(), count, sum);
        }
    }
}
