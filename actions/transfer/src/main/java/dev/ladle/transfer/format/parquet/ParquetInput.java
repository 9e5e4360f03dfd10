package dev.ladle.transfer.format.parquet;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.UnreadableFileException;
import dev.ladle.transfer.format.typed.StoredLayout;
import dev.ladle.transfer.format.typed.ValueSink;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.api.Converter;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.MessageType;

/** An open file, whose chosen top-level columns are read side by side. It holds one row group of them in memory. */
final class ParquetInput implements Closeable {
    private final Location location;
    private final ParquetFileReader file;
    private MessageType chosen;
    private ColumnReader[] readers = {};
    private long leftInGroup;

    private ParquetInput(Location location, ParquetFileReader file) {
        this.location = location;
        this.file = file;
        chosen = schema();
    }

    static ParquetInput open(Storage storage, InputFile file) {
        ParquetReadOptions options = ParquetReadOptions.builder(new PlainParquetConfiguration())
                .usePageChecksumVerification(true)
                .build();
        try {
            return new ParquetInput(
                    file.location(),
                    ParquetFileReader.open(
                            new ParquetStorageFiles.Input(storage, file.location(), file.length()), options));
        } catch (IOException | RuntimeException e) {
            throw new UnreadableFileException(file.location().toString(), "Parquet", e);
        }
    }

    MessageType schema() {
        return file.getFileMetaData().getSchema();
    }

    Map<String, String> metadata() {
        return file.getFileMetaData().getKeyValueMetaData();
    }

    StoredLayout layout(ZoneId readersZone) {
        try {
            return ParquetSchemas.layout(schema(), metadata(), readersZone);
        } catch (RuntimeException e) {
            throw new UnreadableFileException(location.toString(), "Parquet", e);
        }
    }

    /** From now on, columns are numbered as in this list of fields. */
    void choose(int[] fields) {
        MessageType all = schema();
        chosen = new MessageType(
                all.getName(), Arrays.stream(fields).mapToObj(all::getType).toList());
        file.setRequestedSchema(chosen);
    }

    /** Parquet finds a codec's class by its name, and those of LZO and Brotli are not shipped. */
    void requireCodecs() {
        List<CompressionCodecName> codecs = file.getRowGroups().stream()
                .flatMap(group -> group.getColumns().stream())
                .map(ColumnChunkMetaData::getCodec)
                .distinct()
                .toList();
        for (CompressionCodecName codec : codecs) {
            if (codec != CompressionCodecName.UNCOMPRESSED && codec.getHadoopCompressionCodecClass() == null) {
                throw new TransferException(
                        location + " is Parquet with the codec " + codec.name().toLowerCase(Locale.ROOT)
                                + ", which Ladle does not read. Write it again with snappy, gzip, zstd or lz4.");
            }
        }
    }

    boolean nextRow() throws IOException {
        if (leftInGroup > 0) {
            for (ColumnReader reader : readers) {
                if (defined(reader)) {
                    reader.skip();
                }
                reader.consume();
            }
        }
        while (leftInGroup == 0) {
            readers = new ColumnReader[0];
            PageReadStore pages = file.readNextRowGroup();
            if (pages == null) {
                return false;
            }
            ColumnReadStoreImpl store = new ColumnReadStoreImpl(
                    pages, new NoConversion(), chosen, file.getFileMetaData().getCreatedBy());
            readers = chosen.getColumns().stream().map(store::getColumnReader).toArray(ColumnReader[]::new);
            leftInGroup = pages.getRowCount();
            // Past its last value a column gives NULLs, so a wrong count would add rows.
            for (ColumnDescriptor column : chosen.getColumns()) {
                if (pages.getPageReader(column).getTotalValueCount() != leftInGroup) {
                    throw new IOException("a row group and its column " + column.getPath()[0] + " differ in length");
                }
            }
        }
        leftInGroup--;
        return true;
    }

    /** Hands over the current row's value. It may be asked for more than once, or not at all. */
    void read(int column, ValueSink sink) {
        ColumnReader reader = readers[column];
        if (!defined(reader)) {
            sink.putNull();
            return;
        }
        switch (reader.getDescriptor().getPrimitiveType().getPrimitiveTypeName()) {
            case BOOLEAN -> sink.putBoolean(reader.getBoolean());
            case INT32 -> sink.putInt(reader.getInteger());
            case INT64 -> sink.putLong(reader.getLong());
            case FLOAT -> sink.putFloat(reader.getFloat());
            case DOUBLE -> sink.putDouble(reader.getDouble());
            case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> {
                byte[] value = reader.getBinary().getBytesUnsafe();
                sink.putBytes(value, 0, value.length);
            }
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private static boolean defined(ColumnReader reader) {
        return reader.getCurrentDefinitionLevel() == reader.getDescriptor().getMaxDefinitionLevel();
    }

    /** Values are pulled from the readers, so nothing is ever pushed here. */
    private static final class NoConversion extends GroupConverter {
        @Override
        public Converter getConverter(int field) {
            return new PrimitiveConverter() {};
        }

        @Override
        public void start() {}

        @Override
        public void end() {}
    }
}
