package dev.ladle.hive.orc;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;

/** ORC reads only from a file system of Hadoop's. This one has a single file, which is already open. */
final class SingleFileSystem extends FilterFileSystem {
    private final SeekableByteChannel channel;

    SingleFileSystem(SeekableByteChannel channel) {
        this.channel = channel;
    }

    @Override
    public FSDataInputStream open(Path any) {
        return new FSDataInputStream(new ChannelStream());
    }

    private final class ChannelStream extends FSInputStream {
        @Override
        public void seek(long position) throws IOException {
            channel.position(position);
        }

        @Override
        public long getPos() throws IOException {
            return channel.position();
        }

        @Override
        public boolean seekToNewSource(long position) {
            return false;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return channel.read(ByteBuffer.wrap(into, offset, length));
        }
    }
}
