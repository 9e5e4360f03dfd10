package dev.ladle.transfer.format.parquet;

import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.row.SmallByteRangeCopier;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Byte arrays, kept in their PLAIN encoding: each after its length, unless the length is fixed. */
final class ParquetBinaryBuffer extends ParquetValueBuffer {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final PrimitiveType type;
    private final int prefix;

    /** Flipping a decimal's sign bit makes those of one length compare as unsigned bytes do. */
    private final long signBit;

    private final ByteBuilder plain = new ByteBuilder();

    /** Value {@code i} ends where value {@code i + 1}'s length starts. */
    private int[] starts = new int[INITIAL_CAPACITY];

    ParquetBinaryBuffer(PrimitiveType type) {
        this.type = type;
        prefix = type.getPrimitiveTypeName() == PrimitiveTypeName.BINARY ? Integer.BYTES : 0;
        signBit = type.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation ? 0x80 : 0;
    }

    void add(byte[] value, int from, int to) {
        if (count + 1 == starts.length) {
            starts = Arrays.copyOf(starts, starts.length * 2);
        }
        int length = to - from;
        int start = plain.length();
        // With a word to spare, a whole word can be read at any byte of the value.
        byte[] bytes = plain.reserve(prefix + length + Long.BYTES);
        WORD.set(bytes, start, (long) length);
        SmallByteRangeCopier.copy(value, from, bytes, start + prefix, length);
        plain.resize(start + prefix + length);
        starts[++count] = plain.length();
    }

    @Override
    ParquetValueBuffer emptyCopy() {
        return new ParquetBinaryBuffer(type);
    }

    @Override
    void addFrom(ParquetValueBuffer other, int index) {
        ParquetBinaryBuffer source = (ParquetBinaryBuffer) other;
        add(source.plain.array(), source.from(index), source.to(index));
    }

    /** The key of a value that is shorter than a word is its bytes and its length. That of a longer one is a negative hash. */
    @Override
    long key(int index) {
        int start = from(index);
        int end = to(index);
        if (end - start < Long.BYTES) {
            return start == end ? 0 : word(start, end) | (long) (end - start) << (Long.SIZE - Byte.SIZE);
        }
        long hash = 0;
        for (int at = start; at < end; at += Long.BYTES) {
            hash = hash * 0x9e3779b97f4a7c15L + word(at, end);
        }
        return hash | Long.MIN_VALUE;
    }

    @Override
    boolean equal(long key, int index, ParquetValueBuffer other, int otherIndex) {
        return key >= 0 || compare(index, (ParquetBinaryBuffer) other, otherIndex) == 0;
    }

    @Override
    int plainBytes() {
        return plain.length();
    }

    @Override
    void encodePlain(ByteBuilder out) {
        out.add(plain);
    }

    @Override
    void updateStatistics(int[] indexes, int length, Statistics<?> statistics) {
        if (signBit != 0 && prefix > 0) {
            // Parquet's comparator knows the order of decimals whose lengths differ.
            for (int i = 0; i < length; i++) {
                report(indexes[i], statistics);
            }
            return;
        }
        int least = indexes[0];
        int greatest = indexes[0];
        for (int i = 1; i < length; i++) {
            if (compare(indexes[i], this, least) < 0) {
                least = indexes[i];
            } else if (compare(indexes[i], this, greatest) > 0) {
                greatest = indexes[i];
            }
        }
        report(least, statistics);
        report(greatest, statistics);
    }

    @Override
    void truncate(int newCount) {
        super.truncate(newCount);
        plain.resize(starts[newCount]);
    }

    private void report(int index, Statistics<?> statistics) {
        statistics.updateStats(Binary.fromReusedByteArray(plain.array(), from(index), to(index) - from(index)));
    }

    /** Most values end or differ within their first word, where this beats Arrays.compareUnsigned. */
    private int compare(int index, ParquetBinaryBuffer other, int otherIndex) {
        int at = from(index);
        int end = to(index);
        int otherAt = other.from(otherIndex);
        int otherEnd = other.to(otherIndex);
        for (long flip = signBit; at < end && otherAt < otherEnd; at += Long.BYTES, otherAt += Long.BYTES, flip = 0) {
            long mine = word(at, end);
            long theirs = other.word(otherAt, otherEnd);
            if (mine != theirs) {
                return Long.compareUnsigned(Long.reverseBytes(mine ^ flip), Long.reverseBytes(theirs ^ flip));
            }
        }
        return (end - at) - (otherEnd - otherAt);
    }

    /** Eight bytes of a value, the first one lowest, with zeros for those past its end. */
    private long word(int at, int end) {
        int absent = Math.max(Long.BYTES - (end - at), 0);
        return (long) WORD.get(plain.array(), at) & (-1L >>> (Byte.SIZE * absent));
    }

    private int from(int index) {
        return starts[index] + prefix;
    }

    private int to(int index) {
        return starts[index + 1];
    }
}
