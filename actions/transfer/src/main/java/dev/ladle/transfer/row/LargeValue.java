package dev.ladle.transfer.row;

import dev.ladle.transfer.error.TransferException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/**
 * A text or binary value that lies in a temporary file, because the heap may be too small for it. It is appended to,
 * and then read any number of times.
 */
public final class LargeValue implements AutoCloseable {
    /** Shorter values are not worth a file. */
    public static final int LEAST_BYTES = 1 << 20;

    private static final int CHUNK_BYTES = 1 << 16;

    private final FileChannel file;
    private long length;

    public LargeValue() {
        try {
            file = TemporaryFiles.open();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** The next bytes of a stream, which must have so many. */
    public static LargeValue copyOf(InputStream in, long length) throws IOException {
        LargeValue value = new LargeValue();
        byte[] chunk = new byte[CHUNK_BYTES];
        while (value.length < length) {
            int read = in.read(chunk, 0, (int) Math.min(chunk.length, length - value.length));
            if (read < 0) {
                value.close();
                throw new EOFException();
            }
            value.append(chunk, 0, read);
        }
        return value;
    }

    public void append(byte[] bytes, int from, int to) {
        try {
            // The channel would copy a longer piece into native memory of the same size, and keep that.
            for (int at = from; at < to; ) {
                at += file.write(ByteBuffer.wrap(bytes, at, Math.min(to - at, CHUNK_BYTES)));
            }
        } catch (IOException e) {
            throw failure(e);
        }
        length += to - from;
    }

    public long length() {
        return length;
    }

    /** Fills the range with the bytes from a position on. */
    public void read(long position, byte[] into, int from, int to) {
        try {
            for (int at = from; at < to; ) {
                int read = file.read(ByteBuffer.wrap(into, at, Math.min(to - at, CHUNK_BYTES)), position + at - from);
                if (read < 0) {
                    throw new EOFException();
                }
                at += read;
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** The stream need not be closed. */
    public InputStream open() {
        return new BlockReadInputStream() {
            private long position;

            @Override
            public int read(byte[] into, int offset, int wanted) {
                int count = (int) Math.min(wanted, length - position);
                LargeValue.this.read(position, into, offset, offset + count);
                position += count;
                return count == 0 && wanted > 0 ? -1 : count;
            }
        };
    }

    /** Hands over the value piece by piece. No piece ends within a character of UTF-8. */
    public void forEachChunk(ChunkConsumer consumer) throws IOException {
        byte[] chunk = new byte[CHUNK_BYTES + 1];
        for (long position = 0; position < length; ) {
            int read = (int) Math.min(chunk.length, length - position);
            read(position, chunk, 0, read);
            int end = Math.min(read, CHUNK_BYTES);
            while (end < read && end > CHUNK_BYTES - 3 && (chunk[end] & 0xC0) == 0x80) {
                end--;
            }
            consumer.accept(chunk, end, position == 0);
            position += end;
        }
    }

    /** Frees the disk space. */
    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static TransferException failure(IOException cause) {
        return new TransferException(
                "Cannot keep a large value in " + System.getProperty("java.io.tmpdir") + ": " + cause
                        + ". To use another directory, set java.io.tmpdir in LADLE_OPTS.",
                cause);
    }

    /** Takes the pieces of a value. */
    @FunctionalInterface
    public interface ChunkConsumer {
        /** The piece starts at index 0, and the array is reused. */
        void accept(byte[] chunk, int length, boolean first) throws IOException;
    }
}
