package dev.ladle.transfer.cursor.index;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.stream.LongStream;

/** A multiset of rows, as a digest of eight bytes each, from which rows are removed as they are found. */
public final class RowDigestMultiset {
    private final long[] digests;
    private final BitSet taken = new BitSet();

    /** Reads what a {@link Builder} made. */
    public RowDigestMultiset(String text) {
        LongBuffer numbers = ByteBuffer.wrap(Base64.getDecoder().decode(text)).asLongBuffer();
        digests = new long[numbers.remaining()];
        numbers.get(digests);
    }

    /** Removes one occurrence of a row. Returns false if there is none left. */
    public boolean take(DeliveryIndexEntry row) {
        return digests.length > 0 && (take(digest(row)) || take(digest(row.withoutContent())));
    }

    private boolean take(long digest) {
        int low = 0;
        for (int high = digests.length; low < high; ) {
            int middle = (low + high) >>> 1;
            if (digests[middle] < digest) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        if (low == digests.length || digests[low] != digest) {
            return false;
        }
        int free = taken.nextClearBit(low);
        boolean left = free < digests.length && digests[free] == digest;
        if (left) {
            taken.set(free);
        }
        return left;
    }

    private static long digest(DeliveryIndexEntry row) {
        return DeliveryIndexEntry.mix(
                DeliveryIndexEntry.mix(DeliveryIndexEntry.mix(row.value()) + row.key()) + row.content());
    }

    /** Collects rows, and encodes them as text that can be sent to a task. */
    public static final class Builder {
        private final LongStream.Builder digests = LongStream.builder();

        /** An entry without content matches any one row with the same check value and key. */
        public void add(DeliveryIndexEntry row) {
            digests.add(digest(row));
        }

        public String build() {
            long[] sorted = digests.build().toArray();
            Arrays.sort(sorted);
            ByteBuffer bytes = ByteBuffer.allocate(sorted.length * Long.BYTES);
            bytes.asLongBuffer().put(sorted);
            return Base64.getEncoder().encodeToString(bytes.array());
        }
    }
}
