package dev.ladle.iceberg.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.iceberg.LakeHome;
import dev.ladle.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
class IcebergLogImportTest {
    @Test
    void aLongLogIsWrittenInPartsThatShareTheirKeysAndTheSnapshot(@TempDir Path directory) {
        try (TestDatabase source = TestDatabase.postgresql();
                LakeHome home = new LakeHome(directory, "home")) {
            source.execute(
                    "CREATE TABLE t (id int PRIMARY KEY, n int, toasted text)",
                    "ALTER TABLE t ALTER toasted SET STORAGE EXTERNAL",
                    "INSERT INTO t SELECT id, 0, repeat('x', 3000) FROM generate_series(-2, -1) id");
            home.sqoop("job --create t -- import --table t --incremental log" + home.table() + LakeHome.login(source));
            try {
                home.sqoop("job --exec t");
                source.execute(
                        "UPDATE t SET n = 1 WHERE id = -1",
                        "INSERT INTO t SELECT id, 0, 'y' FROM generate_series(1, 130000) id",
                        "DELETE FROM t WHERE id BETWEEN 3 AND 129999",
                        "UPDATE t SET n = 2 WHERE id IN (-2, 2)");
                home.sqoop("job --exec t");
            } finally {
                home.sqoop("job --delete t");
            }

            String toasted = "x".repeat(3000);
            assertThat(home.rows())
                    .containsExactlyInAnyOrder("-2|2|" + toasted, "-1|1|" + toasted, "1|0|y", "2|2|y", "130000|0|y");
        }
    }

    @Test
    void twoMirrorsDoNotTakeTurnsInATableThatWasEmpty(@TempDir Path directory) {
        try (TestDatabase source = TestDatabase.mariadb();
                LakeHome home = new LakeHome(directory, "home")) {
            source.execute(
                    "CREATE TABLE a (id INT PRIMARY KEY)",
                    "CREATE TABLE b (id INT PRIMARY KEY)",
                    "INSERT INTO b VALUES (2)");
            String flags = " --incremental log" + home.table() + LakeHome.login(source);
            home.sqoop("job --create a -- import --table a" + flags);
            home.sqoop("job --exec a");

            assertThatThrownBy(() -> home.sqoop("import --table b" + flags))
                    .hasMessageContaining("is written by job/a");
            home.sqoop("job --delete a");
            home.sqoop("import --table b" + flags);
            assertThat(home.rows()).containsExactly("2");
        }
    }
}
