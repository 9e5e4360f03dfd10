package dev.ladle.transfer.format.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CompressionStreamsTest {
    @ParameterizedTest
    @EnumSource(names = {"GZIP", "BZIP2", "DEFLATE", "SNAPPY", "LZ4"})
    void agreesWithHadoopsCodec(Codec codec) throws IOException {
        CompressionCodec hadoop =
                new CompressionCodecFactory(new Configuration()).getCodecByClassName(codec.hadoopClassName());
        assertThat(hadoop.getDefaultExtension()).isEqualTo(codec.extension());
        for (int size : List.of(0, 1, 600_000)) {
            byte[] plain = noise(size);
            ByteArrayOutputStream theirs = new ByteArrayOutputStream();
            try (OutputStream out = hadoop.createOutputStream(theirs)) {
                out.write(plain);
            }
            assertThat(CompressionStreams.decompress(codec, new ByteArrayInputStream(theirs.toByteArray())))
                    .hasBinaryContent(plain);
            assertThat(hadoop.createInputStream(compressed(codec, plain))).hasBinaryContent(plain);
        }
    }

    /** Hadoop's zstd codec needs its native library, and reads plain zstd frames. Another implementation stands in. */
    @Test
    void writesPlainZstdFrames() throws IOException {
        byte[] plain = noise(600_000);
        assertThat(new io.airlift.compress.zstd.ZstdInputStream(compressed(Codec.ZSTD, plain)))
                .hasBinaryContent(plain);
    }

    @ParameterizedTest
    @EnumSource
    void readsFilesThatWereJoinedEndToEnd(Codec codec) throws IOException {
        InputStream joined =
                new SequenceInputStream(compressed(codec, new byte[] {1}), compressed(codec, new byte[] {2}));
        assertThat(CompressionStreams.decompress(codec, joined)).hasBinaryContent(new byte[] {1, 2});
    }

    @ParameterizedTest
    @CsvSource({
        "gzip, GZIP",
        "org.apache.hadoop.io.compress.BZip2Codec, BZIP2",
        "org.apache.hadoop.io.compress.DefaultCodec, DEFLATE",
        "Snappy, SNAPPY",
        "org.apache.hadoop.io.compress.ZStandardCodec, ZSTD",
        "com.hadoop.compression.lzo.LzopCodec, LZOP",
        "lzo, LZO",
        "org.apache.hadoop.io.compress.Lz4Codec, LZ4",
        "none, NONE"
    })
    void knowsCodecsByEitherName(String name, Codec codec) {
        assertThat(Codec.named(name)).isEqualTo(codec);
    }

    /** The output of lzop, lzop -9 --crc32, lz4 and xz. */
    @ParameterizedTest
    @CsvSource({
        "LZOP, iUxaTwANChoKEEAgoAlAAQUDAAANAAAAAGs2isgAAAAAAC1FA2MAAACMAAAAIcYzKr0EMSx3cmVuCiBTGAAOZW4KMSx3cmVuCjEsd3JlbgoRAAAAAAAA",
        "LZOP, iUxaTwANChoKEEAgoBABAwkDABEMAAAAAGs2isgAAAAAAO/6WcYAAACMAAAAD/CrxpsYMSx3cmVuCiBkGAARAAAAAAAA",
        "LZ4, BCJNGGRApxEAAAB/MSx3cmVuCgcAbVB3cmVuCgAAAADcZhn+",
        "XZ, /Td6WFoAAATm1rRGAgAhARYAAAB0L+Wj4ACLAA5dABiLC2dphHm4V5TkKAAAAAAAKma9kuSvAdMAASqMAQAAAHvIyKmxxGf7AgAAAAAEWVo=",
    })
    void readsAndVerifiesWhatTheCommandsWrite(Codec codec, String base64) throws IOException {
        byte[] stored = Base64.getDecoder().decode(base64);
        InputStream twice = new SequenceInputStream(new ByteArrayInputStream(stored), new ByteArrayInputStream(stored));
        assertThat(CompressionStreams.decompress(codec, twice)).hasContent("1,wren\n".repeat(40));

        stored[new String(stored, StandardCharsets.ISO_8859_1).indexOf(codec == Codec.XZ ? "YZ" : "wren")] ^= 1;
        assertThatThrownBy(() -> CompressionStreams.decompress(codec, new ByteArrayInputStream(stored))
                        .readAllBytes())
                .isInstanceOf(IOException.class);
    }

    @Test
    void refusesAnUnknownCodec() {
        assertThatThrownBy(() -> Codec.named("brotli")).hasMessageContainingAll("brotli is not supported", "snappy");
    }

    private static InputStream compressed(Codec codec, byte[] plain) throws IOException {
        ByteArrayOutputStream ours = new ByteArrayOutputStream();
        try (OutputStream out = CompressionStreams.compress(codec, ours)) {
            out.write(plain);
        }
        return new ByteArrayInputStream(ours.toByteArray());
    }

    private static byte[] noise(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }
}
