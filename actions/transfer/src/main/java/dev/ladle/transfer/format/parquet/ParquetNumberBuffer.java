package dev.ladle.transfer.format.parquet;

import dev.ladle.transfer.format.value.ByteBuilder;
import java.util.Arrays;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Integers, booleans as 0 and 1, and floating-point numbers as their bits. */
final class ParquetNumberBuffer extends ParquetValueBuffer {
    private final PrimitiveTypeName type;
    private final int width;
    private long[] values = new long[INITIAL_CAPACITY];

    ParquetNumberBuffer(PrimitiveTypeName type) {
        this.type = type;
        width = type == PrimitiveTypeName.INT64 || type == PrimitiveTypeName.DOUBLE ? Long.BYTES : Integer.BYTES;
    }

    void add(long value) {
        if (count == values.length) {
            values = Arrays.copyOf(values, count * 2);
        }
        values[count++] = value;
    }

    @Override
    ParquetValueBuffer emptyCopy() {
        return new ParquetNumberBuffer(type);
    }

    @Override
    void addFrom(ParquetValueBuffer other, int index) {
        add(((ParquetNumberBuffer) other).values[index]);
    }

    @Override
    long key(int index) {
        return values[index];
    }

    @Override
    boolean equal(long key, int index, ParquetValueBuffer other, int otherIndex) {
        return true;
    }

    @Override
    int plainBytes() {
        return count * width;
    }

    @Override
    void encodePlain(ByteBuilder out) {
        if (type == PrimitiveTypeName.BOOLEAN) {
            BitPacking.pack(
                    Arrays.stream(values, 0, count).mapToInt(bit -> (int) bit).toArray(), count, 1, out);
            return;
        }
        for (int i = 0; i < count; i++) {
            out.addLittleEndian(values[i], width);
        }
    }

    @Override
    void updateStatistics(int[] indexes, int length, Statistics<?> statistics) {
        if (type == PrimitiveTypeName.FLOAT || type == PrimitiveTypeName.DOUBLE) {
            // Parquet has its own rules for NaN and for the two zeros.
            for (int i = 0; i < length; i++) {
                report(values[indexes[i]], statistics);
            }
            return;
        }
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        for (int i = 0; i < length; i++) {
            least = Math.min(least, values[indexes[i]]);
            greatest = Math.max(greatest, values[indexes[i]]);
        }
        report(least, statistics);
        report(greatest, statistics);
    }

    private void report(long value, Statistics<?> statistics) {
        switch (type) {
            case BOOLEAN -> statistics.updateStats(value != 0);
            case INT32 -> statistics.updateStats((int) value);
            case FLOAT -> statistics.updateStats(Float.intBitsToFloat((int) value));
            case DOUBLE -> statistics.updateStats(Double.longBitsToDouble(value));
            default -> statistics.updateStats(value);
        }
    }
}
