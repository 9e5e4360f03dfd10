package dev.ladle.transfer.format.sqoop2;

import static dev.ladle.transfer.format.TestFiles.NEW_YORK;
import static dev.ladle.transfer.format.TestFiles.UTC;
import static dev.ladle.transfer.format.TestFiles.layout;
import static dev.ladle.transfer.format.TestFiles.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.RandomRows;
import dev.ladle.transfer.format.TestFiles;
import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.row.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.CompressionType;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class Sqoop2FormatTest {
    private static final FormatOptions TEXT = UTC.withFormat(FormatOptions.SQOOP2_TEXT);
    private static final FormatOptions SEQUENCE = UTC.withFormat(FormatOptions.SQOOP2_SEQUENCE);
    private static final Layout PAIR = layout("id int, name string", TEXT);
    private static final List<List<String>> MANY = IntStream.range(0, 70_000)
            .mapToObj(id -> row("" + id, "it's bird " + id))
            .toList();

    @TempDir
    Path root;

    private TestFiles files;

    @BeforeEach
    void open() {
        files = new TestFiles(root);
    }

    @ParameterizedTest
    @ValueSource(strings = {FormatOptions.SQOOP2_TEXT, FormatOptions.SQOOP2_SEQUENCE})
    void everyValueComesBackExactly(String format) throws IOException {
        for (int seed = 0; seed < 60; seed++) {
            RandomRows random = new RandomRows(seed);
            Schema schema = seed == 0 ? RandomRows.everyType() : random.schema();
            Layout layout = new Layout(
                    schema,
                    UTC.withFormat(format)
                            .withZone(NEW_YORK)
                            .withCodec(random.pick(List.of(Codec.NONE, Codec.GZIP, Codec.SNAPPY))));
            List<List<String>> rows = random.rows(schema, seed == 1 ? 0 : 100, 9);

            assertThat(files.read(files.write(layout, rows), layout))
                    .as("seed %d", seed)
                    .isEqualTo(rows);
        }
    }

    @Test
    void spellsValuesAsSqoop2Does() throws IOException {
        Layout layout = layout(
                "n int, d double, ok boolean, s string, b binary, day date, at instant", TEXT.withZone(NEW_YORK));

        Path file = files.write(
                layout,
                List.of(
                        row("1", "2.5", "true", "it's a, \\b", "00ff7f", "2024-02-29", "2024-02-29 18:14:15.0"),
                        row(null, "NaN", null, "null", "", null, null),
                        row("3", null, "false", "C:\\", null, null, "2024-11-03 05:30:00.0")));

        assertThat(Files.readString(file)).isEqualTo("""
                1,2.5,true,'it\\'s a, \\b',[0, -1, 127],2024-02-29,2024-02-29 13:14:15.0
                null,NaN,null,'null',[],null,null
                3,null,false,'C:'\\,null,null,2024-11-03 01:30:00.0-04:00
                """);
    }

    @Test
    void readsSqoop2sQuotedNullsAndFilesAsEditorsSaveThem() throws IOException {
        Path file = files.save("in", "\ufeff1, 'a' ,0E-8\r\n\r\n'null','null','null'\r\nNULL,7,'1.5'");

        assertThat(files.read(file, layout("id int, name string, price decimal", TEXT)))
                .containsExactly(row("1", "a", "0.00000000"), row(null, "null", null), row(null, "7", "1.5"));
        assertThat(files.notices).singleElement().asString().contains("in:3, column name", "read as text");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "2,'open | in:3, field 2: a quote is opened and never closed",
                "2,'it's' | in:3, field 2: 's'' follows a closing quote",
                "2,it's | in:3, field 2: there is a quote in the middle",
                "2,'a',3 | in:3: the record has 3 fields where 2 are expected",
                "2 | in:3: the record has 1 field where 2 are expected",
                "2, | in:3, column name: the field is empty",
                "two,'a' | in:3, column id: 'two'",
                "2,[1] | in:3, column name: a list of bytes is no value",
                "2,[128] | in:3, field 2: a list in brackets holds numbers from -128 to 127",
                "2,[1 | in:3, field 2: a list in brackets"
            })
    void namesThePlaceAndCauseOfABadRecord(String record, String message) throws IOException {
        Path file = files.save("in", "1,'two\nlines'\n" + record);

        assertThatThrownBy(() -> files.read(file, PAIR))
                .isInstanceOf(TransferException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aRecordOverTheLimitIsNeitherReadNorWritten() throws IOException {
        String huge = "x".repeat(Sqoop2FieldScanner.RECORD_LIMIT + (1 << 20));
        Path file = files.save("in", "1,'" + huge);

        assertThatThrownBy(() -> files.read(file, PAIR)).hasMessageContainingAll("in:1", "limit of 64 MiB");
        assertThatThrownBy(() -> files.write(PAIR, List.of(row("1", huge))))
                .hasMessageContainingAll("column name", "64 MiB");
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "DEFLATE"})
    void hadoopReadsOurSequenceFiles(Codec codec) throws IOException {
        Path file = files.write(PAIR.with(SEQUENCE.withCodec(codec)), MANY);

        List<String> keys = new ArrayList<>();
        try (var reader = new SequenceFile.Reader(new Configuration(), SequenceFile.Reader.file(hadoop(file)))) {
            assertThat(reader.getValueClass()).isEqualTo(NullWritable.class);
            for (Text key = new Text(); reader.next(key); ) {
                keys.add(key.toString());
            }
        }
        assertThat(file).hasExtension("seq");
        assertThat(keys).hasSameSizeAs(MANY).endsWith("69999,'it\\'s bird 69999'");
    }

    @ParameterizedTest
    @EnumSource
    void readsHadoopsSequenceFilesWhicheverContainerTheOptionsName(CompressionType compression) throws IOException {
        Path file = root.resolve("part-m-00000.seq");
        List<List<String>> rows = MANY.subList(0, 500);
        try (var writer = SequenceFile.createWriter(
                new Configuration(),
                SequenceFile.Writer.file(hadoop(file)),
                SequenceFile.Writer.keyClass(Text.class),
                SequenceFile.Writer.valueClass(NullWritable.class),
                SequenceFile.Writer.compression(compression))) {
            for (int id = 0; id < rows.size(); id++) {
                writer.append(new Text(id + ",'it\\'s bird " + id + "'"), NullWritable.get());
                if (id % 200 == 0) {
                    writer.sync();
                }
            }
        }

        assertThat(files.read(file, PAIR)).isEqualTo(rows);
    }

    @Test
    void doesNotMixWithSqoop1sFiles() throws IOException {
        Layout sqoop1 = PAIR.with(UTC.withFormat(FormatOptions.SEQUENCE));
        Path theirs = files.write(sqoop1, MANY.subList(0, 2));
        Path ours = files.write(PAIR.with(SEQUENCE), MANY.subList(0, 2));
        Path text = files.write(PAIR, MANY.subList(0, 2));

        assertThatThrownBy(() -> files.read(theirs, PAIR)).hasMessageContaining("without --sqoop2-records");
        assertThatThrownBy(() -> files.read(ours, sqoop1)).hasMessageContaining("with --sqoop2-records");
        assertThatThrownBy(() -> files.formats.continuing(files.find(text), Optional.of(PAIR), PAIR.with(UTC)))
                .hasMessageContaining("--sqoop2-records has changed");
        assertThat(files.formats.continuing(files.find(text), Optional.of(PAIR), PAIR))
                .isEqualTo(PAIR);
    }

    private static org.apache.hadoop.fs.Path hadoop(Path file) {
        return new org.apache.hadoop.fs.Path(file.toUri());
    }
}
