package dev.ladle.transfer.format.sequence;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.error.TransferOption;
import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.WritableEncoding;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** A SequenceFile that holds a line of text in each key, and no values. */
public final class TextKeySequenceFile implements Closeable {
    private final SequenceFileOutput output;
    private final ByteBuilder key = new ByteBuilder(1024);
    private final ByteBuilder noValue = new ByteBuilder();

    /** Starts a new file. */
    public TextKeySequenceFile(OutputStream out, Codec codec) {
        output = new SequenceFileOutput(out, SequenceFileHeader.ofTextKeys(codec));
    }

    /** The keys of a file, each with a line feed after it. */
    public static InputStream read(Storage storage, Location file) throws IOException {
        SequenceFileInput input = SequenceFileInput.open(storage, file);
        if (!input.header().holdsTextKeys()) {
            input.close();
            throw new TransferException(file + " is not a SequenceFile of Sqoop 2: its values are of the class "
                    + input.header().valueClass() + ". Read it without " + TransferOption.SQOOP2_RECORDS + ".");
        }
        return new SequenceFileTextStream(input, '\n');
    }

    public void append(ByteBuilder line) throws IOException {
        WritableEncoding.writeNumber(line.length(), key.clear());
        key.add(line);
        output.append(key, noValue);
    }

    @Override
    public void close() throws IOException {
        output.close();
    }
}
