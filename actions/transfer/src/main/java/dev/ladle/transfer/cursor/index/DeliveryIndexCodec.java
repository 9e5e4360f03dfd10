package dev.ladle.transfer.cursor.index;

import dev.ladle.transfer.error.TransferException;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.List;
import java.util.Queue;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * Encodes index entries as bytes. This is a stored format.
 *
 * <p>A block is a count and four columns: the differences between consecutive values, the differences between consecutive keys,
 * the contents, and the marks. All but the contents are zigzag-coded. A column starts with a mask of the byte positions that
 * are non-zero in any entry. For each such position, that byte of every entry follows. This puts similar bytes together, so
 * that they compress well.
 */
public final class DeliveryIndexCodec {
    private static final int BLOCK = 4096;

    private DeliveryIndexCodec() {}

    /** Reads to the end of the input, and leaves it open. */
    public static DeliveryIndexIterator read(InputStream input) {
        DataInputStream in = new DataInputStream(input);
        Queue<DeliveryIndexEntry> block = new ArrayDeque<>();
        return new DeliveryIndexIterator(() -> {
            try {
                if (block.isEmpty()) {
                    readBlock(in, block);
                }
                return block.poll();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    /** Encodes entries, compresses them, and returns the result in Base64. */
    static String pack(List<DeliveryIndexEntry> entries) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Deflater deflater = new Deflater(Deflater.BEST_SPEED);
        try (Writer writer = new Writer(new DeflaterOutputStream(bytes, deflater))) {
            entries.forEach(writer::add);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            deflater.end();
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    static DeliveryIndexIterator unpack(String text) {
        try (InputStream in = new InflaterInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
            return read(new ByteArrayInputStream(in.readAllBytes()));
        } catch (IOException | IllegalArgumentException e) {
            throw new TransferException(
                    "The cursor's list of delivered rows is damaged. Restore the job store from a backup, or set the value"
                            + " to continue from with 'ladle cursors set'.",
                    e);
        }
    }

    private static void readBlock(DataInputStream in, Queue<DeliveryIndexEntry> block) throws IOException {
        int high = in.read();
        if (high < 0) {
            return;
        }
        int count = high << Byte.SIZE | in.readUnsignedByte();
        long[] values = readColumn(in, count);
        long[] keys = readColumn(in, count);
        long[] contents = readColumn(in, count);
        long[] marks = readColumn(in, count);
        long value = 0;
        long key = 0;
        for (int i = 0; i < count; i++) {
            value += signed(values[i]);
            key += signed(keys[i]);
            block.add(new DeliveryIndexEntry(value, key, contents[i], (int) signed(marks[i])));
        }
    }

    private static long[] readColumn(DataInputStream in, int count) throws IOException {
        long[] numbers = new long[count];
        byte[] bytes = new byte[count];
        int mask = in.readUnsignedByte();
        for (int position = 0; position < Long.BYTES; position++) {
            if ((mask >> position & 1) == 1) {
                in.readFully(bytes);
                for (int i = 0; i < count; i++) {
                    numbers[i] |= (bytes[i] & 0xffL) << (position * Byte.SIZE);
                }
            }
        }
        return numbers;
    }

    private static long zigzag(long number) {
        return number << 1 ^ number >> 63;
    }

    private static long signed(long zigzag) {
        return zigzag >>> 1 ^ -(zigzag & 1);
    }

    /** Writes entries in any order. Closing it closes the output. */
    public static final class Writer implements Closeable {
        private final DataOutputStream out;
        private final long[][] columns = new long[4][BLOCK];
        private long value;
        private long key;
        private int count;

        public Writer(OutputStream output) {
            out = new DataOutputStream(new BufferedOutputStream(output));
        }

        public void add(DeliveryIndexEntry entry) {
            columns[0][count] = zigzag(entry.value() - value);
            columns[1][count] = zigzag(entry.key() - key);
            columns[2][count] = entry.content();
            columns[3][count] = zigzag(entry.mark());
            value = entry.value();
            key = entry.key();
            if (++count == BLOCK) {
                try {
                    writeBlock();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        }

        @Override
        public void close() throws IOException {
            try (out) {
                if (count > 0) {
                    writeBlock();
                }
            }
        }

        private void writeBlock() throws IOException {
            out.writeShort(count);
            for (long[] column : columns) {
                writeColumn(column);
            }
            count = 0;
            value = 0;
            key = 0;
        }

        private void writeColumn(long[] numbers) throws IOException {
            long used = 0;
            for (int i = 0; i < count; i++) {
                used |= numbers[i];
            }
            int mask = 0;
            for (int position = 0; position < Long.BYTES; position++) {
                mask |= (used >>> (position * Byte.SIZE) & 0xff) == 0 ? 0 : 1 << position;
            }
            out.write(mask);
            byte[] bytes = new byte[count];
            for (int position = 0; position < Long.BYTES; position++) {
                if ((mask >> position & 1) == 1) {
                    for (int i = 0; i < count; i++) {
                        bytes[i] = (byte) (numbers[i] >>> (position * Byte.SIZE));
                    }
                    out.write(bytes);
                }
            }
        }
    }
}
