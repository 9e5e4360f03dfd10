package dev.ladle.transfer.format.sequence;

import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.lob.LobReference;
import dev.ladle.transfer.format.typed.TypedFileOutput;
import dev.ladle.transfer.format.typed.ValueSink;
import dev.ladle.transfer.format.value.ByteBuilder;
import dev.ladle.transfer.format.value.WritableEncoding;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;

/** Serialises records as Sqoop's generated class would, without that class. The keys count the records from 0. */
final class WritableRecordOutput implements TypedFileOutput {
    private final ByteBuilder record = new ByteBuilder(1024);
    private final ByteBuilder key = new ByteBuilder();
    private final List<Column> columns;
    private final SequenceFileOutput output;
    private long records;

    WritableRecordOutput(Storage storage, Location file, Layout layout) throws IOException {
        SequenceFileHeader header = SequenceFileHeader.of(layout);
        columns = layout.schema().columns();
        output = new SequenceFileOutput(storage.create(file), header);
    }

    @Override
    public ValueSink sink(int column) {
        return new Field(WritableFieldType.of(columns.get(column)), record);
    }

    @Override
    public void startRecord() {
        record.clear();
    }

    @Override
    public void endRecord() throws IOException {
        key.clear().addBigEndian(records++, Long.BYTES);
        output.append(key, record);
    }

    @Override
    public void close() throws IOException {
        output.close();
    }

    private record Field(WritableFieldType type, ByteBuilder out) implements ValueSink {
        @Override
        public void putNull() {
            flag(true);
        }

        @Override
        public void putBoolean(boolean value) {
            flag(false);
            flag(value);
        }

        @Override
        public void putInt(int value) {
            flag(false);
            out.addBigEndian(value, Integer.BYTES);
        }

        @Override
        public void putLong(long value) {
            flag(false);
            out.addBigEndian(value, Long.BYTES);
        }

        @Override
        public void putFloat(float value) {
            putInt(Float.floatToIntBits(value));
        }

        @Override
        public void putDouble(double value) {
            putLong(Double.doubleToLongBits(value));
        }

        @Override
        public void putBytes(byte[] value, int from, int to) {
            flag(false);
            if (large()) {
                flag(false);
            }
            if (type == WritableFieldType.STRING || type == WritableFieldType.CLOB) {
                WritableEncoding.writeNumber(to - from, out);
            } else {
                out.addBigEndian(to - from, Integer.BYTES);
            }
            out.add(value, from, to);
        }

        @Override
        public void putDecimal(long unscaled, int scale) {
            putInt(scale);
            flag(true);
            out.addBigEndian(unscaled, Long.BYTES);
        }

        @Override
        public void putDecimal(BigInteger unscaled, int scale) {
            if (unscaled.bitLength() < Long.SIZE) {
                putDecimal(unscaled.longValue(), scale);
            } else {
                putInt(scale);
                flag(false);
                WritableEncoding.writeString(unscaled.toString(), out);
            }
        }

        @Override
        public void putTimestamp(long millis, int nanoOfSecond) {
            putLong(millis);
            out.addBigEndian(nanoOfSecond, Integer.BYTES);
        }

        @Override
        public void putReference(LobReference reference) {
            if (!large()) {
                ValueSink.super.putReference(reference);
                return;
            }
            putBoolean(true);
            WritableEncoding.writeString("lf", out);
            WritableEncoding.writeString(reference.path(), out);
            out.addBigEndian(reference.offset(), Long.BYTES);
            out.addBigEndian(reference.length(), Long.BYTES);
        }

        private boolean large() {
            return type == WritableFieldType.BLOB || type == WritableFieldType.CLOB;
        }

        private void flag(boolean value) {
            out.add(value ? 1 : 0);
        }
    }
}
