package dev.ladle.transfer.format.codec;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import dev.ladle.transfer.row.BlockReadInputStream;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import io.airlift.compress.lzo.LzoHadoopStreams;
import io.airlift.compress.lzo.LzopHadoopStreams;
import io.airlift.compress.snappy.SnappyHadoopStreams;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/** Streams that Hadoop's codec of the same name reads and writes. Closing one closes the stream below it. */
public final class CompressionStreams {
    private static final int BUFFER = 64 * 1024;

    /** Needs 31 MB for each writer, where the usual level 6 needs 94. */
    public static final int XZ_LEVEL = 3;

    private static final int LZ4_FRAME_MAGIC = 0x04224d18;

    private CompressionStreams() {}

    public static OutputStream compress(Codec codec, OutputStream out) throws IOException {
        return switch (codec) {
            case NONE -> out;
            case GZIP -> new GZIPOutputStream(out, BUFFER);
            case BZIP2 -> new BZip2CompressorOutputStream(new BufferedOutputStream(out, BUFFER));
            case DEFLATE -> new DeflaterOutputStream(new BufferedOutputStream(out, BUFFER));
            case SNAPPY -> new SnappyHadoopStreams().createOutputStream(new BufferedOutputStream(out, BUFFER));
            case ZSTD -> new ZstdOutputStreamNoFinalizer(out).setChecksum(true);
            case LZ4 -> new Lz4HadoopStreams().createOutputStream(new BufferedOutputStream(out, BUFFER));
            case LZO -> new LzoHadoopStreams().createOutputStream(new BufferedOutputStream(out, BUFFER));
            case LZOP -> new LzopHadoopStreams().createOutputStream(new BufferedOutputStream(out, BUFFER));
            case XZ -> new XZOutputStream(new BufferedOutputStream(out, BUFFER), new LZMA2Options(XZ_LEVEL));
        };
    }

    /** The stream reports all damage to its input as an {@link IOException}. */
    public static InputStream decompress(Codec codec, InputStream in) throws IOException {
        return codec == Codec.NONE ? in : new DamageReporting(open(codec, in), codec);
    }

    private static InputStream open(Codec codec, InputStream in) throws IOException {
        return switch (codec) {
            case NONE -> in;
            case GZIP ->
                GzipCompressorInputStream.builder()
                        .setInputStream(new BufferedInputStream(in, BUFFER))
                        .setDecompressConcatenated(true)
                        .get();
            case BZIP2 -> new BZip2CompressorInputStream(new BufferedInputStream(in, BUFFER), true);
            case DEFLATE -> new JoinedDeflate(in);
            case SNAPPY -> new SnappyHadoopStreams().createInputStream(new BufferedInputStream(in, BUFFER));
            case ZSTD -> new ZstdInputStreamNoFinalizer(in);
            case LZ4 -> lz4(new BufferedInputStream(in, BUFFER));
            case LZO -> new LzoHadoopStreams().createInputStream(new BufferedInputStream(in, BUFFER));
            case LZOP -> new LzopInput(new BufferedInputStream(in, BUFFER));
            case XZ -> new XZInputStream(new BufferedInputStream(in, BUFFER));
        };
    }

    /** Hadoop's blocks and the frames of the lz4 command are two formats with one extension. */
    private static InputStream lz4(BufferedInputStream in) throws IOException {
        in.mark(Integer.BYTES);
        byte[] head = in.readNBytes(Integer.BYTES);
        in.reset();
        return head.length == Integer.BYTES && ByteBuffer.wrap(head).getInt() == LZ4_FRAME_MAGIC
                ? new FramedLZ4CompressorInputStream(in, true)
                : new Lz4HadoopStreams().createInputStream(in);
    }

    /** Several decompressors throw unchecked exceptions at damage, or allocate whatever length a block claims. */
    private static final class DamageReporting extends BlockReadInputStream {
        private final InputStream plain;
        private final Codec codec;

        DamageReporting(InputStream plain, Codec codec) {
            this.plain = plain;
            this.codec = codec;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            try {
                return plain.read(into, offset, length);
            } catch (RuntimeException e) {
                throw new IOException("its " + codec.label() + " data is damaged", e);
            } catch (OutOfMemoryError e) {
                throw new IOException(
                        "a block of its " + codec.label() + " data is damaged, or too large for the heap", e);
            }
        }

        @Override
        public void close() throws IOException {
            plain.close();
        }
    }

    /** Reads on after the end of a stream, as Hadoop does, so that files joined end to end lose no rows. */
    private static final class JoinedDeflate extends InflaterInputStream {
        JoinedDeflate(InputStream in) {
            super(in);
            buf = new byte[BUFFER];
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = super.read(into, offset, length);
            while (count < 0) {
                int unread = inf.getRemaining();
                if (unread == 0) {
                    len = in.readNBytes(buf, 0, buf.length);
                    unread = len;
                }
                if (unread == 0) {
                    break;
                }
                inf.reset();
                inf.setInput(buf, len - unread, unread);
                count = super.read(into, offset, length);
            }
            return count;
        }
    }
}
