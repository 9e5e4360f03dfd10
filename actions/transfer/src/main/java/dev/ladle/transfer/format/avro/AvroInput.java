package dev.ladle.transfer.format.avro;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.UnreadableFileException;
import dev.ladle.transfer.format.typed.Provenance;
import dev.ladle.transfer.format.typed.StoredLayout;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.time.ZoneId;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryData;

/** An open data file, read block by block. */
final class AvroInput implements Closeable {
    private final Location file;
    private final DataFileReader<Object> container;
    private final long length;
    private final byte[] scratch = new byte[10];
    private long consumed;

    private AvroInput(Location file, SeekableByteChannel channel) throws IOException {
        this.file = file;
        length = channel.size();
        container = new DataFileReader<>(new Seekable(channel), new GenericDatumReader<>());
        consumed = container.previousSync();
    }

    static AvroInput open(Storage storage, Location file) throws IOException {
        SeekableByteChannel channel = storage.read(file);
        AvroInput input;
        try {
            input = new AvroInput(file, channel);
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw new UnreadableFileException(file.toString(), "Avro", e);
        }
        if (input.schema().getType() != Schema.Type.RECORD) {
            input.close();
            throw new TransferException(file + " holds values of the Avro type "
                    + input.schema().getType().getName() + ". Only records can be rows.");
        }
        return input;
    }

    Schema schema() {
        return container.getSchema();
    }

    StoredLayout layout(ZoneId readersZone) {
        try {
            return new StoredLayout(AvroSchemas.fields(schema()), Provenance.of(container::getMetaString, readersZone));
        } catch (RuntimeException e) {
            throw new UnreadableFileException(file.toString(), "Avro", e);
        }
    }

    /** The next block, decompressed. Avro takes a block that is cut short for the end, so the bytes are counted here. */
    Optional<Block> nextBlock() throws IOException {
        if (!container.hasNext()) {
            if (consumed != length) {
                throw new EOFException();
            }
            return Optional.empty();
        }
        long records = container.getBlockCount();
        long size = container.getBlockSize();
        consumed += size
                + BinaryData.encodeLong(records, scratch, 0)
                + BinaryData.encodeLong(size, scratch, 0)
                + DataFileConstants.SYNC_SIZE;
        return Optional.of(new Block(records, container.nextBlock()));
    }

    @Override
    public void close() throws IOException {
        container.close();
    }

    record Block(long records, ByteBuffer bytes) {}

    private record Seekable(SeekableByteChannel channel) implements SeekableInput {
        @Override
        public void seek(long position) throws IOException {
            channel.position(position);
        }

        @Override
        public long tell() throws IOException {
            return channel.position();
        }

        @Override
        public long length() throws IOException {
            return channel.size();
        }

        @Override
        public int read(byte[] into, int offset, int count) throws IOException {
            return channel.read(ByteBuffer.wrap(into, offset, count));
        }

        @Override
        public void close() throws IOException {
            channel.close();
        }
    }
}
