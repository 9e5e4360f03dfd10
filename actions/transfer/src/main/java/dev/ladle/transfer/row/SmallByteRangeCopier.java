package dev.ladle.transfer.row;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Copies between buffers that are filled from left to right. For short values, two word moves beat System.arraycopy. */
public final class SmallByteRangeCopier {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final int SHORT = 2 * Long.BYTES;

    private SmallByteRangeCopier() {}

    /** As {@link System#arraycopy} between two arrays, but it may overwrite what follows the copy. */
    public static void copy(byte[] source, int from, byte[] target, int at, int length) {
        if (length <= SHORT && from <= source.length - SHORT && at <= target.length - SHORT) {
            WORD.set(target, at, (long) WORD.get(source, from));
            WORD.set(target, at + Long.BYTES, (long) WORD.get(source, from + Long.BYTES));
        } else {
            System.arraycopy(source, from, target, at, length);
        }
    }
}
