package dev.ladle.oldreleases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.task.Cancellation;
import dev.ladle.engine.task.Monitor;
import dev.ladle.engine.task.TaskJob;
import dev.ladle.engine.task.TaskRunnerEnvironment;
import dev.ladle.engine.yarn.YarnTaskRunner;
import dev.ladle.testing.TestHadoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs on the test cluster whose application master and tasks run an old release's jars, on the tests' own Java. */
@Tag("servers")
class OldContainersTest {
    private final Configuration hadoop = TestHadoop.configuration();

    @TempDir
    Path work;

    @ParameterizedTest
    @CsvSource({"hadoop-2.7, 2.7.3", "hadoop-3.3, 3.3.6"})
    void aTaskWritesAndReadsEveryFormat(String release, String version) throws IOException {
        // This is the default of Ladle's own Hadoop, which a job gets if the site files name no size.
        hadoop.set("mapreduce.map.memory.mb", "-1");
        Path mastersClasses = work.resolve("master.log");
        hadoop.set("yarn.app.mapreduce.am.command-opts", "-Xmx384m -Xlog:class+load:file=" + mastersClasses);
        org.apache.hadoop.fs.Path directory = TestHadoop.newDirectory();

        List<String> said = run(directory, release).lines().toList();

        assertThat(said).startsWith("Hadoop " + version, "heap above 700 MB: true");
        assertThat(said.subList(2, said.size())).hasSize(13).containsOnly("spoon");
        assertThat(TestHadoop.hdfs().open(directory.suffix("/orc/0")).readNBytes(3))
                .asString()
                .isEqualTo("ORC");
        assertThat(Files.readAllLines(mastersClasses))
                .filteredOn(line -> line.contains("source: file:"))
                .as("the master loads only the cluster's classes, so it can run on the cluster's Java")
                .isNotEmpty()
                .filteredOn(line -> !line.contains(OldJars.directory(release).toString()))
                .isEmpty();
    }

    @Test
    void anOlderHadoopIsRefusedByName() throws IOException {
        org.apache.hadoop.fs.Path directory = TestHadoop.newDirectory();

        assertThatThrownBy(() -> run(directory, "hadoop-2.6", "hadoop-2.7"))
                .hasMessageContainingAll("Hadoop 2.6.5", "2.7 or newer");
        assertThat(TestHadoop.filesBelow(directory)).isEmpty();
    }

    /** A later release supplies the jars that the earlier ones lack. */
    private String run(org.apache.hadoop.fs.Path directory, String... releases) {
        StringBuilder classPath = new StringBuilder(TestHadoop.siteFiles());
        for (String release : releases) {
            classPath.append(',').append(OldJars.directory(release)).append("/*");
        }
        hadoop.set("mapreduce.application.classpath", classPath.toString());
        TaskRunnerEnvironment site = new TaskRunnerEnvironment(
                "test " + UUID.randomUUID(),
                work,
                List.of(),
                List.of(),
                getClass().getClassLoader(),
                () -> hadoop,
                text -> text,
                Monitor.ofLines(line -> {}),
                new Cancellation());
        return new YarnTaskRunner(site)
                .run(new TaskJob("formats", EveryFormatTask.class, List.of(directory.toString()), 1, false))
                .get(0);
    }
}
