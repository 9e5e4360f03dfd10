package dev.ladle.sqoop.options;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.connector.Argument;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.action.Workplace;
import dev.ladle.sqoop.Shell;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.sqoop.arguments.SqoopCommandParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GenericArgumentsApplierTest {
    @TempDir
    Path directory;

    @Test
    void filesJarsAndTheJobsNameReachTheCluster() throws IOException {
        Path wallet = Files.createFile(directory.resolve("wallet.zip"));
        Path driver =
                Files.createFile(Files.createDirectory(directory.resolve("lib")).resolve("driver.jar"));
        SqoopCommand command = SqoopCommandParser.parse(
                Argument.numbered(List.of(
                        "import",
                        "-files",
                        "wallet.zip#w",
                        "-archives",
                        "file://" + wallet,
                        "-libjars",
                        "lib/*",
                        "--mapreduce-job-name",
                        "nightly")),
                ConnectorRegistry.STANDARD);

        try (Shell shell = new Shell(directory)) {
            Workplace workplace = shell.with(base -> GenericArgumentsApplier.apply(command, base));
            Configuration hadoop = workplace.files().hadoop();

            assertThat(workplace.jars()).containsExactly(driver);
            assertThat(Stream.of("tmpfiles", "tmparchives", "mapreduce.job.name")
                            .map(hadoop::get))
                    .containsExactly("file://" + wallet + "#w", "file://" + wallet, "nightly");
        }
    }
}
