package dev.ladle.sqoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestDatabase.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A job that Sqoop ran on MySQL goes on with the same rows and values, or stops and says why. This JVM is in UTC. */
class SqoopParityTest {
    private static final String EAST = "?sessionVariables=time_zone='+08:00'";

    @TempDir
    Path directory;

    private TestDatabase database;
    private Shell shell;

    private void start(Kind kind, String columns, String rows) {
        shell = new Shell(directory);
        database = TestDatabase.create(kind)
                .execute(
                        "SET sql_mode = '', time_zone = '+00:00'",
                        "CREATE TABLE t (id int PRIMARY KEY, " + columns + ")",
                        "INSERT INTO t VALUES " + rows);
    }

    @AfterEach
    void stop() {
        shell.close();
        database.close();
    }

    private String sqoop(String tool, String options, Object... more) {
        String url = database.url().replace("jdbc:mariadb:", "jdbc:mysql:") + options;
        return shell.sqoop(
                tool,
                List.of("--connect", url, "--username", database.user(), "--password", database.password()),
                "--table t -m 1",
                List.of(more));
    }

    private String since(String lastValue, String mode, String options, String target) {
        return sqoop(
                "import",
                options,
                "--columns",
                "id",
                "--incremental",
                mode,
                "--append",
                "--check-column",
                "at",
                "--last-value",
                lastValue,
                "--target-dir",
                target);
    }

    private List<String> lines(String target) {
        return DataFiles.lines(directory.resolve(target));
    }

    private void leftBySqoop(String line) throws IOException {
        Files.writeString(Files.createDirectory(directory.resolve("out")).resolve("part-m-00000"), line + "\n");
    }

    @OnDatabases(
            postgresql = false,
            with = {"append", "lastmodified"})
    void aLastValueIsOnTheSessionsClock(Kind kind, String mode) {
        start(
                kind,
                "at timestamp NULL",
                "(1, '2024-01-05 01:00'), (2, '2024-01-05 04:00'), (3, '2024-01-05 12:00'), (4, '2024-01-05 16:00')");
        since("2024-01-05 10:00:00", mode, EAST, "east");
        since("2024-01-05 10:00:00", mode, "?sessionVariables=time_zone='-05:00'", "west");
        since("2024-01-05 10:00:00Z", mode, EAST, "stated");
        assertThat(lines("east")).containsExactly("2", "3", "4");
        assertThat(lines("west")).containsExactly("4");
        assertThat(lines("stated")).containsExactly("3", "4");
    }

    @OnDatabases(postgresql = false)
    void aLastValueFollowsTheSessionsDaylightSaving(Kind kind) {
        start(
                kind,
                "at timestamp NULL",
                "(1, '2024-01-05 17:30'), (2, '2024-01-05 18:30'), (3, '2024-07-05 16:30'), (4, '2024-07-05 17:30')");
        String pacific = database.urlInZone("America/Los_Angeles")
                .substring(database.url().length());
        since("2024-01-05 10:00:00", "append", pacific, "winter");
        assertThat(since("2024-07-05 10:00:00", "append", pacific, "summer"))
                .contains("--last-value 2024-07-05 10:30:00.0\n");
        assertThat(lines("winter")).containsExactly("2", "3", "4");
        assertThat(lines("summer")).containsExactly("4");
    }

    @OnDatabases(postgresql = false)
    void aLastValueThatTheDirectoryPrintedKeepsItsMeaningInAnotherZone(Kind kind) {
        start(kind, "at timestamp NULL", "(1, '2024-01-05 04:00')");
        since("2024-01-01", "append", "", "out");
        database.execute("SET time_zone = '+00:00'", "INSERT INTO t VALUES (2, '2024-01-05 05:00')");
        since("2024-01-05 04:00:00.0", "append", "?sessionVariables=time_zone='-05:00'", "out");
        assertThat(lines("out")).containsExactly("1", "2");
    }

    @OnDatabases(postgresql = false)
    void timestampsDoNotChangeZoneInSqoopsDirectory(Kind kind) throws IOException {
        start(kind, "at timestamp NULL", "(2, '2024-01-05 04:00')");
        leftBySqoop("1,2024-01-05 09:00:00.0");
        for (String way : List.of("--append", "--delete-target-dir")) {
            assertThatThrownBy(() -> sqoop("import", EAST, "--target-dir", "out", way))
                    .hasMessageContainingAll("time zone of at", "+08:00", "preserveInstants=false");
        }
        sqoop("import", EAST + "&preserveInstants=false", "--target-dir", "out", "--append");
        assertThat(lines("out")).containsExactly("1,2024-01-05 09:00:00.0", "2,2024-01-05 12:00:00.0");
        assertThatThrownBy(() -> sqoop("export", EAST, "--export-dir", "out")).hasMessageContaining("time zone of at");
    }

    @OnDatabases(postgresql = false)
    void sqoopsDirectoryGoesOnWhereNothingDiffers(Kind kind) throws IOException {
        start(kind, "at timestamp NULL", "(2, '2024-01-05 04:00')");
        leftBySqoop("1,2024-01-05 01:00:00.0");
        sqoop("import", "?serverTimezone=GMT", "--target-dir", "out", "--append");
        assertThat(lines("out")).containsExactly("1,2024-01-05 01:00:00.0", "2,2024-01-05 04:00:00.0");
    }

    @OnDatabases(
            postgresql = false,
            with = {"?serverTimezone=Asia/Shanghai", "?connectionTimeZone=GMT+8", EAST + "&connectionTimeZone=SERVER"})
    void aZoneThatConnectorJMovedTimesFromStopsTheJob(Kind kind, String options) {
        start(kind, "at datetime", "(1, '2024-01-05 09:00')");
        assertThatThrownBy(() -> sqoop("import", options, "--target-dir", "out"))
                .hasMessageContainingAll("moved the times in at", "preserveInstants=false");
        sqoop("import", options, "--target-dir", "keys", "--columns", "id");
        sqoop("import", options + "&preserveInstants=false", "--target-dir", "out");
        assertThat(lines("out")).containsExactly("1,2024-01-05 09:00:00.0");
    }

    @OnDatabases(
            postgresql = false,
            with = {"date", "datetime", "timestamp NULL"})
    void zeroDatesDoNotFollowSqoopsNulls(Kind kind, String type) throws IOException {
        start(kind, "born date, seen " + type, "(2, '2024-01-05', 0)");
        leftBySqoop("1,2024-01-04,null");
        assertThatThrownBy(() -> sqoop("import", "", "--target-dir", "out", "--append"))
                .hasMessageContainingAll("seen holds zero dates", "zeroDateTimeBehavior=convertToNull");
        assertThatThrownBy(() -> sqoop("import", "?zeroDateTimeBehavior=round", "--target-dir", "new"))
                .hasMessageContaining("does not support zeroDateTimeBehavior=round");
        sqoop("import", "?zeroDateTimeBehavior=convertToNull", "--target-dir", "out", "--append");
        assertThat(lines("out")).containsExactly("1,2024-01-04,null", "2,2024-01-05,null");
    }

    @OnDatabases(postgresql = false)
    void zeroDatesInRowsThatAreNotImportedStopNothing(Kind kind) throws IOException {
        start(kind, "seen date", "(2, '2024-01-05'), (3, 0)");
        leftBySqoop("1,2024-01-04");
        sqoop("import", "", "--target-dir", "out", "--append", "--where", "id = 2");
        assertThat(lines("out")).containsExactly("1,2024-01-04", "2,2024-01-05");
    }

    @OnDatabases(postgresql = false)
    void anExportAsksForTheZoneOfTimestampsThatLadleDidNotWrite(Kind kind) throws IOException {
        start(kind, "at timestamp NULL", "(2, '2024-01-05 04:00')");
        leftBySqoop("1,2024-01-05 09:00:00.0");
        sqoop("import", EAST, "--target-dir", "own");
        database.execute("DELETE FROM t");

        assertThatThrownBy(() -> sqoop("export", EAST, "--export-dir", "out"))
                .hasMessageContainingAll("time zone of at", "preserveInstants=false");
        sqoop("export", EAST + "&preserveInstants=false", "--export-dir", "out");
        sqoop("export", EAST, "--export-dir", "own");

        assertThat(database.query("SELECT CAST(at AS CHAR) FROM t ORDER BY id"))
                .containsExactly("2024-01-05 01:00:00", "2024-01-05 04:00:00");
    }
}
