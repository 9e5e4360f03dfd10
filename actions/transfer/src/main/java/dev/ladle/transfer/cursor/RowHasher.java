package dev.ladle.transfer.cursor;

import dev.ladle.transfer.cursor.index.IndexEntry;
import dev.ladle.transfer.row.LargeValue;
import dev.ladle.transfer.row.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Makes the index entries of rows. The hashes are stored: never change them. */
final class RowHasher {
    private static final long NULL_HASH = 0x6a09e667f3bcc908L;

    // A hash only has to tell apart the rows that share a check value, and each byte of it is kept for each row.
    private static final int CONTENT_BITS_AMONG_FEW = 32;
    private static final int CONTENT_BITS_AMONG_MANY = 48;
    private static final int LIKELY_KEY_BITS = 40;

    private final CheckValueOrdinals ordinals;
    private final int check;
    private final boolean checkInKey;
    private final int[] key;
    private final int[] content;
    private final int keyBits;
    private final int contentBits;
    private final long contentFrom;
    private final CRC32 low = new CRC32();
    private final CRC32C high = new CRC32C();
    private long bytesHashed;

    /**
     * The rows hold the named columns. Of two with one name the last counts.
     *
     * @param settled under a declared key, the content of rows with a lower ordinal than this is left out
     */
    RowHasher(CheckColumn column, RowIdentity identity, long settled, List<String> columns) {
        ordinals = column.ordinals();
        check = columns.lastIndexOf(column.name());
        checkInKey = identity.key().contains(column.name());
        key = identity.key().stream()
                .filter(name -> !name.equals(column.name()))
                .mapToInt(columns::lastIndexOf)
                .toArray();
        content = columns.containsAll(identity.content())
                ? identity.content().stream().mapToInt(columns::lastIndexOf).toArray()
                : new int[0];
        keyBits = identity.declared() || identity.content().isEmpty() ? Long.SIZE : LIKELY_KEY_BITS;
        boolean few = identity.declared()
                || identity.isCheckColumn(column)
                || (column.scale().dated() && column.scale() != CheckValueScale.DATE);
        contentBits = few ? CONTENT_BITS_AMONG_FEW : CONTENT_BITS_AMONG_MANY;
        contentFrom = identity.declared() ? settled : IndexEntry.NULL;
    }

    IndexEntry entry(Row row, int batch) {
        long value = ordinals.of(row, check);
        long hashedKey = key(row);
        if (checkInKey && value != IndexEntry.NULL && ordinals.mayShare(value, row, check)) {
            hashedKey += hash(row, check);
        }
        boolean withContent = content.length > 0 && (value >= contentFrom || value == IndexEntry.NULL);
        return new IndexEntry(
                value,
                hashedKey,
                withContent ? Math.max(1, hash(row, content) >>> (Long.SIZE - contentBits)) : IndexEntry.ANY_CONTENT,
                batch);
    }

    /** How much of the rows so far had to be read. */
    long bytesHashed() {
        return bytesHashed;
    }

    /** A number is kept as it is, which is exact and compresses well. */
    private long key(Row row) {
        if (key.length == 1 && !row.isNull(key[0]) && CheckValueOrdinals.isSmallInteger(row, key[0])) {
            return CheckValueOrdinals.smallInteger(row, key[0]);
        }
        return hash(row, key) >>> (Long.SIZE - keyBits);
    }

    private long hash(Row row, int[] columns) {
        long hash = 0;
        for (int column : columns) {
            hash = IndexEntry.mix(hash + hash(row, column));
        }
        return hash;
    }

    /** Two different CRCs make one of 64 bits, and the processor computes both. */
    private long hash(Row row, int column) {
        if (row.isNull(column)) {
            return NULL_HASH;
        }
        low.reset();
        high.reset();
        LargeValue large = row.large(column);
        if (large == null) {
            update(row.bytes(), row.offset(column), row.length(column));
        } else {
            try {
                large.forEachChunk((chunk, length, first) -> update(chunk, 0, length));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return high.getValue() << Integer.SIZE | low.getValue();
    }

    private void update(byte[] bytes, int offset, int length) {
        low.update(bytes, offset, length);
        high.update(bytes, offset, length);
        bytesHashed += length;
    }
}
