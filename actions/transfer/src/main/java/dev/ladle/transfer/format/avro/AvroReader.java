package dev.ladle.transfer.format.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.UnreadableFileException;
import dev.ladle.transfer.format.typed.ColumnProjection;
import dev.ladle.transfer.format.typed.ValueSink;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.ValueException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** Decodes records straight from their blocks, skipping the fields that no column wants. */
final class AvroReader implements RowReader {
    private final Location file;
    private final AvroInput input;
    private final ColumnProjection projection;
    private final Schema[] schemas;
    private byte[] block = {};
    private BinaryDecoder decoder = DecoderFactory.get().binaryDecoder(block, null);
    private int blockEnd;
    private long leftInBlock;
    private int recordStart;
    private long record;

    private AvroReader(Location file, AvroInput input, ColumnProjection projection) {
        this.file = file;
        this.input = input;
        this.projection = projection;
        schemas = input.schema().getFields().stream().map(Schema.Field::schema).toArray(Schema[]::new);
    }

    static AvroReader open(Storage storage, InputFile file, Layout target, Consumer<String> notices)
            throws IOException {
        AvroInput input = AvroInput.open(storage, file.location());
        try {
            ColumnProjection projection = new ColumnProjection(
                    storage, file, input.layout(target.options().zone()), target, notices);
            return new AvroReader(file.location(), input, projection);
        } catch (RuntimeException e) {
            input.close();
            throw e;
        }
    }

    @Override
    public boolean next(Row row) throws IOException {
        row.clear();
        record++;
        try {
            if (!advance()) {
                return false;
            }
            recordStart = position();
            for (int i = 0; i < schemas.length; i++) {
                ValueSink sink = projection.sink(i);
                if (sink == null) {
                    GenericDatumReader.skip(schemas[i], decoder);
                } else {
                    read(schemas[i], sink);
                }
            }
            projection.fill(row);
            return true;
        } catch (ValueException e) {
            throw e.at(place());
        } catch (IOException | RuntimeException e) {
            throw new UnreadableFileException(place(), "Avro", e);
        }
    }

    /** Appends the last record as it is encoded here. */
    void copyRecord(AvroOutput output) throws IOException {
        output.append(block, recordStart, position());
    }

    @Override
    public String place() {
        return file + ", record " + record;
    }

    @Override
    public void close() throws IOException {
        input.close();
    }

    @SuppressWarnings("ByteBufferBackingArray") // The offset is taken into account.
    private boolean advance() throws IOException {
        while (leftInBlock == 0) {
            if (position() != blockEnd) {
                throw new IOException("a block holds more than its records");
            }
            Optional<AvroInput.Block> next = input.nextBlock();
            if (next.isEmpty()) {
                return false;
            }
            ByteBuffer bytes = next.get().bytes();
            block = bytes.array();
            blockEnd = bytes.arrayOffset() + bytes.limit();
            leftInBlock = next.get().records();
            decoder =
                    DecoderFactory.get().binaryDecoder(block, blockEnd - bytes.remaining(), bytes.remaining(), decoder);
        }
        leftInBlock--;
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
}
