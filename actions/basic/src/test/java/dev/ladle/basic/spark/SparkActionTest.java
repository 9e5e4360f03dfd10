package dev.ladle.basic.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.basic.Trial;
import dev.ladle.basic.TrialTest;
import dev.ladle.testing.TestHadoop;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What {@code spark-submit} is called with. The app module's {@code SparkIT} runs the real one. */
class SparkActionTest extends TrialTest {
    private static final String PRINTS_ARGUMENTS = """
            #!/bin/sh
            printf '[%s]' submit "$@"; echo
            grep -o 'timeline-service.enabled</name><value>[a-z]*' "$HADOOP_CONF_DIR/yarn-site.xml"
            if [ -f .spark-defaults.conf ]; then cat .spark-defaults.conf; fi
            """;

    private Path home;

    @BeforeEach
    void install() throws IOException {
        home = directory.resolve("spark");
        Files.createDirectories(home.resolve("conf"));
        Files.writeString(Files.createDirectory(home.resolve("bin")).resolve("spark-submit"), PRINTS_ARGUMENTS)
                .toFile()
                .setExecutable(true);
        trial.variable("SPARK_HOME", home.toString())
                .jar("app.jar", "a", new byte[0])
                .jar("driver.jar", "b", new byte[0]);
    }

    @Test
    void translatesTheElementsOfEachSchemaVersion() throws IOException {
        for (String version : List.of("0.1", "0.2", "1.0")) {
            String action = spark("""
                    <job-tracker>local</job-tracker><name-node>file:///</name-node>
                    <master>local[2]</master><mode>client</mode><name>daily totals</name><class>shop.Totals</class>
                    <jar>lib/app.jar</jar><spark-opts>--conf a="b c"</spark-opts><arg>two words</arg><arg/>""");

            assertThat(call(trial.run(action.replace("1.0", version))))
                    .startsWith("[submit][--master][local[2]][--deploy-mode][client][--name][daily totals]"
                            + "[--class][shop.Totals][--conf][spark.oozie.action.id=")
                    .contains("[--jars][driver.jar]")
                    .as("relative paths lead out of the directory that is deleted")
                    .contains("[spark.hadoop.ladle.local.start=/")
                    .endsWith("[--conf][a=b c][app.jar][two words][]");
        }
    }

    @Test
    @Tag("servers")
    void translatesTheOldMastersAndTagsTheApplication() throws IOException {
        trial.variable("HADOOP_CONF_DIR", TestHadoop.siteFiles()).property("ladle.runner", "local");
        String launcher = "<launcher><java-opts>-Xmx700m</java-opts></launcher>";
        String rest = "<name>n</name><jar>app.jar</jar>"
                + "<spark-opts>--conf spark.yarn.tags=mine --driver-memory 8g</spark-opts>";

        assertThat(call(trial.run(spark(launcher + "<master>yarn-cluster</master>" + rest))))
                .contains("[--master][yarn][--deploy-mode][cluster]", "[--driver-memory][8g]")
                .containsPattern("\\[spark.yarn.tags=mine,ladle-[^,]+,ladle-attempt-[^,]+,[^,]+-main]");
        assertThat(call(trial.run(spark(launcher + "<master>yarn-client</master>" + rest))))
                .contains("[--master][yarn][--deploy-mode][client]", "[--driver-memory][700m]")
                .doesNotContain("8g", "-main]");
    }

    @Test
    void turnsTheTimelineServiceOffSinceSparkHasNoTokenForIt() throws IOException {
        assertThat(trial.run(spark("<master>local</master><name>n</name><jar>app.jar</jar>"))
                        .succeeded()
                        .log())
                .contains("timeline-service.enabled</name><value>false");
    }

    @Test
    void passesOoziesPropertiesOnButNoPasswordSinceAnyUserCanReadACommandLine() throws IOException {
        String call = call(trial.run(spark("""
                <configuration>
                  <property><name>oozie.day</name><value>monday</value></property>
                  <property><name>oozie.email.smtp.password</name><value>hidden</value></property>
                  <property><name>fs.s3a.secret.key</name><value>hidden</value></property>
                </configuration>
                <master>local</master><name>n</name><jar>app.jar</jar>""")));

        assertThat(call).contains("[spark.oozie.day=monday]").doesNotContain("smtp.password", "secret.key");
    }

    @Test
    @Tag("servers")
    void hasSparkHidePasswordsOnItsPagesWhateverTheirNames() throws IOException {
        trial.variable("HADOOP_CONF_DIR", TestHadoop.siteFiles()).property("ladle.runner", "local");

        String call = call(trial.run(spark(Trial.configuration("shop.pwd", "hidden-word") + """
                <master>yarn</master><name>n</name><jar>app.jar</jar>
                <spark-opts>--conf spark.redaction.regex=mine --conf spark.login=hidden-word</spark-opts>""")));

        assertThat(call)
                .contains("[spark.redaction.regex=mine|\\Qshop.pwd\\E|\\Qspark.login\\E|\\Qsun.java.command\\E]");
    }

    @Test
    void joinsTheActionsFilesWithThoseOfTheOptionsAndTheDefaults() throws IOException {
        Files.writeString(home.resolve("conf/spark-defaults.conf"), "spark.jars /opt/a/*,/opt/b/*\n");
        trial.file("lib/main.py", "")
                .file("lib/helper.py", "")
                .file("lib/more.zip", "")
                .file("lib/pyspark.zip", "")
                .file("conf/prod.txt", "");

        String call = call(trial.run(spark("""
                <master>yarn-cluster</master><name>n</name><jar>main.py, more.zip</jar>
                <spark-opts>--files /etc/one --py-files helper.py --files /etc/two</spark-opts>
                <file>conf/prod.txt#app.txt</file>""")));

        assertThat(call)
                .as("without a cluster")
                .startsWith("[submit][--master][local[*]][--deploy-mode][client]")
                .contains("[--jars][/opt/a/*,/opt/b/*,app.jar,driver.jar][--py-files][helper.py,more.zip]"
                        + "[--files][/etc/one,/etc/two,app.txt]")
                .endsWith("[main.py]");
    }

    @Test
    void theActionsDefaultsLieOverTheInstallations() throws IOException {
        Files.writeString(home.resolve("conf/spark-defaults.conf"), "from installation");
        trial.file("lib/spark-defaults.conf", "from lib").file("own.conf", "from option");

        Trial.Result result = trial.run(spark("""
                <master>local</master><name>n</name><jar>app.jar</jar>
                <spark-opts>--properties-file own.conf</spark-opts><file>own.conf</file>"""));

        assertThat(call(result)).contains("[--properties-file][.spark-defaults.conf]");
        assertThat(result.log()).containsSubsequence("from installation", "from lib", "from option");
    }

    @Test
    void aSandboxRunGivesSparkNoClusterAndNoLocalPathOutsideTheRoot() throws IOException {
        Path root = directory.resolve("root");
        Path real = Files.createDirectory(directory.resolve("real"));

        String call = call(trial.rehearsedIn(root).run(spark("""
                <master>spark://localhost:1</master><mode>cluster</mode><name>n</name><jar>app.jar</jar>
                <arg>file://%1$s</arg><arg>--out=file:%1$s/new</arg>""".formatted(real))));

        assertThat(call)
                .startsWith("[submit][--master][local[*]][--deploy-mode][client]")
                .contains("[spark.hadoop.fs.hdfs.impl=dev.ladle.basic.program.SandboxFileSystem]")
                .endsWith("[app.jar][file:%1$s%2$s][--out=file:%1$s%2$s/new]".formatted(root, real));
    }

    @Test
    void aRetryPreparesAgainAndHasTheLibraries() throws IOException {
        Path libraries = Files.createDirectory(directory.resolve("libraries"));
        Files.createFile(libraries.resolve("shared.jar"));
        Path output = directory.resolve("output");
        failsOnce("test -f shared.jar && mkdir " + output);

        Trial.Result result = trial.property("oozie.libpath", libraries)
                .retries(1)
                .run(spark("<prepare><delete path='" + output + "'/></prepare>"
                        + "<master>local</master><name>n</name><jar>app.jar</jar>"));

        assertThat(call(result)).contains("[--jars][driver.jar,shared.jar]");
        assertThat(directory.resolve("calls")).hasContent("called\ncalled");
    }

    @Test
    void nothingIsSubmittedWhileAnEarlierAttemptsApplicationMayStillRun() throws IOException {
        Path site = Files.createDirectory(directory.resolve("site"));
        Files.writeString(site.resolve("mapred-site.xml"), Trial.configuration("mapreduce.framework.name", "yarn"));
        failsOnce("true");
        // The port is taken, but nothing listens on it.
        try (Socket down = new Socket()) {
            down.bind(new InetSocketAddress("127.0.0.1", 0));
            Files.writeString(
                    site.resolve("yarn-site.xml"),
                    Trial.configuration("yarn.resourcemanager.address", "127.0.0.1:" + down.getLocalPort()));
            trial.variable("HADOOP_CONF_DIR", site.toString())
                    .property("ladle.runner", "local")
                    .retries(1);

            assertThat(trial.run(spark("<master>yarn-cluster</master><name>n</name><jar>app.jar</jar>"))
                            .failedWith("1"))
                    .contains("an earlier attempt's applications", "cannot use the resource manager");
            assertThat(directory.resolve("calls")).hasContent("called");

            Files.delete(directory.resolve("calls"));
            trial.run(spark("<master>local</master><name>n</name><jar>app.jar</jar>"))
                    .succeeded();
        }
    }

    @Test
    void saysWhatToSetWhenSparkIsMissing() throws IOException {
        String rest = "<master>local</master><name>n</name><jar>app.jar</jar>";
        String advice = "set SPARK_HOME or ladle.spark.home";
        trial.variable("SPARK_HOME", "");

        assertThat(trial.findings(spark(rest))).singleElement().asString().contains("WARNING", advice);
        assertThat(trial.run(spark(rest)).failedWith("1")).contains(advice);
        assertThat(trial.findings(spark(Trial.configuration(SparkHome.TOOL.setting(), "/nowhere") + rest)))
                .singleElement()
                .asString()
                .contains("/nowhere/bin/spark-submit is not on this machine", advice);
        assertThat(trial.findings(spark(Trial.configuration(SparkHome.TOOL.setting(), home.toString()) + rest)))
                .isEmpty();
    }

    @Test
    void checksAndDescribes() throws IOException {
        String rest = "<name>n</name><jar>app.jar</jar><arg>a b</arg>";

        assertThat(trial.findings(spark("<master>yarn-cluster</master><mode>client</mode>" + rest)))
                .containsExactly("ERROR: the master yarn-cluster contradicts the mode client");
        assertThat(trial.findings(spark("<master>yarn</master><mode>both</mode>" + rest)))
                .containsExactly("ERROR: the mode must be client or cluster, not 'both'");
        assertThat(trial.findings(spark("<master>${master}</master><mode>${mode}</mode>" + rest)))
                .isEmpty();
        assertThat(trial.plan(spark("<master>yarn</master>" + rest)))
                .contains("run spark-submit --master yarn app.jar 'a b'");
    }

    /** Makes spark-submit do some work, and then fail if this is its first call. */
    private void failsOnce(String work) throws IOException {
        Files.writeString(
                home.resolve("bin/spark-submit"), PRINTS_ARGUMENTS + """
                %s || exit 2
                echo called >>%2$s
                test "$(wc -l <%2$s)" -gt 1
                """.formatted(work, directory.resolve("calls")));
    }

    private static String call(Trial.Result result) {
        return result.succeeded().log().stream()
                .filter(line -> line.startsWith("[submit]"))
                .findFirst()
                .orElseThrow();
    }

    private static String spark(String content) {
        return "<spark xmlns=\"uri:oozie:spark-action:1.0\">" + content + "</spark>";
    }
}
