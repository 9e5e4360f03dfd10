package dev.ladle.transfer.merge;

import dev.ladle.transfer.format.value.ByteBuilder;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Keys set aside in a private temporary file, which is unlinked at once so that no crash leaves it behind. */
final class KeySpillFile implements Closeable {
    private static final int BUFFER_BYTES = 32 * 1024;

    private final SeekableByteChannel channel;
    private final ByteBuilder pending = new ByteBuilder();
    private long count;

    KeySpillFile() throws IOException {
        channel = Files.newByteChannel(
                Files.createTempFile("ladle-merge", ".keys"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    void add(ByteBuilder key, long row, boolean newer) throws IOException {
        pending.add(newer ? 1 : 0);
        pending.addBigEndian(row, Long.BYTES);
        pending.addBigEndian(key.length(), Integer.BYTES);
        pending.add(key.array(), 0, key.length());
        count++;
        if (pending.length() >= BUFFER_BYTES) {
            pending.drainTo(Channels.newOutputStream(channel));
        }
    }

    /** Hands the keys on in the order in which they came. */
    void replay(KeyJoin join) throws IOException {
        pending.drainTo(Channels.newOutputStream(channel));
        DataInputStream in = new DataInputStream(
                new BufferedInputStream(Channels.newInputStream(channel.position(0)), BUFFER_BYTES));
        ByteBuilder key = new ByteBuilder();
        for (long left = count; left > 0; left--) {
            boolean newer = in.readBoolean();
            long row = in.readLong();
            int length = in.readInt();
            in.readFully(key.clear().reserve(length), 0, length);
            key.resize(length);
            if (newer) {
                join.addNewer(key, row);
            } else {
                join.addOlder(key, row);
            }
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
