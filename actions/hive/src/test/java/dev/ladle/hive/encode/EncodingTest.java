package dev.ladle.hive.encode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.hive.table.HiveType;
import dev.ladle.hive.table.HiveVersionFamily;
import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.ValueException;
import dev.ladle.transfer.storage.LocalFileStorage;
import dev.ladle.transfer.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Types;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EncodingTest {
    private static final ZoneId ZONE = ZoneId.of("America/New_York");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BOOLEAN   | true                    | tinyint      | 1
            BOOLEAN   | 2                       | tinyint      | 2
            INT       | 1                       | boolean      | true
            INT       | -2147483648             | int          | -2147483648
            DECIMAL   | 12.00                   | smallint     | 12
            DECIMAL   | 0.50                    | decimal(2,2) | 0.50
            DECIMAL   | 1.500                   | decimal(2,1) | 1.5
            DECIMAL   | 1234567.89              | double       | 1234567.89
            DOUBLE    | 1.0E7                   | decimal(8,0) | 10000000
            DOUBLE    | -0.0                    | float        | -0.0
            STRING    | ëë😀                    | varchar(3)   | ëë😀
            STRING    | 'ab   '                 | char(2)      | ab
            STRING    | 2024-2-9                | date         | 2024-02-09
            BINARY    | A                       | string       | 41
            TIMESTAMP | 2024-03-10 00:00:00.0   | date         | 2024-03-10
            TIMESTAMP | 2024-03-10 02:30:00.0   | timestamp    | 2024-03-10 02:30:00.0
            TIMESTAMP | 1970-01-01 00:00:00.001 | bigint       | 18000001
            TIME      | 00:00:01                | bigint       | 18001000
            INSTANT   | 2024-11-03 06:30:00.0   | timestamp    | 2024-11-03 01:30:00.0
            INSTANT   | 2024-11-03 05:30:00.0   | string       | 2024-11-03 01:30:00.0-04:00
            """)
    void aValueThatFitsIsSpelledForItsType(Kind kind, String value, String type, String spelled) {
        HiveTableWriteSpec instructions = instructions(HiveFileLayout.Format.TEXT, Map.of(), slot(0, kind, type));

        assertThat(new HiveRowConverter(instructions).columns(row(value)).text(0))
                .isEqualTo(spelled);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            TEXT    | BOOLEAN   | 2                             | boolean
            TEXT    | INT       | 128                           | tinyint
            TEXT    | LONG      | 2147483648                    | int
            TEXT    | LONG      | 9223372036854775808           | bigint
            TEXT    | LONG      | 9007199254740993              | double
            TEXT    | DECIMAL   | 1.25                          | decimal(9,1)
            TEXT    | DECIMAL   | 100.0                         | decimal(3,1)
            TEXT    | DECIMAL   | NaN                           | decimal(9,1)
            TEXT    | DECIMAL   | -Infinity                     | decimal(20,1)
            TEXT    | STRING    | 1E999999999                   | decimal(9,1)
            TEXT    | STRING    | 1E999999999                   | bigint
            TEXT    | STRING    | ''                            | int
            TEXT    | DOUBLE    | 1.0E300                       | float
            TEXT    | STRING    | 'abc '                        | varchar(3)
            TEXT    | INT       | 1                             | binary
            TEXT    | INT       | -1                            | int
            TEXT    | STRING    | -1                            | string
            TEXT    | DATE      | 0000-00-00                    | date
            TEXT    | DATE      | 0044-03-15 BC                 | date
            TEXT    | DATE      | 10000-01-01                   | date
            TEXT    | TIMESTAMP | 2024-02-29 00:00:01.0         | date
            TEXT    | TIMESTAMP | 2024-02-29 00:00:00.0001      | bigint
            TEXT    | TIMESTAMP | 2024-03-10 02:30:00.0         | bigint
            TEXT    | INSTANT   | 2024-11-03 05:30:00.0         | timestamp
            PARQUET | TIMESTAMP | 2024-02-29 00:00:00.1234567   | timestamp
            ORC     | TIMESTAMP | 1969-12-31 23:59:59.5         | timestamp
            """)
    void aValueThatHiveWouldChangeIsRefused(HiveFileLayout.Format format, Kind kind, String value, String type) {
        HiveTableWriteSpec instructions =
                instructions(format, Map.of(SerdeDelimiters.NULL_MARKER, "-1"), slot(0, kind, type));

        assertThatThrownBy(() ->
                        HiveFormatWriter.of(instructions).check(new HiveRowConverter(instructions).columns(row(value))))
                .isInstanceOf(ValueException.class)
                .hasMessageStartingWith("column c0: '" + value + "'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            TEXT    | DATE      | 1582-10-05                 | date
            PARQUET | DATE      | 1582-10-14                 | date
            ORC     | TIMESTAMP | 1582-10-10 12:00:00.0      | timestamp
            ORC     | TIMESTAMP | 1960-01-01 00:00:00.000001 | timestamp
            """)
    void aValueThatOnlyHive2WouldChangeIsRefusedForIt(
            HiveFileLayout.Format format, Kind kind, String value, String type) {
        HiveTableWriteSpec instructions = new HiveTableWriteSpec(
                List.of(slot(0, kind, type)),
                List.of(),
                new HiveFileLayout(format, Codec.NONE, Map.of(), HiveVersionFamily.HIVE_2),
                Optional.empty(),
                ZONE);

        assertThatThrownBy(() ->
                        HiveFormatWriter.of(instructions).check(new HiveRowConverter(instructions).columns(row(value))))
                .isInstanceOf(ValueException.class)
                .hasMessageStartingWith("column c0: '" + value + "'");
    }

    @Test
    void rowsThatOutgrowTheMemoryReachTheirPartitionsInOrder(@TempDir Path directory) throws IOException {
        HiveTableWriteSpec instructions = instructions(
                HiveFileLayout.Format.TEXT, Map.of(), slot(0, Kind.STRING, "string"), slot(1, Kind.INT, "int"));
        Random random = new Random(8);
        Map<List<String>, List<String>> expected = new HashMap<>();

        try (RowWriter writer = new PartitionRowSorter(
                new HiveRowConverter(instructions),
                HiveFormatWriter.of(instructions),
                new LocalFileStorage(),
                Location.of(directory),
                500)) {
            for (int i = 0; i < 2000; i++) {
                String key = Integer.toString(random.nextInt(7));
                String value = random.nextInt(9) == 0 ? null : "v".repeat(random.nextInt(40));
                writer.write(row(value, key));
                expected.computeIfAbsent(List.of(key), absent -> new ArrayList<>())
                        .add(value == null ? "\\N" : value);
            }
        }

        Map<List<String>, List<String>> written = new HashMap<>();
        for (WrittenFileIndex.File file : WrittenFileIndex.read(new LocalFileStorage(), Location.of(directory))
                .files()) {
            written.put(file.partition(), Files.readAllLines(directory.resolve(file.name())));
        }
        assertThat(written).isEqualTo(expected);
    }

    private static HiveTableWriteSpec instructions(
            HiveFileLayout.Format format,
            Map<String, String> properties,
            HiveColumnAssignment column,
            HiveColumnAssignment... keys) {
        return new HiveTableWriteSpec(
                List.of(column),
                List.of(keys),
                new HiveFileLayout(format, Codec.NONE, properties, HiveVersionFamily.HIVE_4),
                Optional.empty(),
                ZONE);
    }

    private static HiveColumnAssignment slot(int position, Kind kind, String type) {
        Column column = new Column("c" + position, kind, Types.OTHER, "", 0, 0, true);
        return new HiveColumnAssignment(
                column.name(),
                HiveType.parse(type).orElseThrow(),
                Optional.of(new HiveColumnAssignment.Feed(position, column)),
                Optional.empty());
    }

    private static Row row(String... values) {
        Row row = new Row(values.length);
        for (String value : values) {
            row.add(value);
        }
        return row;
    }
}
