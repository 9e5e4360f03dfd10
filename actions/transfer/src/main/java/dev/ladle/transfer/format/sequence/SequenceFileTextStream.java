package dev.ladle.transfer.format.sequence;

import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.WritableEncoding;
import dev.ladle.transfer.row.BlockReadInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Locale;

/** The Text values of a SequenceFile as one stream of records. */
final class SequenceFileTextStream extends BlockReadInputStream {

    private final SequenceFileInput input;
    private final char delimiter;
    private final ByteBuilder line = new ByteBuilder();
    private int position;

    /** Unless the delimiter is a line feed, a value that holds it is refused. */
    SequenceFileTextStream(SequenceFileInput input, char delimiter) {
        this.input = input;
        this.delimiter = delimiter;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, line.length() - position);
        System.arraycopy(line.array(), position, into, offset, count);
        position += count;
        return count;
    }

    @Override
    public void close() throws IOException {
        input.close();
    }

    private boolean fill() throws IOException {
        try {
            return position < line.length() || nextLine();
        } catch (RuntimeException e) {
            throw new IOException("a record has an impossible length", e);
        }
    }

    private boolean nextLine() throws IOException {
        ByteBuffer value = input.next();
        if (value == null) {
            return false;
        }
        WritableEncoding.readNumber(value);
        line.clear().add(value);
        if (delimiter != '\n' && line.toString().indexOf(delimiter) >= 0) {
            throw new IOException(String.format(Locale.ROOT, "a record holds U+%04X", (int) delimiter));
        }
        // The scanner skips one line break after any other delimiter. Without this one it would skip a value's own.
        line.add(delimiter == '\n' ? "\n" : delimiter + "\n");
        position = 0;
        return true;
    }
}
