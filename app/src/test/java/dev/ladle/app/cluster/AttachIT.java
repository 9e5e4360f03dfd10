package dev.ladle.app.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.app.Bin;
import dev.ladle.app.server.ServerProcess;
import dev.ladle.testing.Eventually;
import dev.ladle.testing.TestHadoop;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.UUID;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.oozie.client.OozieClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Containers and jobs on YARN outlive Ladle's process, and the next one takes them over. */
class AttachIT {
    /** It knows nothing of tags. Its job runs for ten minutes. */
    private static final String SUBMITS_A_JOB = """
            import org.apache.hadoop.fs.Path;
            import org.apache.hadoop.mapreduce.*;

            public class Submit extends Mapper<Object, Object, Object, Object> {
                public static void main(String[] args) throws Exception {
                    Job job = Job.getInstance(new org.apache.hadoop.conf.Configuration(), args[0]);
                    job.getConfiguration().setBoolean("mapreduce.job.ubertask.enable", true);
                    job.setJarByClass(Submit.class);
                    job.setMapperClass(Submit.class);
                    job.setNumReduceTasks(0);
                    job.setOutputFormatClass(org.apache.hadoop.mapreduce.lib.output.NullOutputFormat.class);
                    org.apache.hadoop.mapreduce.lib.input.FileInputFormat.addInputPath(job, new Path(args[1]));
                    job.waitForCompletion(false);
                }

                @Override
                protected void setup(Context context) throws InterruptedException {
                    Thread.sleep(600_000);
                }
            }
            """;

    private static final String SHELL_AND_JAVA = """
            <workflow-app xmlns="uri:oozie:workflow:1.0" name="parents">
              <start to="both"/>
              <fork name="both"><path start="shell"/><path start="java"/></fork>
              <action name="shell">
                <shell xmlns="uri:oozie:shell-action:1.0">
                  <exec>sh</exec>
                  <argument>-c</argument>
                  <argument>"$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 \\
                    -cp "submit.jar:$HADOOP_CONF_DIR:$CLASSPATH" Submit %1$s %2$s</argument>
                </shell>
                <ok to="join"/><error to="join"/>
              </action>
              <action name="java">
                <java>
                  <main-class>Submit</main-class>
                  <java-opts>-XX:TieredStopAtLevel=1</java-opts>
                  <arg>%1$s</arg><arg>%2$s</arg>
                </java>
                <ok to="join"/><error to="join"/>
              </action>
              <join name="join" to="end"/>
              <end name="end"/>
            </workflow-app>
            """;

    @TempDir
    Path directory;

    @Test
    void aKillAfterACrashEndsBothContainersAndTheJobsThatTheySubmitted() throws Exception {
        String name = UUID.randomUUID().toString();
        org.apache.hadoop.fs.Path input = new org.apache.hadoop.fs.Path(TestHadoop.newDirectory(), "input");
        TestHadoop.hdfs().create(input).close();
        Path application = Files.createDirectory(directory.resolve("application"));
        Files.writeString(application.resolve("workflow.xml"), SHELL_AND_JAVA.formatted(name, input));
        Path source = Files.writeString(directory.resolve("Submit.java"), SUBMITS_A_JOB);
        Workflows.compile(source, Bin.PROJECT + "/app/target/lib", application, "submit.jar");
        Bin bin = OnCluster.bin(directory);
        Bin.Started first = bin.start("ladle", "run", application);
        String run = OnCluster.runId(first);
        Bin.Started second;
        try {
            OnCluster.whileRunning(
                    first,
                    "both have submitted a job",
                    () -> TestHadoop.applicationsNamed(name).size() == 2);
            first.process().destroyForcibly().waitFor();

            second = bin.start("ladle", "resume", run);
            OnCluster.whileRunning(
                    second,
                    "it has attached to both",
                    () -> second.errSoFar().contains("shell: attached to ")
                            && second.errSoFar().contains("java: attached to "));
            assertThat(outcomes(run + "@shell", run + "@java", name)).containsOnly(FinalApplicationStatus.UNDEFINED);
        } finally {
            bin.ladle("kill", run);
        }

        second.await().failed();
        assertThat(outcomes(run + "@shell", run + "@java", name))
                .hasSize(4)
                .containsOnly(FinalApplicationStatus.KILLED);
    }

    @Test
    void theOutputOfAContainerThatEndedWhileNoServerRanIsCaptured() throws Exception {
        Path starts = directory.resolve("starts");
        Path go = directory.resolve("go");
        Path application = Workflows.application(directory, """
                <shell xmlns="uri:oozie:shell-action:1.0">
                  <exec>sh</exec>
                  <argument>-c</argument>
                  <argument>echo started >>%s; until [ -e %s ]; do sleep 0.1; done; echo day=monday</argument>
                  <capture-output/>
                </shell>""".formatted(starts, go), """
                <fs><touchz path="file://%s/${wf:actionData('step1')['day']}"/></fs>""".formatted(directory));
        Bin bin = OnCluster.bin(directory);
        String run;
        try (ServerProcess first = new ServerProcess(bin)) {
            Properties properties = first.client().createConfiguration();
            properties.setProperty(OozieClient.APP_PATH, application.toUri().toString());
            run = first.client().run(properties);
            Eventually.holds("the script runs", () -> Files.exists(starts));
        }
        Files.createFile(go);
        Eventually.holds(
                "its container has ended", () -> !outcomes(run + "@step1").contains(FinalApplicationStatus.UNDEFINED));

        try (ServerProcess second = new ServerProcess(bin)) {
            assertThat(second.awaitEnd(run)).as(second.log()).isEqualTo("SUCCEEDED");
        }
        assertThat(starts).hasContent("started");
        assertThat(directory.resolve("monday")).exists();
    }

    @Test
    void aJobThatWasSubmittedWithoutAContainerOutlivesTheServerAndGivesItsCounters() throws Exception {
        String name = UUID.randomUUID().toString();
        org.apache.hadoop.fs.Path input = new org.apache.hadoop.fs.Path(TestHadoop.newDirectory(), "input");
        try (OutputStream lines = TestHadoop.hdfs().create(input)) {
            lines.write("one\ntwo\n".getBytes(UTF_8));
        }
        Path go = directory.resolve("go");
        Path script =
                Files.writeString(directory.resolve("wait.sh"), "until [ -e " + go + " ]; do sleep 0.1; done; cat");
        Path application =
                Workflows.application(directory, """
                <map-reduce>
                  <streaming><mapper>sh %s</mapper></streaming>
                  <configuration>
                    <property><name>ladle.runner</name><value>local</value></property>
                    <property><name>mapreduce.job.name</name><value>%s</value></property>
                    <property><name>mapreduce.job.maps</name><value>1</value></property>
                    <property><name>mapreduce.job.reduces</name><value>0</value></property>
                    <property><name>mapreduce.job.ubertask.enable</name><value>true</value></property>
                    <property><name>mapred.input.dir</name><value>%s</value></property>
                    <property><name>mapred.output.dir</name><value>%3$s.out</value></property>
                  </configuration>
                </map-reduce>""".formatted(script, name, input), """
                <fs><touchz path="file://%s/read-${hadoop:counters('step1')[RECORDS][MAP_IN]}"/></fs>""".formatted(directory));
        Bin bin = OnCluster.bin(directory);
        String run;
        try (ServerProcess first = new ServerProcess(bin)) {
            Properties properties = first.client().createConfiguration();
            properties.setProperty(OozieClient.APP_PATH, application.toUri().toString());
            run = first.client().run(properties);
            Eventually.holds("the job is submitted", () -> !outcomes(name).isEmpty());
        } finally {
            Files.createFile(go);
        }

        try (ServerProcess second = new ServerProcess(bin)) {
            assertThat(second.awaitEnd(run)).as(second.log()).isEqualTo("SUCCEEDED");
        }
        assertThat(outcomes(name)).containsExactly(FinalApplicationStatus.SUCCEEDED);
        assertThat(directory.resolve("read-2")).exists();
    }

    private static List<FinalApplicationStatus> outcomes(String... applicationNames) throws IOException {
        return TestHadoop.applicationsNamed(applicationNames).stream()
                .map(ApplicationReport::getFinalApplicationStatus)
                .toList();
    }
}
