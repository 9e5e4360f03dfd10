package dev.ladle.sqoop.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.connector.Argument;
import dev.ladle.engine.remap.Replacement;
import dev.ladle.sqoop.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandReplacementsTest {
    @Test
    void aLocalFileDoesNotMoveWithTheCluster(@TempDir Path directory) throws IOException {
        Path remap = Files.writeString(directory.resolve("remap"), "hdfs://localhost:1/etl hdfs://localhost:2/etl");
        List<Argument> words = Argument.numbered(
                List.of("import-all-tables -fs hdfs://localhost:1 --tables-file /etl/tables --warehouse-dir /etl/lake"
                        .split(" ")));
        try (Shell shell = new Shell(directory).set("ladle.remap", remap.toString())) {
            List<Replacement> found =
                    shell.with(workplace -> CommandReplacements.of(ToolInvocation.parse(words, workplace), workplace));

            assertThat(found)
                    .filteredOn(Replacement::changes)
                    .map(Replacement::from)
                    .containsExactly("/etl/lake");
        }
    }
}
