package dev.ladle.hive.encode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.hive.table.HiveType;
import dev.ladle.hive.table.HiveVersionFamily;
import dev.ladle.testing.TestHive;
import dev.ladle.transfer.format.FileFormatRegistry;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.InputFile;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.format.TypeMode;
import dev.ladle.transfer.format.codec.Codec;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.storage.LocalFileStorage;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Types;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Files that were not written for Hive 4, as Ladle and that Hive read them. */
@Tag("servers")
class OtherGenerationsTest {
    private static final ZoneId ZONE = ZoneId.of("Asia/Tokyo");
    private static final List<String> ROWS = List.of(
            "0001-01-01|0001-01-01 00:00:00.5",
            "1582-10-04|1582-10-04 23:59:59.999999",
            "2024-03-10|2024-03-10 02:30:00.123456");

    private final Storage storage = new LocalFileStorage();
    private final FileFormatRegistry formats =
            new FileFormatRegistry(storage, getClass().getClassLoader());
    private final List<Column> columns = List.of(column("day", Kind.DATE), column("stamp", Kind.TIMESTAMP));

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"HIVE_2, PARQUET", "HIVE_2, ORC", "HIVE_3, ORC"})
    void aTableReadsTheSameAfterHivesUpgrade(HiveVersionFamily generation, HiveFileLayout.Format format)
            throws Exception {
        write(generation, format);

        assertThat(inHive(format)).isEqualTo(ROWS);
    }

    @Test
    void aTableOverAPlainDirectoryHasItsOldDates() throws Exception {
        fill(formats.writer(Location.of(directory.resolve("0")), layout(columns)));

        assertThat(inHive(HiveFileLayout.Format.PARQUET)).isEqualTo(ROWS);
    }

    @ParameterizedTest
    @EnumSource
    void ladleReadsATablesParquetAsWallClockTimes(HiveVersionFamily generation) throws IOException {
        write(generation, HiveFileLayout.Format.PARQUET);

        assertThat(inLadle(columns)).isEqualTo(ROWS);
        assertThat(inLadle(List.of(columns.get(0), column("stamp", Kind.INSTANT))))
                .endsWith("2024-03-10|2024-03-09 17:30:00.123456");
    }

    private void write(HiveVersionFamily generation, HiveFileLayout.Format format) throws IOException {
        List<HiveColumnAssignment> slots = new ArrayList<>();
        for (Column column : columns) {
            HiveType type = HiveType.parse(column.kind().name()).orElseThrow();
            slots.add(new HiveColumnAssignment(
                    column.name(),
                    type,
                    Optional.of(new HiveColumnAssignment.Feed(slots.size(), column)),
                    Optional.empty()));
        }
        HiveFileLayout files = new HiveFileLayout(format, Codec.SNAPPY, Map.of(), generation);
        fill(HiveFormatWriter.of(new HiveTableWriteSpec(slots, List.of(), files, Optional.empty(), ZONE))
                .writer(storage, Location.of(directory.resolve("0"))));
    }

    private static void fill(RowWriter writer) throws IOException {
        try (writer) {
            for (String line : ROWS) {
                Row row = new Row(2);
                List.of(line.split("\\|")).forEach(row::add);
                writer.write(row);
            }
        }
    }

    private List<String> inHive(HiveFileLayout.Format format) throws SQLException {
        try (TestHive hive = new TestHive()) {
            return hive.execute("CREATE EXTERNAL TABLE t (day date, stamp timestamp) STORED AS " + format
                            + " LOCATION '" + directory.toUri() + "'")
                    .query("SELECT CAST(day AS STRING), CAST(stamp AS STRING) FROM t");
        }
    }

    private List<String> inLadle(List<Column> wanted) throws IOException {
        Path file = directory.resolve("0");
        List<String> lines = new ArrayList<>();
        Row row = new Row(2);
        try (RowReader reader = formats.reader(
                new InputFile(Location.of(file), Files.size(file), Map.of()), layout(wanted), notice -> {})) {
            while (reader.next(row)) {
                lines.add(row.text(0) + "|" + row.text(1));
            }
        }
        return lines;
    }

    private static Layout layout(List<Column> columns) {
        return new Layout(
                new Schema(Optional.empty(), columns),
                FormatOptions.defaults(ZONE).withFormat(FormatOptions.PARQUET).withTypes(TypeMode.LOGICAL, false));
    }

    private static Column column(String name, Kind kind) {
        return new Column(name, kind, Types.OTHER, "", 0, 0, true);
    }
}
