package dev.ladle.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A value that is larger than the heap moves in and out, or gets a message. */
class SmallHeapIT {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, bytea, --as-textfile",
        "POSTGRESQL, text, --as-textfile",
        "MARIADB, longblob, --as-avrodatafile",
        "MARIADB, longtext, --as-textfile"
    })
    void aValueLargerThanTheHeapComesBack(TestDatabase.Kind kind, String type, String format) {
        try (TestDatabase database = create(kind, type)) {
            bin().sqoop("import", login(database), "--table", "t", "--target-dir", "out", format)
                    .succeeded();
            bin().sqoop("export", login(database), "--table", "back", "--export-dir", "out")
                    .succeeded();

            assertThat(database.query("SELECT id, md5(v) FROM back"))
                    .isEqualTo(database.query("SELECT id, md5(v) FROM t"));
        }
    }

    @Test
    void aValueThatMustBeHeldWholeGetsAMessage() {
        try (TestDatabase database = create(TestDatabase.Kind.POSTGRESQL, "bytea")) {
            Bin.Result result = bin().sqoop(
                            "import", login(database), "--table", "t", "--target-dir", "out", "--as-parquetfile")
                    .failed();

            assertThat(result.err())
                    .contains("row 1 (id = 7): the row does not fit in the heap")
                    .doesNotContain("\tat ", "OutOfMemoryError");
            assertThat(directory.resolve("out")).doesNotExist();
        }
    }

    private Bin bin() {
        return new Bin(directory).with("LADLE_OPTS", "-Xmx64m");
    }

    /** The value has 60 MB, which is below MariaDB's limit, and above the room that the heap has for one array. */
    private static TestDatabase create(TestDatabase.Kind kind, String type) {
        String value = "repeat('ab, de', 10000000)";
        return TestDatabase.create(kind)
                .execute(
                        "CREATE TABLE t (id int PRIMARY KEY, v " + type + ")",
                        "CREATE TABLE back (id int PRIMARY KEY, v " + type + ")",
                        "INSERT INTO t VALUES (7, "
                                + (type.equals("bytea") ? "convert_to(" + value + ", 'UTF8')" : value) + ")");
    }

    private static List<String> login(TestDatabase database) {
        return List.of("--connect", database.url(), "--username", database.user(), "--password", database.password());
    }
}
