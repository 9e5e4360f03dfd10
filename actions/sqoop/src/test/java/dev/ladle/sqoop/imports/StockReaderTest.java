package dev.ladle.sqoop.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestHadoop;
import dev.ladle.transfer.directory.ImportTargetDirectory.Mode;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.SchemeRoutingFileStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TextInputFormat;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hadoop's own tools find an import's rows, and nothing of its hidden record. */
@Tag("servers")
class StockReaderTest {
    private final Configuration cluster = TestHadoop.configuration();

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"file, APPEND", "file, MERGE", "hdfs, APPEND", "hdfs, MERGE"})
    void aGlobGivesOnlyRows(String scheme, Mode mode) throws Exception {
        try (Rig rig = rig(scheme)) {
            rig.pull().append("id").mode(mode).run();
            rig.sql("INSERT INTO t VALUES (2)");
            rig.pull().append("id").mode(mode).run();
            Path merged = directory.resolve("merged");

            assertThat(shell("-cat", rig.out + "/*")).isZero();
            assertThat(shell("-text", rig.out + "/*")).isZero();
            assertThat(shell("-getmerge", rig.out + "/*", merged.toString())).isZero();
            assertThat(Files.readAllLines(merged)).containsExactly("1", "2");

            JobConf job = new JobConf(cluster);
            FileInputFormat.setInputPaths(job, rig.out.text());
            TextInputFormat text = new TextInputFormat();
            text.configure(job);
            assertThat(text.getSplits(job, 1))
                    .isNotEmpty()
                    .allMatch(split -> split.toString().contains("/part-"));
        }
    }

    @Test
    void onHdfsACopyKeepsItsCursorOnlyWithItsAttributesAndNeverStartsAfresh() throws Exception {
        try (Rig rig = rig("hdfs")) {
            rig.pull().append("id").inline().run();
            rig.sql("INSERT INTO t VALUES (2)");
            Location whole = rig.root.child("whole");
            Location bare = rig.root.child("bare");
            assertThat(shell("-cp", "-px", rig.out.text(), whole.text())).isZero();
            assertThat(shell("-cp", rig.out.text(), bare.text())).isZero();

            rig.pull().append("id").inline().into(whole).run();
            assertThat(rig.ids(whole)).containsExactly(1L, 2L);
            assertThatThrownBy(rig.pull().append("id").inline().into(bare)::run)
                    .hasMessageContaining("has lost its extended attributes");
        }
    }

    private Rig rig(String scheme) throws IOException {
        Location root = scheme.equals("file")
                ? Location.of(directory)
                : new Location(TestHadoop.newDirectory().toString());
        return new Rig(TestDatabase.h2(), root, new SchemeRoutingFileStorage(() -> cluster))
                .sql("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");
    }

    private int shell(String... arguments) throws Exception {
        return new FsShell(new Configuration(cluster)).run(arguments);
    }
}
