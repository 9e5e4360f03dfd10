package dev.ladle.sqoop.imports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.directory.ImportTargetDirectory.Mode;
import dev.ladle.transfer.format.DataFileFinder;
import dev.ladle.transfer.format.FileFormatRegistry;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.format.Layout;
import dev.ladle.transfer.row.Column;
import dev.ladle.transfer.row.Kind;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.Types;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A directory with a Parquet file of the first release, which stored decimals of up to 18 digits as integers. That release
 * wrote the file from three rows of this table, with --logical-types.
 */
class IntegerDecimalsTest {
    private static final FormatOptions PARQUET =
            FormatOptions.defaults(ZoneOffset.UTC).withFormat(FormatOptions.PARQUET);
    private static final String FIRST = "1|-9999999.99|99999999999999.9999|-1.50|2024-02-29 13:14:15.123456";
    private static final String SECOND = "2|0.01|-0.0001|999999999999999999.99|null";
    private static final String THIRD = "3|null|null|null|1970-01-01 00:00:00.0";

    private Rig rig;

    @BeforeEach
    void oneOldFile(@TempDir Path directory) throws IOException {
        rig = new Rig(TestDatabase.h2(), directory)
                .sql("CREATE TABLE t (id INT PRIMARY KEY, small DECIMAL(9,2), medium DECIMAL(18,4), wide DECIMAL(20,2),"
                        + " stamp TIMESTAMP(6))");
        try (InputStream in = getClass().getResourceAsStream("integer-decimals.parquet");
                OutputStream out = rig.storage.create(rig.out.child("part-m-00000.parquet"))) {
            in.transferTo(out);
        }
    }

    @AfterEach
    void close() throws Exception {
        rig.close();
    }

    @Test
    void isAppendedToAndMergedWithBothKindsOfFile() throws IOException {
        assertThat(rows()).containsExactly(FIRST, SECOND, THIRD);

        rig.sql("INSERT INTO t VALUES (4, -4.4, 4.4, 44, NULL)");
        rig.pull().format(PARQUET).mode(Mode.APPEND).run();
        assertThat(rows()).containsExactly(FIRST, SECOND, THIRD, "4|-4.40|4.4000|44.00|null");

        rig.sql("UPDATE t SET id = 2");
        merge();
        assertThat(rows()).containsExactly(FIRST, "2|-4.40|4.4000|44.00|null", THIRD, "4|-4.40|4.4000|44.00|null");
    }

    @Test
    void isMergedWithNewRows() throws IOException {
        rig.sql("INSERT INTO t VALUES (3, 3.3, -3.3, 33, NULL)");
        merge();

        assertThat(rows()).containsExactly(FIRST, SECOND, "3|3.30|-3.3000|33.00|null");
    }

    private void merge() throws IOException {
        rig.pull().format(PARQUET).append("id").from("0").mode(Mode.MERGE).run();
        assertThat(rig.names(rig.out)).contains("part-r-00000.parquet").doesNotContain("part-m-00000.parquet");
    }

    private List<String> rows() throws IOException {
        List<Column> columns = Stream.of("id", "small", "medium", "wide", "stamp")
                .map(name -> new Column(name, Kind.STRING, Types.VARCHAR, "", 0, 0, true))
                .toList();
        List<String> lines = new ArrayList<>();
        Row row = new Row(columns.size());
        try (RowReader reader = new FileFormatRegistry(rig.storage, getClass().getClassLoader())
                .reader(
                        DataFileFinder.below(rig.storage, rig.out),
                        new Layout(new Schema(Optional.empty(), columns), PARQUET),
                        notice -> {})) {
            while (reader.next(row)) {
                lines.add(IntStream.range(0, row.size())
                        .mapToObj(i -> row.isNull(i) ? "null" : row.text(i))
                        .collect(Collectors.joining("|")));
            }
        }
        return lines.stream().sorted().toList();
    }
}
