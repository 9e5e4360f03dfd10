package dev.ladle.transfer.format.sequence;

import dev.ladle.transfer.format.codec.CompressionStreams;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.WritableEncoding;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.security.SecureRandom;
import java.util.List;

/**
 * A new SequenceFile. Hadoop's own writer would need the value's class, and a native
 * library for zstd.
 */
final class SequenceFileOutput implements Closeable {
    private static final int SYNC_INTERVAL = 100 * 1024;
    private static final int BLOCK_BYTES = 1_000_000;

    private final OutputStream out;
    private final SequenceFileHeader header;
    private final byte[] sync = new byte[SequenceFileHeader.SYNC_LENGTH];
    private final ByteBuilder pending = new ByteBuilder();
    private final ByteBuilder keyLengths = new ByteBuilder();
    private final ByteBuilder keys = new ByteBuilder();
    private final ByteBuilder valueLengths = new ByteBuilder();
    private final ByteBuilder values = new ByteBuilder();
    private int recordsInBlock;

    SequenceFileOutput(OutputStream out, SequenceFileHeader header) {
        this.out = out;
        this.header = header;
        new SecureRandom().nextBytes(sync);
        header.write(pending);
        pending.add(sync);
    }

    void append(ByteBuilder key, ByteBuilder value) throws IOException {
        if (header.blocks()) {
            WritableEncoding.writeNumber(key.length(), keyLengths);
            keys.add(key);
            recordsInBlock++;
            WritableEncoding.writeNumber(value.length(), valueLengths);
            values.add(value);
            if (keys.length() + values.length() >= BLOCK_BYTES) {
                writeBlock();
            }
            return;
        }
        if (pending.length() >= SYNC_INTERVAL) {
            pending.drainTo(out);
            addSync();
        }
        pending.addBigEndian(Math.addExact(key.length(), value.length()), Integer.BYTES);
        pending.addBigEndian(key.length(), Integer.BYTES);
        pending.add(key);
        pending.add(value);
    }

    @Override
    public void close() throws IOException {
        try (out) {
            if (recordsInBlock > 0) {
                writeBlock();
            }
            pending.drainTo(out);
        }
    }

    private void writeBlock() throws IOException {
        addSync();
        WritableEncoding.writeNumber(recordsInBlock, pending);
        recordsInBlock = 0;
        for (ByteBuilder part : List.of(keyLengths, keys, valueLengths, values)) {
            ByteArrayOutputStream compressed = new ByteArrayOutputStream();
            try (OutputStream compressing = CompressionStreams.compress(header.codec(), compressed)) {
                part.drainTo(compressing);
            }
            WritableEncoding.writeNumber(compressed.size(), pending);
            pending.add(compressed.toByteArray());
        }
        pending.drainTo(out);
    }

    private void addSync() {
        pending.addBigEndian(SequenceFileHeader.SYNC_ESCAPE, Integer.BYTES);
        pending.add(sync);
    }
}
