package dev.ladle.transfer.format.codec;

import dev.ladle.transfer.row.BlockReadInputStream;
import io.airlift.compress.lzo.LzoDecompressor;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.Checksum;

/**
 * Hands the blocks of an lzop file to the library's decompressor. The library's own stream passes over the checksums,
 * ends silently after the first of several files that were joined, and refuses the output of {@code lzop -9}.
 */
final class LzopInput extends BlockReadInputStream {
    private static final byte[] MAGIC = {(byte) 0x89, 'L', 'Z', 'O', 0, '\r', '\n', 0x1a, '\n'};
    private static final int LARGEST_BLOCK = 64 << 20;
    private static final int ADLER_OF_PLAIN = 0x1;
    private static final int ADLER_OF_PACKED = 0x2;
    private static final int CRC_OF_PLAIN = 0x100;
    private static final int CRC_OF_PACKED = 0x200;
    private static final int EXTRA_FIELD_OR_FILTER = 0x40 | 0x800;

    private final LzoDecompressor decompressor = new LzoDecompressor();
    private final DataInputStream in;
    private ByteBuffer block = ByteBuffer.allocate(0);
    private int flags;
    private boolean ended;

    LzopInput(InputStream in) throws IOException {
        this.in = new DataInputStream(in);
        readHeader();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, block.remaining());
        block.get(into, offset, count);
        return count;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private boolean fill() throws IOException {
        while (!block.hasRemaining() && !ended) {
            int length = in.readInt();
            if (length == 0) {
                readHeader();
            } else {
                readBlock(length);
            }
        }
        return !ended;
    }

    private void readHeader() throws IOException {
        byte[] magic = in.readNBytes(MAGIC.length);
        if (magic.length == 0) {
            ended = true;
            return;
        }
        if (!Arrays.equals(magic, MAGIC)) {
            throw new IOException("it lacks lzop's header");
        }
        // Three versions, the method and the level. Every method has the same decompressor.
        in.skipNBytes(3 * Short.BYTES + 2);
        flags = in.readInt();
        if ((flags & EXTRA_FIELD_OR_FILTER) != 0) {
            throw new IOException("it uses lzop's filters or extra fields, which are not supported");
        }
        // The original's mode and time; then its name, and the header's checksum.
        in.skipNBytes(3 * Integer.BYTES);
        in.skipNBytes(in.readUnsignedByte() + (long) Integer.BYTES);
    }

    private void readBlock(int length) throws IOException {
        int packedLength = in.readInt();
        if (length > LARGEST_BLOCK || packedLength <= 0 || packedLength > length) {
            throw new IOException("a block has an impossible length");
        }
        int adler = has(ADLER_OF_PLAIN) ? in.readInt() : 0;
        int crc = has(CRC_OF_PLAIN) ? in.readInt() : 0;
        if (packedLength < length) {
            in.skipNBytes((long) Integer.BYTES * Integer.bitCount(flags & (ADLER_OF_PACKED | CRC_OF_PACKED)));
        }
        byte[] packed = in.readNBytes(packedLength);
        if (packed.length < packedLength) {
            throw new EOFException();
        }
        // A block that would not shrink is stored as it is.
        byte[] plain = packedLength == length ? packed : new byte[length];
        if ((packedLength < length && decompressor.decompress(packed, 0, packedLength, plain, 0, length) != length)
                || (has(ADLER_OF_PLAIN) && sum(new Adler32(), plain) != adler)
                || (has(CRC_OF_PLAIN) && sum(new CRC32(), plain) != crc)) {
            throw new IOException("a block does not match its length or checksum");
        }
        block = ByteBuffer.wrap(plain);
    }

    private boolean has(int flag) {
        return (flags & flag) != 0;
    }

    private static int sum(Checksum checksum, byte[] bytes) {
        checksum.update(bytes);
        return (int) checksum.getValue();
    }
}
