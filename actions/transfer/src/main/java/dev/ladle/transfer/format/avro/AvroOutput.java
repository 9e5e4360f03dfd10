package dev.ladle.transfer.format.avro;

import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.format.codec.CompressionStreams;
import dev.ladle.transfer.format.typed.Provenance;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;

/** A new data file that takes records which are already encoded. */
final class AvroOutput implements Closeable {
    private final DataFileWriter<Object> container = new DataFileWriter<>(new GenericDatumWriter<>());
    private final OutputStream out;

    AvroOutput(Storage storage, Location file, Schema schema, FormatOptions options) throws IOException {
        container.setCodec(factory(AvroFormat.codec(options)));
        container.setMeta(Provenance.ZONE_KEY, options.zone().getId());
        container.setFlushOnEveryBlock(false);
        out = storage.create(file);
        try {
            container.create(schema, out);
        } catch (IOException e) {
            out.close();
            throw e;
        }
    }

    void append(byte[] record, int from, int to) throws IOException {
        container.appendEncoded(ByteBuffer.wrap(record, from, to - from));
    }

    @Override
    public void close() throws IOException {
        try (out) {
            container.close();
        }
    }

    private static CodecFactory factory(Codec codec) {
        return switch (codec) {
            case NONE -> CodecFactory.nullCodec();
            case GZIP, DEFLATE -> CodecFactory.deflateCodec(CodecFactory.DEFAULT_DEFLATE_LEVEL);
            case BZIP2 -> CodecFactory.bzip2Codec();
            case SNAPPY -> CodecFactory.snappyCodec();
            case ZSTD -> CodecFactory.zstandardCodec(CodecFactory.DEFAULT_ZSTANDARD_LEVEL, true);
            case XZ -> CodecFactory.xzCodec(CompressionStreams.XZ_LEVEL);
            case LZ4, LZO, LZOP -> throw new IllegalArgumentException("Avro has no " + codec.label());
        };
    }
}
