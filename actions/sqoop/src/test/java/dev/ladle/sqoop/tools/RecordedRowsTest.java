package dev.ladle.sqoop.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.sqoop.Shell;
import dev.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An export holds an import's files to the number of rows that it recorded. */
@Tag("servers")
class RecordedRowsTest {
    @TempDir
    Path directory;

    @Test
    void aFileOfItsRecordedLengthThatHasLostRowsStopsTheExport() throws IOException {
        try (TestDatabase database = TestDatabase.postgresql();
                Shell shell = new Shell(directory)) {
            database.execute(
                    "CREATE TABLE t (id serial PRIMARY KEY, amount int)",
                    "INSERT INTO t (amount) SELECT 123456 FROM generate_series(1, 4)",
                    "CREATE TABLE back (id int, amount int)");
            shell.sqoop("import", Shell.login(database), "--table t --target-dir out -m 2");
            Path first = Files.writeString(directory.resolve("out/part-m-00000"), "1,000000000123456\n");

            assertThatThrownBy(() -> shell.sqoop("export", Shell.login(database), "--table back --export-dir out"))
                    .hasMessageContaining("wrote 4 rows, but its files hold 3 records");
            Files.move(first, first.resolveSibling("renamed"));
            assertThatThrownBy(() -> shell.sqoop("export", Shell.login(database), "--table back --export-dir out/*"))
                    .hasMessageContaining("wrote 4 rows, but its files hold 3 records");
            assertThat(database.query("SELECT id FROM back")).isEmpty();

            shell.sqoop(
                    "export -D ladle.input.check-files=false", Shell.login(database), "--table back --export-dir out");
            assertThat(database.query("SELECT id FROM back ORDER BY id")).containsExactly("1", "3", "4");
        }
    }
}
