package dev.ladle.transfer.row;

import java.io.IOException;
import java.io.InputStream;

/** A stream that only has to say how ranges of bytes are read. */
public abstract class BlockReadInputStream extends InputStream {
    @Override
    public final int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public abstract int read(byte[] into, int offset, int wanted) throws IOException;
}
