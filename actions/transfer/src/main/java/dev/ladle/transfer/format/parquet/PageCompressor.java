package dev.ladle.transfer.format.parquet;

import com.github.luben.zstd.Zstd;
import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.format.codec.CompressionStreams;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/**
 * Compresses pages without Parquet's own factory, which would load Hadoop's configuration. As with that factory's
 * compressors, a result is valid until the next call.
 */
final class PageCompressor implements BytesInputCompressor {
    private final CompressionCodecName name;
    private byte[] plain = {};
    private byte[] packed = {};

    PageCompressor(Codec codec) {
        name = switch (codec) {
            case NONE -> CompressionCodecName.UNCOMPRESSED;
            case GZIP, DEFLATE -> CompressionCodecName.GZIP;
            case SNAPPY -> CompressionCodecName.SNAPPY;
            case ZSTD -> CompressionCodecName.ZSTD;
            case BZIP2, LZ4, LZO, LZOP, XZ -> throw new IllegalArgumentException("Not for Parquet: " + codec.label());
        };
    }

    @Override
    public BytesInput compress(BytesInput page) throws IOException {
        if (name == CompressionCodecName.UNCOMPRESSED) {
            return page;
        }
        if (name == CompressionCodecName.GZIP) {
            ByteArrayOutputStream collected = new ByteArrayOutputStream();
            try (OutputStream out = CompressionStreams.compress(Codec.GZIP, collected)) {
                page.writeAllTo(out);
            }
            return BytesInput.from(collected);
        }
        int size = Math.toIntExact(page.size());
        if (plain.length < size) {
            plain = new byte[size];
        }
        page.toInputStream().readNBytes(plain, 0, size);
        if (name == CompressionCodecName.ZSTD) {
            return BytesInput.from(Zstd.compress(Arrays.copyOf(plain, size)));
        }
        if (packed.length < Snappy.maxCompressedLength(size)) {
            packed = new byte[Snappy.maxCompressedLength(size)];
        }
        return BytesInput.from(packed, 0, Snappy.compress(plain, 0, size, packed, 0));
    }

    @Override
    public CompressionCodecName getCodecName() {
        return name;
    }

    @Override
    public void release() {}
}
