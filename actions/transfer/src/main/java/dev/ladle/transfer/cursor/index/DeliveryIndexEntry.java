package dev.ladle.transfer.cursor.index;

/**
 * One row in the index.
 *
 * @param value the ordinal of its check value
 * @param key its key if that is an integer, or else a hash of the key
 * @param content a hash of its other columns, or {@link #ANY_CONTENT}
 * @param mark its batch number, with all bits flipped if the row has been deleted from the source
 */
public record DeliveryIndexEntry(long value, long key, long content, int mark)
        implements Comparable<DeliveryIndexEntry> {
    /** The ordinal of NULL. */
    public static final long NULL = Long.MIN_VALUE;
    /** The ordinal of the values below all others, such as {@code -infinity} and {@code 0000-00-00}. */
    public static final long LOWEST = NULL + 1;
    /** The content of a row that is identified by its key alone. It matches any other content. */
    public static final long ANY_CONTENT = 0;

    /** The number of the commit that delivered the row, or 0 if that is unknown. */
    public int batch() {
        return gone() ? ~mark : mark;
    }

    public boolean gone() {
        return mark < 0;
    }

    public DeliveryIndexEntry inBatch(int batch) {
        return new DeliveryIndexEntry(value, key, content, batch);
    }

    public DeliveryIndexEntry asGone() {
        return new DeliveryIndexEntry(value, key, content, ~batch());
    }

    public DeliveryIndexEntry withoutContent() {
        return new DeliveryIndexEntry(value, key, ANY_CONTENT, mark);
    }

    /** Whether both entries describe equal rows, whichever commit delivered them. */
    public boolean sameRow(DeliveryIndexEntry other) {
        return value == other.value
                && key == other.key
                && (content == other.content || content == ANY_CONTENT || other.content == ANY_CONTENT);
    }

    /** Among equal rows, the deleted ones sort last. */
    @Override
    public int compareTo(DeliveryIndexEntry other) {
        if (value != other.value) {
            return Long.compare(value, other.value);
        }
        if (key != other.key) {
            return Long.compare(key, other.key);
        }
        return content != other.content ? Long.compare(content, other.content) : Integer.compare(other.mark, mark);
    }

    /** The SplitMix64 hash of a number. The results are stored, so it must never change. */
    public static long mix(long number) {
        long mixed = number + 0x9e3779b97f4a7c15L;
        mixed = (mixed ^ (mixed >>> 30)) * 0xbf58476d1ce4e5b9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94d049bb133111ebL;
        return mixed ^ (mixed >>> 31);
    }
}
