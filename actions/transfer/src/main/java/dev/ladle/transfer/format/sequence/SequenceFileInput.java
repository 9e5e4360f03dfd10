package dev.ladle.transfer.format.sequence;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.UnreadableFileException;
import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.format.codec.CompressionStreams;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.WritableEncoding;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The values of a SequenceFile, however they are compressed. Keys are passed over, unless they stand in for the values. */
final class SequenceFileInput implements Closeable {
    private static final int BUFFER_BYTES = 64 * 1024;

    private final DataInputStream in;
    private final SequenceFileHeader header;
    private final byte[] sync;
    private ByteBuffer valueLengths = ByteBuffer.allocate(0);
    private ByteBuffer values = ByteBuffer.allocate(0);
    private long leftInBlock;

    private SequenceFileInput(DataInputStream in) throws IOException {
        this.in = in;
        header = SequenceFileHeader.read(in);
        sync = take(SequenceFileHeader.SYNC_LENGTH);
    }

    static SequenceFileInput open(Storage storage, Location file) throws IOException {
        InputStream stored = Channels.newInputStream(storage.read(file));
        try {
            return new SequenceFileInput(new DataInputStream(new BufferedInputStream(stored, BUFFER_BYTES)));
        } catch (TransferException e) {
            stored.close();
            throw new TransferException(file + " cannot be read. " + e.getMessage(), e);
        } catch (IOException | RuntimeException e) {
            stored.close();
            throw new UnreadableFileException(file.toString(), "a SequenceFile", e);
        }
    }

    SequenceFileHeader header() {
        return header;
    }

    /** The next value, from position to limit; null at the end. */
    @Nullable
    ByteBuffer next() throws IOException {
        while (leftInBlock == 0) {
            if (atEnd()) {
                return null;
            }
            int length = in.readInt();
            if (length != SequenceFileHeader.SYNC_ESCAPE && !header.blocks()) {
                return readRecord(length);
            }
            if (startsBlock()) {
                readBlock();
            }
        }
        leftInBlock--;
        return nextOf(valueLengths, values);
    }

    /** Adds all records, with their keys, to a file that has the same header. Values that are compressed singly stay so. */
    void copyTo(SequenceFileOutput output) throws IOException {
        ByteBuilder key = new ByteBuilder();
        ByteBuilder value = new ByteBuilder();
        while (!atEnd()) {
            int length = in.readInt();
            if (length != SequenceFileHeader.SYNC_ESCAPE && !header.blocks()) {
                key.clear().add(take(in.readInt()));
                value.clear().add(take((long) length - key.length()));
                output.append(key, value);
            } else if (startsBlock()) {
                long records = WritableEncoding.readNumber(in);
                ByteBuffer keyLengths = readBuffer();
                ByteBuffer keys = readBuffer();
                valueLengths = readBuffer();
                values = readBuffer();
                for (; records > 0; records--) {
                    key.clear().add(nextOf(keyLengths, keys));
                    value.clear().add(nextOf(valueLengths, values));
                    output.append(key, value);
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    /** Reads a sync mark, and says whether a block follows it. */
    private boolean startsBlock() throws IOException {
        if (!Arrays.equals(take(sync.length), sync)) {
            throw new IOException("a sync mark is wrong");
        }
        return header.blocks() && !atEnd();
    }

    private ByteBuffer readBuffer() throws IOException {
        return decompress(take(WritableEncoding.readNumber(in)));
    }

    private static ByteBuffer nextOf(ByteBuffer lengths, ByteBuffer items) {
        int length = Math.toIntExact(WritableEncoding.readNumber(lengths));
        ByteBuffer item = items.slice(items.position(), length);
        items.position(items.position() + length);
        return item;
    }

    private ByteBuffer readRecord(int length) throws IOException {
        int keyLength = in.readInt();
        if (header.holdsTextKeys()) {
            ByteBuffer key = ByteBuffer.wrap(take(keyLength));
            in.skipNBytes((long) length - keyLength);
            return key;
        }
        in.skipNBytes(keyLength);
        return decompress(take((long) length - keyLength));
    }

    private void readBlock() throws IOException {
        leftInBlock = WritableEncoding.readNumber(in);
        if (!header.holdsTextKeys()) {
            skipHalfOfBlock();
        }
        valueLengths = readBuffer();
        values = readBuffer();
        if (header.holdsTextKeys()) {
            skipHalfOfBlock();
        }
    }

    /** The lengths and bytes of a block's keys, or of its values. */
    private void skipHalfOfBlock() throws IOException {
        in.skipNBytes(WritableEncoding.readNumber(in));
        in.skipNBytes(WritableEncoding.readNumber(in));
    }

    private ByteBuffer decompress(byte[] stored) throws IOException {
        if (header.codec() == Codec.NONE) {
            return ByteBuffer.wrap(stored);
        }
        try (InputStream plain = CompressionStreams.decompress(header.codec(), new ByteArrayInputStream(stored))) {
            return ByteBuffer.wrap(plain.readAllBytes());
        }
    }

    /** Memory grows with what the file really holds, whatever length it claims. */
    private byte[] take(long length) throws IOException {
        byte[] bytes = in.readNBytes(Math.toIntExact(length));
        if (bytes.length < length) {
            throw new EOFException();
        }
        return bytes;
    }

    private boolean atEnd() throws IOException {
        in.mark(1);
        boolean end = in.read() < 0;
        in.reset();
        return end;
    }
}
