package dev.ladle.transfer.format;

import static dev.ladle.transfer.format.TestFiles.NEW_YORK;
import static dev.ladle.transfer.format.TestFiles.layout;
import static dev.ladle.transfer.format.TestFiles.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.codec.Codec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DamagedFilesTest {
    @TempDir
    Path root;

    /** Not every format has checksums, so some damage passes as other values. */
    @ParameterizedTest
    @CsvSource({"text, LZOP", "text, LZO", "text, LZ4", "text, XZ", "avro, NONE", "parquet, NONE", "sequence, NONE"})
    void aWrongByteAnywhereGivesAMessageAndAddsNoRows(String format, Codec codec) throws IOException {
        TestFiles files = new TestFiles(root);
        Layout layout = layout(
                "id int, at timestamp",
                FormatOptions.defaults(NEW_YORK).withFormat(format).withCodec(codec));
        Path file = files.write(layout, List.of(row("1", "2024-02-29 13:14:15.0"), row("2", null)));
        byte[] whole = Files.readAllBytes(file);
        int refused = 0;
        for (int at = 0; at < whole.length; at++) {
            byte[] damaged = whole.clone();
            damaged[at] ^= 0x18;
            Files.write(file, damaged);
            try {
                assertThat(files.read(file, layout)).as("byte %d", at).hasSizeLessThanOrEqualTo(2);
            } catch (TransferException e) {
                assertThat(e).hasMessageContaining(file.toString());
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }
}
