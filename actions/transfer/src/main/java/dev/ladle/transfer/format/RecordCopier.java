package dev.ladle.transfer.format;

import dev.ladle.transfer.row.RowReader;
import java.io.Closeable;
import java.io.IOException;

/** Fills one new file with chosen records of others. Closing it completes the file. */
public interface RecordCopier extends Closeable {
    Source open(InputFile file) throws IOException;

    /** A copier that opens its inputs in the given way, and closes the output. */
    static RecordCopier of(Closeable output, Opener inputs) {
        return new RecordCopier() {
            @Override
            public Source open(InputFile file) throws IOException {
                return inputs.open(file);
            }

            @Override
            public void close() throws IOException {
                output.close();
            }
        };
    }

    /** Opens one input. */
    interface Opener {
        Source open(InputFile file) throws IOException;
    }

    /**
     * One input.
     *
     * @param keys its rows have just the key's columns, in the key's order
     * @param current adds the record whose key was read last to the new file
     */
    record Source(RowReader keys, Copy current) implements Closeable {
        @Override
        public void close() throws IOException {
            keys.close();
        }
    }

    /** Copies one record. */
    interface Copy {
        void run() throws IOException;
    }
}
