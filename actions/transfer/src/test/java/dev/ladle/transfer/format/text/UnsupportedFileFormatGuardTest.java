package dev.ladle.transfer.format.text;

import static dev.ladle.transfer.format.TestFiles.UTC;
import static dev.ladle.transfer.format.TestFiles.layout;
import static dev.ladle.transfer.format.TestFiles.row;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.ladle.transfer.format.TestFiles;
import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.format.codec.CompressionStreams;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnsupportedFileFormatGuardTest {
    @TempDir
    Path root;

    static Stream<Arguments> otherFormats() throws IOException {
        String rcFileKey = "org.apache.hadoop.hive.ql.io.RCFile$KeyBuffer";
        return Stream.of(
                arguments("data", zip("birds.csv"), "a zip archive"),
                arguments("data", zip("[Content_Types].xml"), "(xlsx)"),
                arguments("data.tar.gz", compressed(Codec.GZIP, tar()), "a tar archive"),
                arguments("data", compressed(Codec.GZIP, bytes("a,b\n")), "must end in .gz"),
                arguments("data.lzop", compressed(Codec.LZOP, bytes("a,b\n")), "must end in .lzo"),
                arguments("data.csv.br", bytes("\u008b\1\u0080a,b\n\3"), "brotli"),
                arguments("000000_0", bytes("RCF\1\0\0\0\0\1"), "an RCFile"),
                arguments("000000_0", bytes("SEQ\6" + (char) rcFileKey.length() + rcFileKey + "\1v\0\0"), "an RCFile"),
                arguments("data", bytes("SEQ\6\1k\1v\1\1\13BrotliCodec"), "BrotliCodec is not supported"),
                arguments("data", bytes("{\"code\":\"w\",\"name\":\"wren\"}\n"), "is JSON"),
                arguments("data", bytes("<?xml version=\"1.0\"?>\n<birds/>\n"), "is XML"));
    }

    @ParameterizedTest
    @MethodSource("otherFormats")
    void refusesByName(String name, byte[] content, String message) {
        TestFiles files = new TestFiles(root);
        assertThatThrownBy(() -> files.read(files.save(name, content), layout("code string, name string", UTC)))
                .hasMessageContainingAll(name, message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PK", "ORCHID", "RCF", "PARE", "BZh9", "{\"a\":1}"})
    void readsTextThatStartsLikeASignature(String first) throws IOException {
        TestFiles files = new TestFiles(root);
        assertThat(files.read(
                        files.save("data", first + "\1b\n"),
                        layout(
                                "code string, name string",
                                UTC.withText(UTC.text().withDelimiters('\1', '\n')))))
                .containsExactly(row(first, "b"));
    }

    private static byte[] bytes(String content) {
        return content.getBytes(ISO_8859_1);
    }

    private static byte[] compressed(Codec codec, byte[] plain) throws IOException {
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        try (OutputStream out = CompressionStreams.compress(codec, stored)) {
            out.write(plain);
        }
        return stored.toByteArray();
    }

    private static byte[] zip(String entry) throws IOException {
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        try (ZipOutputStream out = new ZipOutputStream(stored)) {
            out.putNextEntry(new ZipEntry(entry));
        }
        return stored.toByteArray();
    }

    private static byte[] tar() throws IOException {
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        try (TarArchiveOutputStream out = new TarArchiveOutputStream(stored)) {
            out.putArchiveEntry(new TarArchiveEntry("birds.csv"));
            out.closeArchiveEntry();
        }
        return stored.toByteArray();
    }
}
