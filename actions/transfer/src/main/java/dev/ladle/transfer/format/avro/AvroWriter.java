package dev.ladle.transfer.format.avro;

import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.lob.LobWriter;
import dev.ladle.transfer.format.typed.FieldEncoder;
import dev.ladle.transfer.format.typed.StoredType;
import dev.ladle.transfer.format.typed.ValueSink;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.math.BigInteger;
import org.apache.avro.io.BinaryData;

/** Encodes rows as records in which every field is a union of null and one type. */
final class AvroWriter implements RowWriter {
    private final ByteBuilder record = new ByteBuilder(1024);
    private final LobWriter lobs;
    private final FieldEncoder[] encoders;
    private final AvroOutput output;

    AvroWriter(Storage storage, Location file, Layout layout) throws IOException {
        LobWriter largeObjects = new LobWriter(storage, file, layout.options().inlineLobLimit());
        ValueSink sink = new Unions(record);
        lobs = largeObjects;
        encoders = layout.schema().columns().stream()
                .map(column -> new FieldEncoder(
                        column, StoredType.of(column, layout.options()), layout.options(), largeObjects, sink))
                .toArray(FieldEncoder[]::new);
        output = new AvroOutput(storage, file, AvroSchemas.of(layout), layout.options());
    }

    @Override
    public boolean takesLargeValues() {
        return true;
    }

    @Override
    public void write(Row row) throws IOException {
        record.clear();
        for (int i = 0; i < encoders.length; i++) {
            encoders[i].encode(row, i);
        }
        output.append(record.array(), 0, record.length());
    }

    @Override
    public void close() throws IOException {
        try (lobs) {
            output.close();
        }
    }

    private record Unions(ByteBuilder out) implements ValueSink {
        /** The union's indexes 0 and 1 in zig-zag coding. */
        private static final int NULL = 0;

        private static final int VALUE = 2;
        private static final int LONGEST_NUMBER = 10;

        @Override
        public void putNull() {
            out.add(NULL);
        }

        @Override
        public void putBoolean(boolean value) {
            out.add(VALUE);
            out.add(value ? 1 : 0);
        }

        @Override
        public void putInt(int value) {
            putLong(value);
        }

        @Override
        public void putLong(long value) {
            out.add(VALUE);
            out.resize(out.length() + BinaryData.encodeLong(value, out.reserve(LONGEST_NUMBER), out.length()));
        }

        @Override
        public void putFloat(float value) {
            out.add(VALUE);
            out.resize(out.length() + BinaryData.encodeFloat(value, out.reserve(Float.BYTES), out.length()));
        }

        @Override
        public void putDouble(double value) {
            out.add(VALUE);
            out.resize(out.length() + BinaryData.encodeDouble(value, out.reserve(Double.BYTES), out.length()));
        }

        @Override
        public void putBytes(byte[] value, int from, int to) {
            putLong(to - from);
            out.add(value, from, to);
        }

        @Override
        public void putDecimal(long unscaled, int scale) {
            int width = (Long.SIZE - Long.numberOfLeadingZeros(unscaled < 0 ? ~unscaled : unscaled)) / 8 + 1;
            putLong(width);
            out.addBigEndian(unscaled, width);
        }

        @Override
        public void putDecimal(BigInteger unscaled, int scale) {
            byte[] twosComplement = unscaled.toByteArray();
            putBytes(twosComplement, 0, twosComplement.length);
        }
    }
}
