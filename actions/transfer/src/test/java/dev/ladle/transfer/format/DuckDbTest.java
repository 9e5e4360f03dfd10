package dev.ladle.transfer.format;

import static dev.ladle.transfer.format.TestFiles.NEW_YORK;
import static dev.ladle.transfer.format.TestFiles.UTC;
import static dev.ladle.transfer.format.TestFiles.layout;
import static dev.ladle.transfer.format.TestFiles.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A reader that shares no code with Ladle must find the source's values in its files. */
class DuckDbTest {
    @TempDir
    Path root;

    private Connection duck;

    @BeforeEach
    void connect() throws SQLException {
        Properties offline = new Properties();
        offline.setProperty("autoinstall_known_extensions", "false");
        offline.setProperty("autoload_known_extensions", "false");
        offline.setProperty("threads", "1");
        duck = DriverManager.getConnection("jdbc:duckdb:", offline);
    }

    @AfterEach
    void disconnect() throws SQLException {
        duck.close();
    }

    @OnDatabases
    void readsImportedTables(TestDatabase.Kind kind) throws Exception {
        try (TestDatabase database = TestDatabase.create(kind)) {
            for (int seed = 0; seed < 3; seed++) {
                RandomTable table = new RandomTable(database, seed, RandomRows.everyType(), 6);
                Path csv = root.resolve("csv" + seed);
                Path parquet = root.resolve("parquet" + seed);
                table.importTo(csv, UTC);
                table.importTo(
                        parquet,
                        UTC.withFormat("parquet")
                                .withZone(NEW_YORK)
                                .withTypes(TypeMode.LOGICAL, false)
                                .withCodec(List.of(Codec.SNAPPY, Codec.GZIP, Codec.ZSTD)
                                        .get(seed)));
                String columns = table.schema.columns().stream()
                        .map(column -> column.name() + ": '" + csvType(column) + "'")
                        .collect(Collectors.joining(", ", "{id: 'INT', ", "}"));

                assertValues(table, "read_parquet('" + parquet + "/part*')", "hex(%s)");
                assertValues(
                        table,
                        "read_csv('" + csv
                                + "/part*', auto_detect = false, header = false, quote = '\"', escape = '\"',"
                                + " new_line = '\\n', nullstr = 'null', allow_quoted_nulls = false, columns = "
                                + columns + ")",
                        "replace(%s, ' ', '')");
            }
        }
    }

    @Test
    void seesLogicalTypes() throws Exception {
        Layout layout = layout(
                "a decimal 9 2, b decimal 18 0, c decimal 38 10, d date, e time, f timestamp, g instant, h decimal",
                UTC.withFormat("parquet").withTypes(TypeMode.LOGICAL, false));
        Path empty = new TestFiles(root).write(layout, List.of());
        assertThat(query("SELECT column_type FROM (DESCRIBE FROM '" + empty + "')"))
                .flatMap(values -> values)
                .containsExactly(
                        "DECIMAL(9,2)",
                        "DECIMAL(18,0)",
                        "DECIMAL(38,10)",
                        "DATE",
                        "TIME",
                        "TIMESTAMP",
                        "TIMESTAMP WITH TIME ZONE",
                        "VARCHAR");
    }

    /** Many pages and row groups, a dictionary that is given up half-way, and statistics that readers skip rows by. */
    @Test
    void readsALargeParquetFile() throws Exception {
        Random random = new Random(1);
        byte[] noise = new byte[300];
        List<List<String>> rows = IntStream.range(0, 130_000)
                .mapToObj(i -> {
                    random.nextBytes(noise);
                    return row(
                            String.valueOf(i),
                            i < 40_000 ? List.of("a", "é", "z").get(i % 3) : "word " + i,
                            i < 20_000 || i % 5 == 0 ? null : String.valueOf(i % 3 == 0),
                            BigDecimal.valueOf(i - 70_000, 1).toPlainString(),
                            HexFormat.of().formatHex(noise));
                })
                .toList();
        Layout layout = layout(
                "id long, word string, flag boolean, amount decimal 20 1, noise binary",
                UTC.withFormat("parquet").withTypes(TypeMode.LOGICAL, false));
        TestFiles files = new TestFiles(root);
        Path file = files.write(layout, rows);

        assertThat(files.read(file, layout).equals(rows)).as("Ladle's reading").isTrue();
        assertThat(query("SELECT id, word, flag, amount, lower(hex(noise)) FROM '" + file + "'")
                        .equals(rows))
                .as("DuckDB's reading")
                .isTrue();
        assertThat(query(
                        "SELECT path_in_schema, min(stats_min_value), max(stats_max_value), count(*), sum(stats_null_count)"
                                + " FROM parquet_metadata('" + file
                                + "') WHERE column_id IN (1, 2) GROUP BY 1 ORDER BY 1"))
                .containsExactly(row("flag", "false", "true", "2", "42000"), row("word", "a", "é", "2", "0"));
        assertThat(query("SELECT id FROM '" + file + "' WHERE amount = -0.1")).containsExactly(row("69999"));
        assertThat(query("SELECT word FROM '" + file + "' WHERE id = 129999")).containsExactly(row("word 129999"));
    }

    /** The writer compares eight bytes at a time. */
    @Test
    void valuesThatDifferOnlyLateStayApartAndInOrder() throws Exception {
        List<String> words = List.of("12345678a\0", "12345678", "12345678é", "12345678a", "1234567", "1234567\0");
        List<List<String>> rows =
                IntStream.range(0, 600).mapToObj(i -> row(words.get(i % 6))).toList();
        Path file = new TestFiles(root).write(layout("word string", UTC.withFormat("parquet")), rows);

        assertThat(query("SELECT word FROM '" + file + "'")).isEqualTo(rows);
        assertThat(query("SELECT stats_min_value, stats_max_value FROM parquet_metadata('" + file + "')"))
                .containsExactly(row("1234567", "12345678é"));
    }

    /** The dictionary compares short values by their keys alone. The last two long ones have the same hash. */
    @Test
    void shortValuesAndCollidingOnesStayApart() throws Exception {
        List<String> words = List.of(
                "",
                "\0",
                "a",
                "a\0",
                "\0a",
                "123456",
                "123456\0",
                "1234567",
                "1234567\7",
                "1234567\7\0",
                "1234567\7\0\0");
        List<List<String>> rows = IntStream.range(0, 600)
                .mapToObj(i -> row(words.get(i % words.size())))
                .toList();
        Path file = new TestFiles(root).write(layout("word string", UTC.withFormat("parquet")), rows);

        assertThat(query("SELECT word FROM '" + file + "'")).isEqualTo(rows);
        assertThat(query("SELECT encodings FROM parquet_metadata('" + file + "')")
                        .get(0)
                        .get(0))
                .contains("DICTIONARY");
    }

    /** Readers skip row groups by these bounds. */
    @ParameterizedTest
    @ValueSource(ints = {3, 9, 18, 20, 38})
    void aDecimalsBoundsFollowItsSign(int digits) throws Exception {
        String most = "9".repeat(digits);
        List<List<String>> rows = Stream.of("1", "-1", "128", most, "-129", "-" + most, "0", "255")
                .map(value -> row(value))
                .toList();
        Layout layout = layout(
                "amount decimal " + digits + " 0", UTC.withFormat("parquet").withTypes(TypeMode.LOGICAL, false));
        Path file = new TestFiles(root).write(layout, rows);

        assertThat(query("SELECT type, stats_min_value, stats_max_value FROM parquet_metadata('" + file + "')"))
                .containsExactly(row("FIXED_LEN_BYTE_ARRAY", "-" + most, most));
    }

    private void assertValues(RandomTable table, String from, String toHex) throws SQLException {
        List<Column> columns = table.schema.columns();
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            String expression = switch (column.kind()) {
                case BINARY -> "lower(" + toHex.replace("%s", column.name()) + ")";
                case TIMESTAMP, INSTANT -> "make_timestamp(epoch_us(" + column.name() + "))";
                default -> column.name();
            };
            int index = i;
            List<String> found =
                    query("SELECT CAST(" + expression + " AS VARCHAR) FROM " + from + " ORDER BY id").stream()
                            .map(values -> respelled(column.kind(), values.get(0)))
                            .toList();
            assertThat(found)
                    .as("%s %s in %s", column.name(), column.typeName(), from)
                    .isEqualTo(
                            table.rows.stream().map(values -> values.get(index)).toList());
        }
    }

    private static String respelled(Kind kind, String value) {
        if (value == null) {
            return null;
        }
        String number = value.replace("inf", "Infinity").replaceFirst("-?nan", "NaN");
        return switch (kind) {
            case FLOAT -> Float.valueOf(number).toString();
            case DOUBLE -> Double.valueOf(number).toString();
            case TIMESTAMP, INSTANT -> value.contains(".") ? value : value + ".0";
            default -> value;
        };
    }

    private static String csvType(Column column) {
        return switch (column.kind()) {
            case STRING, BINARY -> "VARCHAR";
            case DECIMAL ->
                column.precision() == 0 ? "VARCHAR" : "DECIMAL(" + column.precision() + "," + column.scale() + ")";
            case LONG -> "BIGINT";
            case INSTANT -> "TIMESTAMP";
            default -> column.typeName();
        };
    }

    private List<List<String>> query(String sql) throws SQLException {
        try (Statement statement = duck.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> values = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    values.add(result.getString(i));
                }
                rows.add(values);
            }
            return rows;
        }
    }
}
