package dev.ladle.sqoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults that Sqoop's users reported, each run as its command line. The inputs and right results are model-written. */
@Tag("servers")
class ReportedBugsTest {
    @TempDir
    Path directory;

    private Shell shell;
    private TestDatabase database;

    @BeforeEach
    void open() {
        shell = new Shell(directory);
    }

    @AfterEach
    void close() {
        shell.close();
        database.close();
    }

    private List<String> imported(String flags) {
        shell.sqoop("import", Shell.login(database), "--table t", flags);
        return DataFiles.lines(directory.resolve("t"));
    }

    @Test
    void aLastModifiedImportCreatesItsParentsOrLeavesItsCursorAlone() throws IOException {
        database = TestDatabase.postgresql().execute("CREATE TABLE t AS SELECT 1 AS id, date '2020-01-01' AS day");
        shell.sqoop(
                "job --create j -- import",
                Shell.login(database),
                "--table t --incremental lastmodified --check-column day --target-dir a/b/c");
        Path obstacle = Files.writeString(directory.resolve("a"), "");

        assertThatThrownBy(() -> shell.sqoop("job --exec j")).hasMessageNotContaining("internal error");
        assertThat(shell.sqoop("job --show j")).doesNotContain("incremental.last.value");
        Files.delete(obstacle);
        shell.sqoop("job --exec j");

        assertThat(DataFiles.lines(directory.resolve("a/b/c"))).containsExactly("1,2020-01-01");
    }

    @Test
    void aConnectionLostHalfWayRepeatsNoRow() {
        database = TestDatabase.postgresql()
                .execute(
                        "CREATE TABLE cut AS SELECT 50 AS at",
                        "CREATE VIEW t AS SELECT n AS \"Id\", (SELECT pg_terminate_backend(pg_backend_pid()) FROM cut WHERE at = n) FROM generate_series(1, 100) n");

        assertThatThrownBy(() -> imported("--split-by id -m 2")).hasMessageNotContaining("internal error");
        database.execute("DELETE FROM cut");

        assertThat(imported("--split-by id -m 2")).hasSize(100).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    varchar(9)    | a'b | z                   | 2
                    varchar(9)    | B   | a                   | 2
                    decimal(10,0) | 1   | 2                   | 7
                    bigint        | 1   | 9000000000000000000 | 4
                    """)
    void awkwardSplitBoundsGiveEachRowOnce(String type, String first, String second, int mappers) {
        database = TestDatabase.mariadb()
                .execute(
                        "CREATE TABLE t (k " + type + " PRIMARY KEY)",
                        "INSERT INTO t VALUES (\"" + first + "\"), (\"" + second + "\")");

        assertThat(imported("-m " + mappers)).containsExactly(first, second);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"--as-avrodatafile", "--as-avrodatafile --logical-types", "--as-parquetfile --logical-types"})
    void decimalsKeepEveryDigit(String format) {
        database = TestDatabase.postgresql()
                .execute(
                        "CREATE TABLE t (wide numeric(30,5), free numeric, whole numeric(4,0))",
                        "INSERT INTO t VALUES (1234567890123456789012345.12345, 1.5, 1999), (0, 0.000001, 0)",
                        "CREATE TABLE back (LIKE t)");

        shell.sqoop("import", Shell.login(database), "--table t", format);
        shell.sqoop("export", Shell.login(database), "--table back --export-dir t");

        assertThat(database.query("SELECT * FROM back"))
                .containsExactlyInAnyOrderElementsOf(database.query("SELECT * FROM t"));
    }

    @Test
    void columnsThatDifferOnlyInPunctuationStayApartInAvro() {
        database = TestDatabase.postgresql()
                .execute("CREATE TABLE t AS SELECT 1 AS \"a#b\", 2 AS ab, 3 AS a_b", "CREATE TABLE back (LIKE t)");

        shell.sqoop("import", Shell.login(database), "--table t --as-avrodatafile");
        shell.sqoop("export", Shell.login(database), "--table back --export-dir t");

        assertThat(database.query("SELECT * FROM back")).containsExactly("1|2|3");
    }

    @Test
    void aLastModifiedWindowFollowsTheSessionsZone() {
        database = TestDatabase.mariadb()
                .execute(
                        "CREATE TABLE t (id int PRIMARY KEY, changed datetime(6))",
                        "INSERT INTO t VALUES (1, utc_timestamp(6) + INTERVAL 9 HOUR)");
        shell.sqoop(
                "job --create j -- import --connect",
                database.url() + "?sessionVariables=time_zone='+09:00'",
                "--username",
                database.user(),
                "--password",
                database.password(),
                "--table t --columns id --incremental lastmodified --check-column changed --append");

        shell.sqoop("job --exec j");
        assertThat(DataFiles.lines(directory.resolve("t"))).containsExactly("1");
        shell.sqoop("job --exec j");
        assertThat(DataFiles.lines(directory.resolve("t"))).containsExactly("1");
    }

    @Test
    void hivesDelimitersInAValueAreRefusedOrReplaced() {
        database = TestDatabase.postgresql().execute("CREATE TABLE t AS SELECT 1 AS id, E'a\\nb\\001c' AS note");

        assertThatThrownBy(() -> imported("--fields-terminated-by \\001")).hasMessageContaining("note");

        assertThat(imported("--fields-terminated-by \\001 --hive-delims-replacement _"))
                .containsExactly("1\u0001a_b_c");
    }
}
