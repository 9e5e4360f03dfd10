package dev.ladle.transfer.codegen;

import static dev.ladle.transfer.format.TestFiles.UTC;
import static dev.ladle.transfer.format.TestFiles.layout;
import static dev.ladle.transfer.format.TestFiles.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.TestFiles;
import dev.ladle.transfer.format.TextDialect;
import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Schema;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.lib.db.DBWritable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordClassJarTest {
    private static final FormatOptions OPTIONS = UTC.withZone(ZoneId.systemDefault());
    private static final String COLUMNS = "id int, big long, price decimal, f float, d double, ok boolean, Date date,"
            + " Time time, Timestamp timestamp, class string, java binary, photo blob, 2nd~note clob";
    private static final List<List<String>> ROWS = List.of(
            row("1,-2,12345678901234567890.50,0.5,1.0E-300,true,1000-01-01,23:59:59,2024-02-29 13:14:15.123456"
                    .concat(",null,00ff,cafe,雪")
                    .split(",")),
            row("2", null, "-0.05", null, null, "false", null, null, null, "\"a\",\n\\b", "", "ab".repeat(20), null));

    @TempDir
    Path root;

    @Test
    void readsAndWritesSequenceFilesThroughHadoop() throws Exception {
        TestFiles files = new TestFiles(root);
        Layout layout = layout(
                COLUMNS,
                OPTIONS.withFormat("sequence").withClassName("zoo.Bird").withInlineLobLimit(9));
        List<List<String>> rows =
                Collections.nCopies(1500, ROWS).stream().flatMap(List::stream).toList();
        RecordClassJar generated = generate(layout);
        assertThat(generated.source()).isEqualTo(root.resolve("src/zoo/Bird.java"));

        try (URLClassLoader loader = load(generated)) {
            Configuration hadoop = new Configuration();
            hadoop.setClassLoader(loader);
            for (Codec codec : List.of(Codec.NONE, Codec.GZIP, Codec.BZIP2, Codec.DEFLATE, Codec.SNAPPY)) {
                Path ours = files.write(layout.with(layout.options().withCodec(codec)), rows);
                Path theirs = ours.resolveSibling("copy");
                assertThat(copyThroughHadoop(ours, theirs, hadoop)).isEqualTo(rows.size() - 1);
                assertThat(files.read(theirs, layout)).isEqualTo(rows);
            }
        }
    }

    @Test
    void parsesAndPrintsTextAsImportsDo() throws Exception {
        TestFiles files = new TestFiles(root);
        TextDialect commas = TextDialect.defaults();
        for (TextDialect dialect : List.of(
                commas,
                commas.withQuote('\'', true).withEscape('\\').withNulls("\\N", "\"\n"),
                commas.withDelimiters('\t', '\n').withEscape('^').withNulls("", "-"))) {
            Layout layout = layout(COLUMNS, OPTIONS.withText(dialect).withInlineLobLimit(9));
            try (URLClassLoader loader = load(generate(layout))) {
                Object record = loader.loadClass("birds").getConstructor().newInstance();
                for (List<String> values : ROWS) {
                    String line = Files.readString(files.write(layout, List.of(values)));
                    record.getClass().getMethod("parse", CharSequence.class).invoke(record, line);

                    assertThat(record).hasToString(line).isEqualTo(call(record, "clone"));
                    assertThat(call(record, "get__class")).isEqualTo(values.get(9));
                }
            }
        }
    }

    @Test
    @Tag("servers")
    void movesARowThroughJdbc() throws Exception {
        Layout layout = layout("id int, price decimal, at timestamp, raw binary, name string", OPTIONS);
        try (URLClassLoader loader = load(generate(layout));
                TestDatabase database = TestDatabase.postgresql();
                Connection connection = database.connect()) {
            database.execute(
                    "CREATE TABLE t (id int, price numeric, at timestamp, raw bytea, name text)",
                    "INSERT INTO t VALUES (NULL, 1.50, '2024-02-29 13:14:15.123456', '\\x00ff', 'wren')");
            DBWritable record =
                    (DBWritable) loader.loadClass("birds").getConstructor().newInstance();
            try (ResultSet rows = connection.createStatement().executeQuery("SELECT * FROM t");
                    PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?, ?, ?)")) {
                rows.next();
                record.readFields(rows);
                record.write(insert);
                insert.executeUpdate();
            }
            assertThat(database.query("SELECT count(*) FROM t GROUP BY id, price::text, at, raw, name"))
                    .containsExactly("2");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Date", "Object", "TABLE", "*/ \"x\\u000a\n${class}", "record"})
    void compilesWhateverTheNames(String table) throws Exception {
        Layout layout = new Layout(
                new Schema(
                        Optional.of(table),
                        TestFiles.schema("a#b date, a_b int, _ int, COLUMNS int, é int")
                                .columns()),
                OPTIONS);
        RecordClassJar generated = generate(layout);
        try (URLClassLoader loader = load(generated)) {
            assertThat(loader.loadClass(generated.className()).getField("TABLE").get(null))
                    .isEqualTo(table);
        }
        assertThat(RecordClassJar.describe(generated.jar(), generated.className(), ZoneOffset.UTC)
                        .schema())
                .isEqualTo(layout.schema());
    }

    @Test
    void describesAClassOfSqoopsShape() throws IOException {
        Path source = Files.writeString(root.resolve("Nest.java"), """
                package orm;
                class SqoopRecord {}
                class Delimiters { Delimiters(char field, char line, char quote, char escape, boolean required) {} }
                public class Nest extends SqoopRecord {
                    private final int PROTOCOL_VERSION = 3;
                    protected java.sql.ResultSet __cur_result_set;
                    private Integer id;
                    private java.sql.Timestamp _class;
                    private static final Delimiters __outputDelimiters = new Delimiters(',', '\\n', '\\0', '\\0', false);
                    private static final Delimiters __inputDelimiters = new Delimiters('\\1', '\\n', '\\uff02', '\\\\', true);
                }""");
        Path jar = root.resolve("Nest.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, byte[]> entry :
                    JavaSourceCompiler.compile(source).entrySet()) {
                out.putNextEntry(new JarEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        Layout layout = RecordClassJar.describe(jar, "orm.Nest", ZoneOffset.UTC);

        assertThat(layout.schema().names()).containsExactly("id", "_class");
        assertThat(layout.schema().columns()).extracting(Column::kind).containsExactly(Kind.INT, Kind.INSTANT);
        assertThat(layout.options().text())
                .isEqualTo(TextDialect.defaults()
                        .withDelimiters('\1', '\n')
                        .withQuote('\uff02', true)
                        .withEscape('\\'));
        assertThatThrownBy(() -> RecordClassJar.describe(jar, "Nest", ZoneOffset.UTC))
                .hasMessageContainingAll("no class Nest", "orm.Nest");
        assertThatThrownBy(() -> RecordClassJar.describe(jar, "orm.Delimiters", ZoneOffset.UTC))
                .hasMessageContaining("no record class");
        assertThatThrownBy(() -> RecordClassJar.describe(source, "Nest", ZoneOffset.UTC))
                .hasMessageContaining("is no jar");
    }

    @Test
    void refusesAClassNameThatIsNone() {
        assertThatThrownBy(() -> generate(layout("id int", OPTIONS.withClassName("../Bird"))))
                .hasMessageContaining("cannot name a Java class");
    }

    /** Returns the last key. */
    private static long copyThroughHadoop(Path from, Path to, Configuration hadoop) throws Exception {
        LongWritable key = new LongWritable();
        try (SequenceFile.Reader reader = new SequenceFile.Reader(
                        hadoop, SequenceFile.Reader.file(new org.apache.hadoop.fs.Path(from.toUri())));
                SequenceFile.Writer writer = SequenceFile.createWriter(
                        hadoop,
                        SequenceFile.Writer.file(new org.apache.hadoop.fs.Path(to.toUri())),
                        SequenceFile.Writer.keyClass(LongWritable.class),
                        SequenceFile.Writer.valueClass(reader.getValueClass()),
                        SequenceFile.Writer.compression(reader.getCompressionType(), reader.getCompressionCodec()))) {
            Writable record = (Writable) reader.getValueClass().getConstructor().newInstance();
            while (reader.next(key, record)) {
                writer.append(key, record);
            }
        }
        return key.get();
    }

    private RecordClassJar generate(Layout layout) throws IOException {
        return RecordClassJar.generate(layout, layout.options().text(), root.resolve("src"), root.resolve("bin"));
    }

    private static URLClassLoader load(RecordClassJar generated) throws IOException {
        return new URLClassLoader(new URL[] {generated.jar().toUri().toURL()}, Writable.class.getClassLoader());
    }

    private static Object call(Object record, String method) throws ReflectiveOperationException {
        return record.getClass().getMethod(method).invoke(record);
    }
}
