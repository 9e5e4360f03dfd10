package dev.ladle.hive.orc;

import java.io.IOException;
import java.util.function.Consumer;
import org.apache.hadoop.hive.common.io.DiskRangeList;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.PositionProvider;

/**
 * One stream of a stripe, which throws when a decoder reads past its end. ORC's integer decoders do not look for the
 * end. They take its -1 for a byte of a value, or for a count of bytes, and then spin until that count overflows.
 */
final class BoundsCheckedStream extends InStream {
    private final InStream stream;

    BoundsCheckedStream(InStream stream) {
        super(stream, 0, 0);
        this.stream = stream;
    }

    @Override
    public int read() throws IOException {
        return unlessEnded(stream.read());
    }

    @Override
    public int read(byte[] into, int start, int most) throws IOException {
        return unlessEnded(stream.read(into, start, most));
    }

    @Override
    public int available() throws IOException {
        return stream.available();
    }

    @Override
    public void close() {
        stream.close();
    }

    @Override
    public void seek(PositionProvider index) {
        throw new UnsupportedOperationException("Stripes are read from start to end");
    }

    @Override
    public void changeIv(Consumer<byte[]> modifier) {
        stream.changeIv(modifier);
    }

    @Override
    protected void setCurrent(DiskRangeList range, boolean isJump) {
        throw new UnsupportedOperationException("The wrapped stream holds the bytes");
    }

    private static int unlessEnded(int result) throws IOException {
        if (result < 0) {
            throw new IOException("a column of a stripe is damaged, and has fewer values than it claims");
        }
        return result;
    }
}
