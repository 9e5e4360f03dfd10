package dev.ladle.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QuickstartIT {
    private static final Path EXAMPLES = Bin.PROJECT.resolve("examples");
    private static final Path QUICKSTART = EXAMPLES.resolve("workflows/quickstart");

    @TempDir
    Path directory;

    @Test
    void aSecondRunImportsOnlyTheNewRowsAndExportsNoneTwice() throws IOException {
        Bin bin = new Bin(Files.createDirectory(directory.resolve("with space")));
        assertThat(bin.ladle("run", QUICKSTART).succeeded().out()).containsPattern("import +sqoop +OK +\\S+ s +3 +3\n");
        assertThat(bin.ladle("run", QUICKSTART).succeeded().out()).containsPattern("import +sqoop +OK +\\S+ s +3 +6\n");

        String url = "jdbc:h2:" + bin.home() + "/quickstart/shop";
        assertThat(bin.sqoop(
                                "eval",
                                "--connect",
                                url,
                                "-e",
                                "SELECT count(*) || ' of ' || count(DISTINCT id) FROM report")
                        .out())
                .contains("6 of 6");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(bin.home())))
                .isEqualTo("rwx------");
    }

    /** The launcher goes on without an archive, so nothing else would notice a broken warm-up. */
    @Test
    void theLauncherStartsFromAClassArchive() {
        assertThat(new Bin(directory)
                        .with("LADLE_OPTS", "-Xlog:class+load")
                        .ladle("--version")
                        .succeeded()
                        .out())
                .contains("dev.ladle.app.Main source: shared objects file");
    }

    @Test
    void theForkImportsEachTable() {
        Bin.Result result = new Bin(directory)
                .ladle("run", EXAMPLES.resolve("workflows/fork-tables"), "--json")
                .succeeded();

        assertThat(Stream.of("customers", "products", "orders")
                        .map(table -> result.step(table).get("rows").asInt()))
                .containsExactly(100, 20, 1000);
    }

    @Test
    void everyExampleIsValidAndRunsHere() {
        assertThat(new Bin(directory).ladle("validate", EXAMPLES).succeeded().out())
                .endsWith(" 0 invalid\n")
                .doesNotContain("warning");
    }
}
