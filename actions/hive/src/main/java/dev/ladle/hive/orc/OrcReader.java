package dev.ladle.hive.orc;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.UnreadableFileException;
import dev.ladle.transfer.format.typed.ColumnProjection;
import dev.ladle.transfer.format.typed.Provenance;
import dev.ladle.transfer.format.typed.StoredField;
import dev.ladle.transfer.format.typed.StoredLayout;
import dev.ladle.transfer.format.typed.ValueSink;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.row.ValueException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.TypeDescription;

/** Reads an ORC file as rows. It holds one stripe of the wanted columns in memory. */
final class OrcReader implements RowReader {
    private final Location file;
    private final SeekableByteChannel channel;
    private final List<StoredField> fields;
    private final ColumnProjection projection;
    private final OrcBatchReader batches;
    private final VectorizedRowBatch batch;
    private int nextInBatch;
    private long record;

    private OrcReader(
            Storage storage, InputFile input, SeekableByteChannel channel, Layout target, Consumer<String> notices)
            throws IOException {
        this.file = input.location();
        this.channel = channel;
        Configuration settings = new Configuration(false);
        SingleFileSystem files = new SingleFileSystem(channel);
        Path path = new Path("data");
        Reader reader = OrcFile.createReader(
                path, OrcFile.readerOptions(settings).filesystem(files).maxLength(input.length()));
        // Where a file names no calendar, Java's writer counted old dates in the Julian one, and no other writer did.
        OrcConf.PROLEPTIC_GREGORIAN_DEFAULT.setBoolean(
                settings, reader.getWriterVersion().getWriterImplementation() != OrcFile.WriterImplementation.ORC_JAVA);
        if (reader.getEncryptionVariants().length > 0) {
            throw new TransferException(file + " is ORC with encrypted columns, which Ladle does not read.");
        }
        TypeDescription schema = reader.getSchema();
        // A file without rows may have no fields either.
        boolean empty = reader.getNumberOfRows() == 0 && schema.getMaximumId() == 0;
        Layout wanted = empty ? new Layout(new Schema(target.schema().table(), List.of()), target.options()) : target;
        fields = OrcColumns.fields(input, schema, wanted.schema().columns());
        Provenance provenance = new Provenance(target.options().zone(), false, false);
        projection = new ColumnProjection(storage, input, new StoredLayout(fields, provenance), wanted, notices);
        boolean[] included = new boolean[schema.getMaximumId() + 1];
        included[0] = true;
        for (int field = 0; field < fields.size(); field++) {
            included[schema.getChildren().get(field).getId()] = projection.sink(field) != null;
        }
        batches = new OrcBatchReader(reader, files, path, included);
        batch = schema.createRowBatch();
    }

    static OrcReader open(Storage storage, InputFile file, Layout target, Consumer<String> notices) throws IOException {
        SeekableByteChannel channel = storage.read(file.location());
        try {
            return new OrcReader(storage, file, channel, target, notices);
        } catch (TransferException e) {
            channel.close();
            throw e;
        } catch (IOException | RuntimeException e) {
            channel.close();
            // The footer is compressed too, so a codec that is not shipped fails before its name can be asked for.
            if (String.valueOf(e.getCause()).toLowerCase(Locale.ROOT).contains("brotli") && endsAsOrc(storage, file)) {
                throw new TransferException(
                        file.location()
                                + " is ORC with the codec brotli, which Ladle does not read. Write it again with another codec.",
                        e);
            }
            throw new UnreadableFileException(file.location().toString(), "ORC", e);
        }
    }

    /** The end of a file that was cut short may name any codec by chance. A whole one has ORC before its last byte. */
    private static boolean endsAsOrc(Storage storage, InputFile file) throws IOException {
        byte[] magic = OrcFile.MAGIC.getBytes(StandardCharsets.US_ASCII);
        try (SeekableByteChannel channel = storage.read(file.location())) {
            channel.position(file.length() - magic.length - 1);
            return Arrays.equals(Channels.newInputStream(channel).readNBytes(magic.length), magic);
        }
    }

    @Override
    public boolean next(Row row) throws IOException {
        row.clear();
        record++;
        try {
            if (nextInBatch == batch.size) {
                nextInBatch = 0;
                if (!batches.next(batch)) {
                    return false;
                }
            }
            for (int field = 0; field < fields.size(); field++) {
                ValueSink sink = projection.sink(field);
                if (sink != null) {
                    OrcColumns.put(fields.get(field).type(), batch.cols[field], nextInBatch, sink);
                }
            }
            nextInBatch++;
            projection.fill(row);
            return true;
        } catch (ValueException e) {
            throw e.at(place());
        } catch (IOException | RuntimeException e) {
            throw new UnreadableFileException(place(), "ORC", e);
        }
    }

    @Override
    public String place() {
        return file + ", record " + record;
    }

    @Override
    public void close() throws IOException {
        try (channel) {
            batches.close();
        }
    }
}
