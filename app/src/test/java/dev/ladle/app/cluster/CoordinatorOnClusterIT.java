package dev.ladle.app.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.app.Bin;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestHadoop;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A coordinator whose definitions and datasets are on HDFS, and whose workflow runs on YARN. */
class CoordinatorOnClusterIT {
    private static final String COORDINATOR = """
            <coordinator-app xmlns="uri:oozie:coordinator:0.4" name="daily" frequency="${coord:days(1)}"
                             start="2024-01-01T00:00Z" end="2024-01-02T00:00Z" timezone="UTC">
              <datasets>
                <dataset name="raw" frequency="${coord:days(1)}" initial-instance="2024-01-01T00:00Z" timezone="UTC">
                  <uri-template>${base}/raw/${DAY}</uri-template>
                </dataset>
              </datasets>
              <input-events><data-in name="day" dataset="raw"><instance>${coord:current(0)}</instance></data-in></input-events>
              <action><workflow><app-path>load</app-path><configuration>
                <property><name>input</name><value>${coord:dataIn('day')}</value></property>
              </configuration></workflow></action>
            </coordinator-app>
            """;

    @TempDir
    Path directory;

    @Test
    void waitsForItsInputOnHdfsAndExportsItInAContainer() throws Exception {
        var base = TestHadoop.newDirectory();
        try (TestDatabase target = TestDatabase.postgresql()) {
            target.execute("CREATE TABLE birds (id INT, name TEXT)");
            write(base.suffix("/app/coordinator.xml"), COORDINATOR);
            write(
                    base.suffix("/app/load/workflow.xml"),
                    Workflows.of(Workflows.sqoop(
                            "",
                            "export",
                            "--connect",
                            target.url(),
                            "--username",
                            target.user(),
                            "--password",
                            target.password(),
                            "--table",
                            "birds",
                            "--export-dir",
                            "${input}")));
            write(base.suffix("/raw/01/part-0"), "1,wren\n2,coot\n");
            Bin bin = OnCluster.bin(directory);

            Bin.Started run = bin.start("ladle", "run", base + "/app", "--json", "-D", "base=" + base);
            OnCluster.awaitPrinted(run, Pattern.compile("waits: .*/raw/01"));
            write(base.suffix("/raw/01/_SUCCESS"), "");
            String application = OnCluster.applicationId(run);
            run.await().succeeded();

            assertThat(OnCluster.status(application)).isEqualTo(FinalApplicationStatus.SUCCEEDED);
            assertThat(target.query("SELECT name FROM birds ORDER BY id")).containsExactly("wren", "coot");
        }
    }

    private static void write(org.apache.hadoop.fs.Path file, String text) throws IOException {
        try (OutputStream out = TestHadoop.hdfs().create(file)) {
            out.write(text.getBytes(UTF_8));
        }
    }
}
