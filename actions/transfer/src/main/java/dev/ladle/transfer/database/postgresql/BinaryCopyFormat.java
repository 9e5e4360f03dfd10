package dev.ladle.transfer.database.postgresql;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The numbers and constants of {@code COPY}'s binary format. */
final class BinaryCopyFormat {
    /** The signature and the flags, which the length of an extension follows. */
    static final int HEADER_BYTES = 15;

    /** In place of a row's number of fields. */
    static final int END = -1;

    /** In place of a field's length. */
    static final int NULL = -1;

    /** A numeric's count, weight, sign and scale, which its digits in base 10,000 follow. */
    static final int NUMERIC_HEADER_BYTES = 8;

    static final int NEGATIVE = 0x4000;

    /** PostgreSQL counts from 2000-01-01. */
    static final int EPOCH_DAY = 10_957;

    static final long MICROS_PER_SECOND = 1_000_000;
    static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

    private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private BinaryCopyFormat() {}

    static short shortAt(byte[] bytes, int at) {
        return (short) SHORT.get(bytes, at);
    }

    static int intAt(byte[] bytes, int at) {
        return (int) INT.get(bytes, at);
    }

    static long longAt(byte[] bytes, int at) {
        return (long) LONG.get(bytes, at);
    }

    /** This and the next two return the position after the number. */
    static int putShort(byte[] bytes, int at, int value) {
        SHORT.set(bytes, at, (short) value);
        return at + Short.BYTES;
    }

    static int putInt(byte[] bytes, int at, int value) {
        INT.set(bytes, at, value);
        return at + Integer.BYTES;
    }

    static int putLong(byte[] bytes, int at, long value) {
        LONG.set(bytes, at, value);
        return at + Long.BYTES;
    }
}
