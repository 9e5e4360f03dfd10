package dev.ladle.transfer.format.typed;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.format.lob.LobReference;
import java.math.BigInteger;

/** Takes one column's values as a file stores them: one call for each row. Arrays are the caller's again afterwards. */
public interface ValueSink {
    void putNull();

    void putBoolean(boolean value);

    void putInt(int value);

    void putLong(long value);

    void putFloat(float value);

    void putDouble(double value);

    void putBytes(byte[] value, int from, int to);

    void putDecimal(long unscaled, int scale);

    void putDecimal(BigInteger unscaled, int scale);

    /** A {@code java.sql.Timestamp}. Only SequenceFiles and ORC keep the nanoseconds of its second beside its milliseconds. */
    default void putTimestamp(long millis, int nanoOfSecond) {
        putLong(millis);
    }

    default void putReference(LobReference reference) {
        byte[] spelling = reference.spelling().getBytes(UTF_8);
        putBytes(spelling, 0, spelling.length);
    }
}
