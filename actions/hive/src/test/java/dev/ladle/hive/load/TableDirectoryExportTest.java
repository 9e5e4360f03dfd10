package dev.ladle.hive.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Exports that name a table's directory, and do not go through Hive. */
@Tag("servers")
class TableDirectoryExportTest extends WithHive {
    @Test
    void theFilesOfEachPartitionAreHeldToWhatImportsRecorded() throws IOException {
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, category text)",
                "CREATE TABLE back (category text)",
                "INSERT INTO t VALUES (1, 'Category'), (2, 'Books')");
        for (String day : List.of("1", "2", "3")) {
            sqoop(
                    "import",
                    "--table t --columns category --split-by id -m 2 --hive-import --hive-table kinds"
                            + " --hive-partition-key day --hive-partition-value " + day);
        }
        hive.execute("ALTER TABLE kinds DROP PARTITION (day = '2')");
        Path table = location("kinds");

        export(table);
        assertThat(inSource("SELECT * FROM back")).containsExactly("Books", "Books", "Category", "Category");

        try (Stream<Path> files = Files.list(table.resolve("day=1"))) {
            Files.delete(files.filter(file -> file.getFileName().toString().startsWith("part-"))
                    .findFirst()
                    .orElseThrow());
        }
        for (Path input : List.of(table, table.resolve("day=1"))) {
            assertThatThrownBy(() -> export(input)).hasMessageContainingAll("day=1", "is missing");
        }
        export(table.resolve("day=3"));
        assertThat(source.query("SELECT count(*) FROM back")).containsExactly("6");
    }

    private void export(Path input) {
        sqoop(List.of(
                "export",
                "--connect",
                source.url(),
                "--username",
                source.user(),
                "--password",
                source.password(),
                "--table",
                "back",
                "--input-fields-terminated-by",
                "\\001",
                "--export-dir",
                input.toString()));
    }
}
