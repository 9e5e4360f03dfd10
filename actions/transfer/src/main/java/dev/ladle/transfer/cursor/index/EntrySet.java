package dev.ladle.transfer.cursor.index;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.stream.LongStream;

/** Some rows, as eight bytes each, to be struck off as they are met. A row that occurs twice is listed twice. */
public final class EntrySet {
    private final long[] digests;
    private final BitSet taken = new BitSet();

    /** Reads what a {@link Builder} made. */
    public EntrySet(String text) {
        LongBuffer numbers = ByteBuffer.wrap(Base64.getDecoder().decode(text)).asLongBuffer();
        digests = new long[numbers.remaining()];
        numbers.get(digests);
    }

    /** Strikes a row off. Returns false if it is not, or no longer, in the set. */
    public boolean take(IndexEntry row) {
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

    private static long digest(IndexEntry row) {
        return IndexEntry.mix(IndexEntry.mix(IndexEntry.mix(row.value()) + row.key()) + row.content());
    }

    /** Collects a set as text. */
    public static final class Builder {
        private final LongStream.Builder digests = LongStream.builder();

        /** An entry without content stands for any one row with its check value and key. */
        public void add(IndexEntry row) {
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
