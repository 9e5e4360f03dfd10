package dev.ladle.app.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.ladle.app.Bin;
import dev.ladle.app.server.ServerProcess;
import dev.ladle.testing.Eventually;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestFiles;
import dev.ladle.testing.TestHadoop;
import dev.ladle.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.oozie.client.OozieClient;
import org.apache.oozie.client.WorkflowAction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code examples/workflows/spark-totals} with a real Spark. */
class SparkIT {
    private static final Path EXAMPLE = Bin.PROJECT.resolve("examples/workflows/spark-totals");

    @TempDir
    static Path application;

    @TempDir
    Path directory;

    @BeforeAll
    static void buildTheExample() throws IOException {
        for (String file : List.of("workflow.xml", "job.properties")) {
            Files.copy(EXAMPLE.resolve(file), application.resolve(file));
        }
        Workflows.compile(EXAMPLE.resolve("Totals.java"), TestSpark.home() + "/jars", application, "totals.jar");
    }

    @Test
    void theNextServerFinishesAWorkflowWhoseServerWasKilledDuringTheSparkJob() throws Exception {
        Bin bin = OnCluster.bin(directory).with("SPARK_HOME", TestSpark.home());
        try (TestDatabase shop = TestDatabase.postgresql()) {
            ServerProcess first = new ServerProcess(bin);
            String run;
            try {
                OozieClient client = first.client();
                run = client.run(onCluster(client, shop));
                Eventually.holds(
                        "Spark has submitted its application",
                        () -> !sparkApplications(run).isEmpty()
                                || !client.getStatus(run).equals("RUNNING"));
            } finally {
                first.crash();
            }
            assertThat(sparkApplications(run))
                    .as(first.log())
                    .map(ApplicationReport::getFinalApplicationStatus)
                    .containsExactly(FinalApplicationStatus.UNDEFINED);

            try (ServerProcess second = new ServerProcess(bin)) {
                assertThat(second.awaitEnd(run)).as(second.log()).isEqualTo("SUCCEEDED");
                List<ApplicationReport> jobs = sparkApplications(run);
                assertThat(jobs)
                        .map(ApplicationReport::getFinalApplicationStatus)
                        .containsExactly(FinalApplicationStatus.SUCCEEDED);
                WorkflowAction sum = second.client().getWorkflowActionInfo(run + "@sum");
                assertThat(second.client().getJobLog(run))
                        .contains("attached to " + sum.getExternalId())
                        .contains("the program submitted " + jobs.get(0).getApplicationId());
            }
            assertThat(shop.query("SELECT concat_ws(' ', region, orders, amount) FROM totals ORDER BY region"))
                    .containsExactly("north 2 20.00", "south 1 5.00");
        }
    }

    /** The test installation has no PySpark, so a shell stands in for the Python that Spark starts in its container. */
    @Test
    void aPythonErrorInClusterModeIsTheActionsError() throws IOException {
        Path failing = Workflows.application(directory, """
                <spark xmlns="uri:oozie:spark-action:1.0">
                  <master>yarn-cluster</master><name>failing</name><jar>main.py</jar>
                  <spark-opts>--conf spark.pyspark.python=/bin/sh</spark-opts>
                  <file>main.py</file>
                </spark>""");
        Files.writeString(failing.resolve("main.py"), """
                printf 'Traceback (most recent call last):\\n  File "main.py", line 3\\nshop.Closed: on %s\\n' Sundays >&2
                exit 1
                """);
        Bin bin = OnCluster.bin(directory)
                .with("SPARK_HOME", TestSpark.home())
                .with("PYSPARK_ARCHIVES_PATH", "local:/none.zip");

        JsonNode report = bin.ladle("run", failing, "-D", "ladle.runner=local", "--json")
                .failed()
                .json();

        assertThat(report.toString()).contains("\"shop.Closed: on Sundays\\n");
        assertThat(TestFiles.holding("File \"main.py\", line 3", bin.home().resolve("logs")))
                .hasSize(1);
    }

    @Test
    void aSandboxRunKeepsSparksFilesBelowTheRoot() {
        Path root = directory.resolve("root");

        OnCluster.bin(directory)
                .with("SPARK_HOME", TestSpark.home())
                .ladle(
                        "run",
                        application,
                        List.of("-D", "master=yarn-cluster", "-D", "program=totals.jar"),
                        List.of("-D", "data=hdfs://localhost:1/shop"),
                        List.of("--local-root", root, "--allow", "database"))
                .succeeded();

        assertThat(root.resolve("shop/totals")).isDirectoryContaining("glob:**/part-*.csv");
    }

    private static Properties onCluster(OozieClient client, TestDatabase shop) throws IOException {
        Properties properties = client.createConfiguration();
        properties.setProperty(OozieClient.APP_PATH, application.toUri().toString());
        properties.setProperty("resourceManager", TestHadoop.configuration().get("yarn.resourcemanager.address"));
        properties.setProperty("nameNode", TestHadoop.hdfs().getUri().toString());
        properties.setProperty("data", TestHadoop.newDirectory().toString());
        properties.setProperty("master", "yarn-cluster");
        properties.setProperty("program", "totals.jar");
        properties.setProperty("jdbcUrl", shop.url());
        properties.setProperty("dbUser", shop.user());
        properties.setProperty("dbPassword", shop.password());
        return properties;
    }

    private static List<ApplicationReport> sparkApplications(String run) throws IOException {
        return TestHadoop.applicationsNamed("totals for " + run);
    }
}
