package dev.ladle.transfer.format;

import static dev.ladle.transfer.format.TestFiles.NEW_YORK;
import static dev.ladle.transfer.format.TestFiles.UTC;
import static dev.ladle.transfer.format.TestFiles.layout;
import static dev.ladle.transfer.format.TestFiles.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.SequenceFile.CompressionType;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.DefaultCodec;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Files laid out as Hive and Spark lay them out, written with the libraries that they write with. */
class OtherWritersTest {
    @TempDir
    Path root;

    private TestFiles files;

    @BeforeEach
    void open() {
        files = new TestFiles(root);
    }

    @ParameterizedTest
    @EnumSource(WriterVersion.class)
    void readsParquetTypesBelowAPartitionDirectory(WriterVersion version) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("""
                message spark_schema {
                  required int32 id (INTEGER(16,true));
                  optional group tags (LIST) { repeated group list { optional binary element (STRING); } }
                  optional int96 old;
                  optional int64 at (TIMESTAMP(MILLIS,true));
                  optional int64 local (TIMESTAMP(NANOS,false));
                  optional int32 clock (TIME(MILLIS,false));
                  optional int32 small (DECIMAL(5,2));
                  optional fixed_len_byte_array(3) fixed (DECIMAL(5,2));
                  optional int64 huge (INTEGER(64,false));
                  optional binary bare;
                }""");
        Group full = new SimpleGroup(schema)
                .append("id", 1)
                .append("old", new NanoTime(2_460_370, 18_000_000_000_001L))
                .append("at", 1_709_182_800_000L)
                .append("local", -1L)
                .append("clock", 3_723_004)
                .append("small", -5)
                .append("fixed", Binary.fromConstantByteArray(new byte[] {-1, -1, 106}))
                .append("huge", -1L)
                .append("bare", "wren");
        parquet("in/day=2/part-0.parquet", version, Map.of(), full, new SimpleGroup(schema).append("id", 2));
        Layout target = layout(
                "day int, id long, old instant, at timestamp, local timestamp, clock time, small decimal,"
                        + " fixed decimal, huge long, bare string",
                UTC.withZone(NEW_YORK));

        assertThat(files.read(root.resolve("in"), target).stream().map(values -> String.join("|", values)))
                .containsExactly(
                        "2|1|2024-02-29 05:00:00.000000001|2024-02-29 00:00:00.0|1969-12-31 23:59:59.999999999"
                                + "|01:02:03.004|-0.05|-1.50|18446744073709551615|wren",
                        "2|2" + "|null".repeat(8));
        assertThatThrownBy(() -> files.read(root.resolve("in"), layout("tags string", UTC)))
                .hasMessageContaining("field tags is a list");
    }

    @Test
    void followsTheWritersZoneAndCalendar() throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType(
                "message hive_schema { optional int96 at; optional int32 day (DATE); }");
        Group group =
                new SimpleGroup(schema).append("at", new NanoTime(2_460_370, 0)).append("day", -719_164);
        Map<String, String> footer = Map.of("writer.time.zone", "Asia/Tokyo", "writer.date.proleptic", "false");
        Path file = parquet("000000_0", WriterVersion.PARQUET_1_0, footer, group);

        assertThat(files.read(file, layout("at timestamp, day date", UTC)))
                .containsExactly(row("2024-02-29 09:00:00.0", "0001-01-01"));
    }

    @ParameterizedTest
    @CsvSource({
        "2.4.8, other, 0001-01-01, 0001-01-01",
        "3.0.3, other, 0001-01-01, 0001-12-30 BC",
        "3.5.0, other, 0001-12-30 BC, 0001-12-30 BC",
        "3.5.0, legacyINT96, 0001-01-01, 0001-12-30 BC",
        "3.5.0, legacyDateTime, 0001-12-30 BC, 0001-01-01"
    })
    void followsSparksCalendarForEachType(String version, String mark, String int96, String date) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType(
                "message m { optional int96 at; optional int32 day (DATE); optional int64 local (TIMESTAMP(MILLIS,false)); }");
        Group group = new SimpleGroup(schema)
                .append("at", new NanoTime(1_721_424, 0))
                .append("day", -719_164)
                .append("local", -719_162 * 86_400_000L);
        Map<String, String> footer = Map.of("org.apache.spark.version", version, "org.apache.spark." + mark, "");
        Path file = parquet("part-0.parquet", WriterVersion.PARQUET_1_0, footer, group);

        assertThat(files.read(file, layout("at date, day date, local date", UTC)))
                .containsExactly(row(int96, date, "0001-01-01"));
    }

    @Test
    void readsAvroTypes() throws IOException {
        Schema schema = new Schema.Parser().parse("""
                {"type": "record", "name": "topLevelRecord", "fields": [
                  {"name": "tags", "type": {"type": "array", "items": "string"}},
                  {"name": "id", "type": "long"},
                  {"name": "size", "type": [{"type": "enum", "name": "e", "symbols": ["S", "L"]}, "null"]},
                  {"name": "day", "type": [{"type": "int", "logicalType": "date"}, "null"]},
                  {"name": "at", "type": {"type": "long", "logicalType": "timestamp-millis"}},
                  {"name": "price", "type": {"type": "fixed", "name": "f", "size": 2,
                      "logicalType": "decimal", "precision": 4, "scale": 1}},
                  {"name": "raw", "type": "bytes"}]}""");
        GenericData.Record record = new GenericData.Record(schema);
        record.put("tags", List.of("a", "b"));
        record.put("id", 7L);
        record.put(
                "size",
                new GenericData.EnumSymbol(
                        schema.getField("size").schema().getTypes().get(0), "L"));
        record.put("at", -1L);
        record.put("price", new GenericData.Fixed(schema.getField("price").schema(), new byte[] {1, 0}));
        record.put("raw", ByteBuffer.wrap(new byte[] {-1}));
        Path file = root.resolve("part-0.avro");
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
            writer.create(schema, file.toFile()).append(record);
        }

        assertThat(files.read(file, layout("id int, size string, day date, at string, price double, raw binary", UTC)))
                .containsExactly(row("7", "L", null, "1969-12-31 23:59:59.999+00:00", "25.6", "ff"));
        assertThatThrownBy(() -> files.read(file, layout("raw string", UTC))).hasMessageContaining("is not UTF-8 text");
    }

    @ParameterizedTest
    @EnumSource(CompressionType.class)
    void readsHivesSequenceFilesOfText(CompressionType compression) throws IOException {
        Configuration hadoop = new Configuration();
        DefaultCodec codec = new DefaultCodec();
        codec.setConf(hadoop);
        Path file = root.resolve("000000_0");
        try (SequenceFile.Writer writer = SequenceFile.createWriter(
                hadoop,
                SequenceFile.Writer.file(new org.apache.hadoop.fs.Path(file.toUri())),
                SequenceFile.Writer.keyClass(BytesWritable.class),
                SequenceFile.Writer.valueClass(Text.class),
                SequenceFile.Writer.compression(compression, codec))) {
            writer.append(new BytesWritable(), new Text("1\001wren"));
            writer.sync();
            writer.append(new BytesWritable(), new Text("2\001\\N"));
            writer.append(new BytesWritable(), new Text("3\001two\r\nlines\n"));
        }
        TextDialect hive = TextDialect.defaults().withDelimiters('\001', '\n').withNulls("\\N", "\\N");

        assertThat(files.read(file, layout("id int, name string", UTC.withText(hive))))
                .containsExactly(row("1", "wren"), row("2", null), row("3", "two\r\nlines\n"));
    }

    @Test
    void noWildcardLeadsIntoAHiddenDirectory() throws IOException {
        for (String name : List.of("day/part", ".ladle-staging-1/new/part", "_temporary/part", "_kept/day/part")) {
            Files.createDirectories(root.resolve(name).getParent());
            Files.writeString(root.resolve(name), "1\n");
        }
        Layout layout = layout("id int", UTC);

        assertThat(files.read(root.resolve("*/*"), layout)).hasSize(1);
        assertThat(files.read(root.resolve("_kept/*/part"), layout)).hasSize(1);
    }

    private Path parquet(String name, WriterVersion version, Map<String, String> footer, Group... groups)
            throws IOException {
        Path file = root.resolve(name);
        Files.createDirectories(file.getParent());
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType((MessageType) groups[0].getType())
                .withWriterVersion(version)
                .withExtraMetaData(footer)
                .build()) {
            for (Group group : groups) {
                writer.write(group);
            }
        }
        return file;
    }
}
