package dev.ladle.transfer.format.parquet;

import dev.ladle.transfer.format.value.ByteBuilder;
import org.apache.parquet.column.statistics.Statistics;

/** A list of one column's values that are not NULL: those of a page, or the distinct ones of a dictionary. */
abstract sealed class ParquetValueBuffer permits ParquetNumberBuffer, ParquetBinaryBuffer {
    static final int INITIAL_CAPACITY = 64;

    int count;

    /** An empty list of the same type. */
    abstract ParquetValueBuffer emptyCopy();

    abstract void addFrom(ParquetValueBuffer other, int index);

    /** Equal values have equal keys, and most other values have different ones. */
    abstract long key(int index);

    /** Whether two values are equal, which both have the given key. */
    abstract boolean equal(long key, int index, ParquetValueBuffer other, int otherIndex);

    /** The size of the PLAIN encoding. */
    abstract int plainBytes();

    abstract void encodePlain(ByteBuilder out);

    /** Reports the minimum and maximum of the values at the first {@code length} indexes. */
    abstract void updateStatistics(int[] indexes, int length, Statistics<?> statistics);

    void truncate(int newCount) {
        count = newCount;
    }
}
