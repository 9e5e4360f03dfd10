package dev.ladle.hive.encode;

import dev.ladle.hive.table.HiveVersionFamily;
import dev.ladle.transfer.format.value.MutableDateTime;
import dev.ladle.transfer.format.value.TimeOfDay;
import dev.ladle.transfer.format.value.TypedValue;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DateColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.impl.PhysicalFsWriter;
import org.apache.orc.impl.StreamName;
import org.apache.orc.impl.writer.WriterEncryptionVariant;

/** ORC files, written with the table's {@code orc.} properties. */
final class HiveOrcFormatWriter implements HiveFormatWriter {
    private static final int BATCH_BYTES = 4 << 20;

    private final List<HiveColumnAssignment> columns;
    private final HiveVersionFamily hive;
    private final Properties properties = new Properties();
    private final TypedValue[] values;

    HiveOrcFormatWriter(HiveTableWriteSpec spec) {
        columns = spec.columns();
        hive = spec.files().hive();
        properties.putAll(spec.files().properties());
        values = columns.stream()
                .map(column -> new TypedValue(column.converted()))
                .toArray(TypedValue[]::new);
    }

    @Override
    public RowWriter writer(Storage storage, Location file) throws IOException {
        TypeDescription schema = TypeDescription.createStruct();
        columns.forEach(column -> schema.addField(
                column.name(), TypeDescription.fromString(column.type().toString())));
        // ORC gets an open stream, so it has no use for the file system that it asks for.
        OrcFile.WriterOptions options = OrcFile.writerOptions(properties, new Configuration(false))
                .setSchema(schema)
                .useUTCTimestamp(true)
                .setProlepticGregorian(hive != HiveVersionFamily.HIVE_2)
                .blockPadding(false)
                .fileSystem(new RawLocalFileSystem());
        OutputStream out = new BufferedOutputStream(storage.create(file));
        try {
            FSDataOutputStream counted = new FSDataOutputStream(out, null);
            options.physicalWriter(
                    hive == HiveVersionFamily.HIVE_4
                            ? new PhysicalFsWriter(counted, options, new WriterEncryptionVariant[0])
                            : new OldReadersOrcWriter(counted, options));
            return new Batches(OrcFile.createWriter(new Path(file.text()), options), schema.createRowBatch(), out);
        } catch (IOException | RuntimeException e) {
            out.close();
            throw e;
        }
    }

    private void put(Row row, int index, ColumnVector vector, int at) {
        TypedValue value = values[index].at(row, index);
        switch (columns.get(index).type().base()) {
            case BOOLEAN -> ((LongColumnVector) vector).vector[at] = value.asBoolean() ? 1 : 0;
            case TINYINT, SMALLINT, INT, BIGINT -> ((LongColumnVector) vector).vector[at] = value.asLong(Long.SIZE);
            case FLOAT -> ((DoubleColumnVector) vector).vector[at] = value.asFloat();
            case DOUBLE -> ((DoubleColumnVector) vector).vector[at] = value.asDouble();
            case DECIMAL -> ((DecimalColumnVector) vector).vector[at].set(HiveDecimal.create(value.asDecimal()));
            case DATE ->
                ((DateColumnVector) vector).setUsingProlepticCalendar(true).vector[at] =
                        value.asDate().epochDay();
            case TIMESTAMP -> {
                MutableDateTime time = value.asDateTime();
                TimestampColumnVector times = ((TimestampColumnVector) vector).setUsingProlepticCalendar(true);
                times.setIsUTC(true);
                times.time[at] = time.epochSecond() * 1000 + time.nano() / TimeOfDay.NANOS_PER_MILLI;
                times.nanos[at] = time.nano();
            }
            case STRING, VARCHAR, CHAR, BINARY ->
                ((BytesColumnVector) vector).setVal(at, value.bytes(), value.from(), row.length(index));
        }
    }

    private final class Batches implements RowWriter {
        private final Writer orc;
        private final VectorizedRowBatch batch;
        private final OutputStream out;
        private long bytes;

        Batches(Writer orc, VectorizedRowBatch batch, OutputStream out) {
            this.orc = orc;
            this.batch = batch;
            this.out = out;
        }

        @Override
        public void write(Row row) throws IOException {
            for (int i = 0; i < batch.numCols; i++) {
                if (row.isNull(i)) {
                    batch.cols[i].noNulls = false;
                    batch.cols[i].isNull[batch.size] = true;
                } else {
                    put(row, i, batch.cols[i], batch.size);
                    bytes += row.length(i);
                }
            }
            if (++batch.size == batch.getMaxSize() || bytes > BATCH_BYTES) {
                flush();
            }
        }

        @Override
        public void close() throws IOException {
            try (out;
                    orc) {
                flush();
            }
        }

        private void flush() throws IOException {
            if (batch.size > 0) {
                orc.addRowBatch(batch);
            }
            batch.reset();
            bytes = 0;
        }
    }

    /**
     * Writes ORC's statistics so that Hive before version 4 understands them. For a text of more than 1,024 bytes, ORC gives
     * a bound in place of the minimum or maximum. Those readers take a missing minimum to mean that all values are NULL, and
     * skip the rows. This gives them the bound as the minimum or maximum, which serves as well for skipping.
     */
    private static final class OldReadersOrcWriter extends PhysicalFsWriter {
        OldReadersOrcWriter(FSDataOutputStream out, OrcFile.WriterOptions options) throws IOException {
            super(out, options, new WriterEncryptionVariant[0]);
        }

        @Override
        public void writeIndex(StreamName name, OrcProto.RowIndex.Builder index) throws IOException {
            index.getEntryBuilderList().forEach(entry -> copyBounds(entry.getStatisticsBuilder()));
            super.writeIndex(name, index);
        }

        @Override
        public void writeStatistics(StreamName name, OrcProto.ColumnStatistics.Builder statistics) {
            copyBounds(statistics);
            super.writeStatistics(name, statistics);
        }

        private static void copyBounds(OrcProto.ColumnStatistics.Builder statistics) {
            if (statistics.hasStringStatistics()) {
                OrcProto.StringStatistics.Builder texts = statistics.getStringStatisticsBuilder();
                if (texts.hasLowerBound()) {
                    texts.setMinimumBytes(texts.getLowerBoundBytes());
                }
                if (texts.hasUpperBound()) {
                    texts.setMaximumBytes(texts.getUpperBoundBytes());
                }
            }
        }
    }
}
