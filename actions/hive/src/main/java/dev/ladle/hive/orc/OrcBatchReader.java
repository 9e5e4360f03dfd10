package dev.ladle.hive.orc;

import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.io.DiskRangeList;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.DataReader;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.DataReaderProperties;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.OrcCodecPool;
import org.apache.orc.impl.PositionProvider;
import org.apache.orc.impl.RecordReaderUtils;
import org.apache.orc.impl.SchemaEvolution;
import org.apache.orc.impl.StreamName;
import org.apache.orc.impl.TreeReaderFactory;
import org.apache.orc.impl.reader.ReaderEncryption;
import org.apache.orc.impl.reader.StripePlanner;
import org.apache.orc.impl.reader.tree.BatchReader;
import org.apache.orc.impl.reader.tree.TypeReader.ReadPhase;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a file's stripes into batches of rows, in order. It takes the place of ORC's {@code RecordReader}, which offers
 * no way to give the decoders a {@link BoundsCheckedStream}.
 */
final class OrcBatchReader implements Closeable {
    private final Iterator<StripeInformation> stripes;
    private final boolean[] included;
    private final BatchReader decoder;
    private final DataReader data;
    private final StripePlanner planner;
    private long leftInStripe;

    /** @param included for each id of a type in the file's schema, whether its values are wanted */
    OrcBatchReader(Reader reader, FileSystem files, Path path, boolean[] included) throws IOException {
        long rows = reader.getStripes().stream()
                .mapToLong(StripeInformation::getNumberOfRows)
                .sum();
        if (rows != reader.getNumberOfRows()) {
            throw new IOException("its stripes have " + rows + " rows, and its footer " + reader.getNumberOfRows());
        }
        this.included = included;
        stripes = reader.getStripes().iterator();
        TypeDescription schema = reader.getSchema();
        ReaderEncryption none = new ReaderEncryption();
        // With these options a timestamp is the writer's wall-clock time, and a date is spelled as the writer did.
        decoder = TreeReaderFactory.createRootReader(
                schema,
                new TreeReaderFactory.ReaderContext()
                        .setSchemaEvolution(new SchemaEvolution(
                                schema, null, reader.options().include(included)))
                        .fileFormat(reader.getFileVersion())
                        .useUTCTimestamp(true)
                        .setProlepticGregorian(reader.writerUsedProlepticGregorian(), true)
                        .setEncryption(none));
        data = RecordReaderUtils.createDefaultDataReader(DataReaderProperties.builder()
                .withCompression(InStream.options()
                        .withCodec(OrcCodecPool.getCodec(reader.getCompressionKind()))
                        .withBufferSize(reader.getCompressionSize()))
                .withFileSystem(files)
                .withPath(path)
                .build());
        planner = new StripePlanner(schema, none, data, reader.getWriterVersion(), true, Integer.MAX_VALUE - 1024) {
            @Override
            public @Nullable InStream getStream(StreamName name) throws IOException {
                InStream stream = super.getStream(name);
                return stream == null ? null : new BoundsCheckedStream(stream);
            }
        };
    }

    /** Fills the batch with at least one row, or returns false at the end of the file. */
    boolean next(VectorizedRowBatch batch) throws IOException {
        try {
            while (leftInStripe == 0) {
                if (!stripes.hasNext()) {
                    batch.size = 0;
                    return false;
                }
                start(stripes.next());
            }
            int size = Math.toIntExact(Math.min(batch.getMaxSize(), leftInStripe));
            decoder.nextBatch(batch, size, ReadPhase.ALL);
            leftInStripe -= size;
            return true;
        } catch (OutOfMemoryError e) {
            // The decoders allocate whatever length the file claims.
            throw new IOException("a stripe is damaged, or too large for the heap", e);
        }
    }

    private void start(StripeInformation stripe) throws IOException {
        leftInStripe = stripe.getNumberOfRows();
        if (leftInStripe != 0) {
            planner.parseStripe(stripe, included).readData(null, null, false, ReadPhase.ALL);
            decoder.startStripe(planner, ReadPhase.ALL);
        }
    }

    @Override
    public void close() throws IOException {
        data.close();
    }

    /**
     * One stream of a stripe, which throws when a decoder reads past its end. ORC's integer decoders do not look for the
     * end. They take its -1 for a byte of a value, or for a count of bytes, and then spin until that count overflows.
     */
    private static final class BoundsCheckedStream extends InStream {
        private final InStream stream;

        BoundsCheckedStream(InStream stream) {
            super(stream, 0, 0);
            this.stream = stream;
        }

        @Override
        public int read() throws IOException {
            return unlessEnded(stream.read());
        }

        @Override
        public int read(byte[] into, int start, int most) throws IOException {
            return unlessEnded(stream.read(into, start, most));
        }

        @Override
        public int available() throws IOException {
            return stream.available();
        }

        @Override
        public void close() {
            stream.close();
        }

        @Override
        public void seek(PositionProvider index) {
            throw new UnsupportedOperationException("Stripes are read from start to end");
        }

        @Override
        public void changeIv(Consumer<byte[]> modifier) {
            stream.changeIv(modifier);
        }

        @Override
        protected void setCurrent(DiskRangeList range, boolean isJump) {
            throw new UnsupportedOperationException("The wrapped stream holds the bytes");
        }

        private static int unlessEnded(int result) throws IOException {
            if (result < 0) {
                throw new IOException("a column of a stripe is damaged, and has fewer values than it claims");
            }
            return result;
        }
    }
}
