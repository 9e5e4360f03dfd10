package dev.ladle.hive.orc;

import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.DataReader;
import org.apache.orc.Reader;
import org.apache.orc.StripeInformation;
import org.apache.orc.TypeDescription;
import org.apache.orc.impl.DataReaderProperties;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.OrcCodecPool;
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
}
