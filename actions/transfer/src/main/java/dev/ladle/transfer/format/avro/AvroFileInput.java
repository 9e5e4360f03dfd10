package dev.ladle.transfer.format.avro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.UnreadableFileException;
import dev.ladle.transfer.format.typed.Provenance;
import dev.ladle.transfer.format.typed.TypedFileInput;
import dev.ladle.transfer.format.typed.TypedFileSchema;
import dev.ladle.transfer.format.typed.ValueSink;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryData;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.jspecify.annotations.Nullable;

/** An open Avro data file. Records are decoded straight from their blocks, and unwanted fields are skipped. */
final class AvroFileInput implements TypedFileInput {
    private final DataFileReader<Object> container;
    private final TypedFileSchema layout;
    private final Schema[] schemas;
    private final long length;
    private final byte[] scratch = new byte[10];
    private @Nullable ValueSink[] sinks = {};
    private byte[] block = {};
    private BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(block, null);
    private long consumed;
    private int blockEnd;
    private long leftInBlock;
    private int recordStart;

    private AvroFileInput(Location file, SeekableByteChannel channel, ZoneId readersZone) throws IOException {
        length = channel.size();
        container = new DataFileReader<>(new Seekable(channel), new GenericDatumReader<>());
        consumed = container.previousSync();
        if (schema().getType() != Schema.Type.RECORD) {
            throw new TransferException(file + " holds values of the Avro type "
                    + schema().getType().getName() + ". Only records can be rows.");
        }
        schemas = schema().getFields().stream().map(Schema.Field::schema).toArray(Schema[]::new);
        layout =
                new TypedFileSchema(AvroSchemas.fields(schema()), Provenance.of(container::getMetaString, readersZone));
    }

    static AvroFileInput open(Storage storage, Location file, ZoneId readersZone) throws IOException {
        SeekableByteChannel channel = storage.read(file);
        try {
            return new AvroFileInput(file, channel, readersZone);
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw UnreadableFileException.unlessExplained(file, "Avro", e);
        }
    }

    Schema schema() {
        return container.getSchema();
    }

    /** The header's entries, schema and codec included, with one character for each byte. */
    Map<String, String> metadata() {
        Map<String, String> entries = new HashMap<>(Map.of(DataFileConstants.CODEC, DataFileConstants.NULL_CODEC));
        container.getMetaKeys().forEach(key -> entries.put(key, new String(container.getMeta(key), ISO_8859_1)));
        return entries;
    }

    @Override
    public TypedFileSchema layout() {
        return layout;
    }

    @Override
    public void select(@Nullable ValueSink[] wanted) {
        sinks = wanted;
    }

    @Override
    public boolean next() throws IOException {
        while (leftInBlock == 0) {
            if (!nextBlock()) {
                return false;
            }
        }
        leftInBlock--;
        recordStart = position();
        for (int i = 0; i < schemas.length; i++) {
            ValueSink sink = sinks[i];
            if (sink == null) {
                GenericDatumReader.skip(schemas[i], decoder);
            } else {
                read(schemas[i], sink);
            }
        }
        return true;
    }

    /** Appends the last record as it is encoded here. */
    void copyRecord(AvroFileOutput output) throws IOException {
        output.append(block, recordStart, position());
    }

    @Override
    public void close() throws IOException {
        container.close();
    }

    /** Avro takes a block that is cut short for the end of the file, so the bytes are counted here. */
    @SuppressWarnings("ByteBufferBackingArray") // The offset is taken into account.
    private boolean nextBlock() throws IOException {
        if (position() != blockEnd) {
            throw new IOException("a block holds more than its records");
        }
        if (!container.hasNext()) {
            if (consumed != length) {
                throw new EOFException();
            }
            return false;
        }
        leftInBlock = container.getBlockCount();
        long size = container.getBlockSize();
        consumed += size
                + BinaryData.encodeLong(leftInBlock, scratch, 0)
                + BinaryData.encodeLong(size, scratch, 0)
                + DataFileConstants.SYNC_SIZE;
        ByteBuffer bytes = container.nextBlock();
        block = bytes.array();
        blockEnd = bytes.arrayOffset() + bytes.limit();
        decoder = DecoderFactory.get().binaryDecoder(block, blockEnd - bytes.remaining(), bytes.remaining(), decoder);
        return true;
    }

    private int position() throws IOException {
        return blockEnd - decoder.inputStream().available();
    }

    private void read(Schema schema, ValueSink sink) throws IOException {
        switch (schema.getType()) {
            case UNION -> read(schema.getTypes().get(decoder.readIndex()), sink);
            case NULL -> sink.putNull();
            case BOOLEAN -> sink.putBoolean(decoder.readBoolean());
            case INT -> sink.putInt(decoder.readInt());
            case LONG -> sink.putLong(decoder.readLong());
            case FLOAT -> sink.putFloat(decoder.readFloat());
            case DOUBLE -> sink.putDouble(decoder.readDouble());
            case STRING, BYTES -> readBytes(decoder.readInt(), sink);
            case FIXED -> readBytes(schema.getFixedSize(), sink);
            case ENUM -> {
                byte[] symbol = schema.getEnumSymbols().get(decoder.readEnum()).getBytes(UTF_8);
                sink.putBytes(symbol, 0, symbol.length);
            }
            case RECORD, ARRAY, MAP -> throw new IllegalStateException("No column takes " + schema);
        }
    }

    private void readBytes(int length, ValueSink sink) throws IOException {
        int from = position();
        if (length < 0 || length > blockEnd - from) {
            throw new EOFException();
        }
        decoder.skipFixed(length);
        sink.putBytes(block, from, from + length);
    }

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
