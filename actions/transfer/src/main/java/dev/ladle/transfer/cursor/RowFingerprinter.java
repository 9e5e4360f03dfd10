package dev.ladle.transfer.cursor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.row.Row;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Hashes some of a row's values to the first 64 bits of a SHA-256. The results are stored, and must not change. */
public final class RowFingerprinter {
    /** The length that stands for NULL. */
    public static final int NULL = -1;

    private final int[] columns;
    private final ByteBuffer length = ByteBuffer.allocate(Integer.BYTES);
    private final MessageDigest digest = sha256();

    /** Hashes the named columns of rows that have the columns {@code among}. If a name repeats, the last one counts. */
    public RowFingerprinter(List<String> names, List<String> among) {
        columns = names.stream().mapToInt(among::lastIndexOf).toArray();
    }

    /** Hashes all columns of rows that have so many. */
    public RowFingerprinter(int width) {
        columns = IntStream.range(0, width).toArray();
    }

    /** The hash of a text, as 16 hexadecimal digits. */
    public static String of(String text) {
        return HexFormat.of().formatHex(sha256().digest(text.getBytes(UTF_8)), 0, Long.BYTES);
    }

    public long of(Row row) {
        return of(row, column -> row.isNull(column) ? NULL : row.length(column));
    }

    /** Hashes only so many bytes of each column's value, or takes it for {@link #NULL}. */
    public long of(Row row, IntUnaryOperator lengths) {
        for (int column : columns) {
            int bytes = lengths.applyAsInt(column);
            digest.update(length.putInt(0, bytes).array());
            if (bytes != NULL) {
                digest.update(row.bytes(), row.offset(column), bytes);
            }
        }
        return ByteBuffer.wrap(digest.digest()).getLong();
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JVM has SHA-256", e);
        }
    }
}
