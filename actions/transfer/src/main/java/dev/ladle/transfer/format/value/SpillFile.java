package dev.ladle.transfer.format.value;

import dev.ladle.transfer.row.TemporaryFiles;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;

/** Records that wait in a temporary file. All are written first, and then read once, in the same order. */
public final class SpillFile implements Closeable {
    private static final int BUFFER_BYTES = 32 * 1024;

    private final FileChannel channel;
    private final ByteBuilder pending = new ByteBuilder();
    private long records;

    public SpillFile() throws IOException {
        channel = TemporaryFiles.open();
    }

    /** Starts a record, and returns the buffer to which its bytes are to be added. */
    public ByteBuilder newRecord() throws IOException {
        if (pending.length() >= BUFFER_BYTES) {
            pending.drainTo(Channels.newOutputStream(channel));
        }
        records++;
        return pending;
    }

    /** Calls the reader once for each record, and closes the file. */
    public void replay(RecordReader reader) throws IOException {
        try (channel) {
            pending.drainTo(Channels.newOutputStream(channel));
            DataInput in = new DataInputStream(
                    new BufferedInputStream(Channels.newInputStream(channel.position(0)), BUFFER_BYTES));
            for (long left = records; left > 0; left--) {
                reader.read(in);
            }
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    /** Reads the bytes of one record. */
    public interface RecordReader {
        void read(DataInput in) throws IOException;
    }
}
