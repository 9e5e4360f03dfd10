package dev.ladle.engine.yarn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.task.Cancellation;
import dev.ladle.engine.task.TaskJob;
import dev.ladle.engine.task.TaskRunnerEnvironment;
import dev.ladle.testing.Eventually;
import dev.ladle.testing.TestHadoop;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs on the real cluster. Each application costs many seconds, so each test looks at several things. */
@Tag("servers")
class YarnTaskRunnerTest {
    private final String secret = "marker-" + UUID.randomUUID();
    private final String owner = "test " + UUID.randomUUID();
    private final Configuration hadoop = TestHadoop.configuration();
    private final RecordingMonitor monitor = new RecordingMonitor();
    private final Cancellation cancellation = new Cancellation();
    private final List<Path> files = new ArrayList<>();
    private final List<Path> jars = new ArrayList<>();

    @TempDir
    Path work;

    @TempDir
    Path shared;

    @Test
    void runsTasksInContainersWithTheirLuggageAndRepeatsOneWhoseContainerIsKilled() throws Exception {
        hadoop.set("mapred.job.queue.name", "etl");
        hadoop.set("db.url", "jdbc:h2:x;PASSWORD=" + secret);
        hadoop.set("fs.s3a.secret.key", secret);
        files.add(Files.writeString(work.resolve("odd, name #1.txt"), "odd"));
        Files.writeString(Files.createDirectories(work.resolve("unpacked/deep")).resolve("file"), "found");
        files.add(work.resolve("unpacked"));
        Files.writeString(work.resolve("not-listed"), "");
        hadoop.set(
                "tmpfiles",
                Files.writeString(shared.resolve("from-flag"), " too").toUri().toString());
        jars.add(jarWith("from-user-jar.txt", "shipped"));

        List<String> results = runner().run(job(1, true, "die-once", "inspect"));

        assertThat(results).hasSize(2).first().isEqualTo("survived");
        assertThat(results.get(1).lines())
                .containsExactly(
                        "secret=" + secret,
                        "settings=jdbc:h2:x;PASSWORD=" + secret + " " + secret,
                        "limit=1",
                        "jar=shipped",
                        "files=[odd, name #1.txt, unpacked]",
                        "nested=found",
                        "relative=odd too",
                        "jackson=" + new ObjectMapper().version(),
                        "container=true");
        assertThat(monitor.lines)
                .containsSequence("info: läuft with " + secret, "warn: careful")
                .anyMatch(line -> line.startsWith("warn: task 1 of orders lost its container"))
                .startsWith("info: submitted " + monitor.applications.get(0) + " to queue etl");
        assertThat(monitor.rows).hasValue(42);
        assertThat(application().getQueue()).endsWith("etl");
        assertThat(application().getName()).isEqualTo("orders");
        assertThat(application().getFinalApplicationStatus()).isEqualTo(FinalApplicationStatus.SUCCEEDED);
        assertThat(TestHadoop.filesHolding(secret)).isEmpty();
        assertThat(TestHadoop.filesHolding(YarnApplicationTags.of(owner).owner()))
                .as("the search does reach the job's configuration")
                .anyMatch(file -> file.endsWith("_conf.xml"));
        assertNothingIsLeft();
    }

    /** The cluster has no such service. KerberosIT meets version 1.5 with Kerberos, where a client asks it for a token. */
    @Test
    void runsWhereTheSiteFilesTurnTheTimelineServiceOn() throws Exception {
        Path site = Files.writeString(shared.resolve("yarn-site.xml"), """
                <configuration>
                  <property><name>yarn.timeline-service.enabled</name><value>true</value></property>
                  <property><name>yarn.timeline-service.versions</name><value>1.5f,2.0f</value></property>
                  <property><name>yarn.timeline-service.version</name><value>2.0f</value></property>
                  <property><name>yarn.timeline-service.generic-application-history.enabled</name><value>true</value></property>
                  <property><name>yarn.timeline-service.address</name><value>${yarn.resourcemanager.address}</value></property>
                  <property><name>yarn.timeline-service.webapp.address</name><value>${yarn.resourcemanager.webapp.address}</value></property>
                </configuration>""");
        hadoop.addResource(site.toUri().toURL());
        hadoop.set("mapreduce.job.emit-timeline-data", "true");
        Files.createFile(shared.resolve("died"));

        assertThat(runner().run(job(1, true, "die-once"))).containsExactly("survived");
    }

    @Test
    void showsTheErrorOfAFailedTaskAndStopsTheOthers() throws Exception {
        assertThatThrownBy(() -> runner().run(job(2, true, "block", "fail")))
                .isInstanceOf(LadleException.class)
                .hasMessage("table orders is missing; tried with " + secret)
                .cause()
                .hasMessageContaining("at dev.ladle.engine.yarn.ScriptedTask.run");

        assertThat(shared.resolve("cleaned-up")).exists();
        assertThat(TestHadoop.filesHolding(secret)).isEmpty();
        assertNothingIsLeft();
    }

    @Test
    void doesNotRepeatATaskThatMustRunOnceAndSaysHowItsContainerDied() throws Exception {
        assertThatThrownBy(() -> runner().run(job(1, false, "die")))
                .isInstanceOf(LadleException.class)
                .hasMessageContaining("137")
                .hasMessageNotContaining("JAVA_HOME=...")
                .hasMessageContaining("yarn logs -applicationId " + monitor.applications.get(0));

        assertThat(shared.resolve("died")).hasContent("once");
        assertNothingIsLeft();
    }

    /** MapReduce does not count a killed attempt, as it does not count a pre-empted one. */
    @Test
    void doesNotRepeatATaskThatMustRunOnceWhenMapReduceStartsItAgain() throws Exception {
        FutureTask<List<String>> run = new FutureTask<>(() -> runner().run(job(1, false, "block")));
        new Thread(run).start();
        Eventually.holds("the task runs", () -> run.isDone() || Files.exists(shared.resolve("blocked")));
        TaskAttemptID attempt =
                TaskAttemptID.forName(monitor.applications.get(0).replace("application", "attempt") + "_m_000000_0");

        try (Job job = new Cluster(hadoop).getJob(attempt.getJobID())) {
            job.killTask(attempt);
        }

        assertThatThrownBy(run::get).cause().hasMessageContaining("must not run twice");
        assertThat(shared.resolve("pid"))
                .as("what a second attempt would leave")
                .doesNotExist();
        assertNothingIsLeft();
    }

    @Test
    void removesTheJobDirectoriesOfDeadProcesses() throws Exception {
        FileSystem hdfs = TestHadoop.hdfs();
        String jobs = "/tmp/hadoop-yarn/staging/" + System.getProperty("user.name") + "/.staging/ladle/jobs/";
        var ofThisOwner = new org.apache.hadoop.fs.Path(
                jobs + YarnApplicationTags.of(owner).owner() + "_dead");
        var ofAnother = new org.apache.hadoop.fs.Path(jobs + UUID.randomUUID());
        var forgotten = new org.apache.hadoop.fs.Path(jobs + UUID.randomUUID());
        for (var directory : List.of(ofThisOwner, ofAnother, forgotten)) {
            hdfs.mkdirs(directory);
        }
        hdfs.setTimes(forgotten, Instant.now().minus(Duration.ofDays(31)).toEpochMilli(), -1);

        runner().killLeftovers();

        assertThat(hdfs.exists(ofThisOwner)).isFalse();
        assertThat(hdfs.exists(forgotten)).isFalse();
        assertThat(hdfs.exists(ofAnother)).isTrue();
    }

    @Test
    void cancellationKillsTheApplicationAndNoFileHoldsTheInputWhileItRuns() throws Exception {
        FutureTask<List<String>> run = new FutureTask<>(() -> runner().run(job(1, true, "block")));
        new Thread(run).start();
        Eventually.holds("the task runs", () -> run.isDone() || Files.exists(shared.resolve("blocked")));
        List<String> leaks = TestHadoop.filesHolding(secret);
        runner().killLeftovers();
        assertThat(application().getFinalApplicationStatus())
                .as("what this process runs is no leftover")
                .isEqualTo(FinalApplicationStatus.UNDEFINED);

        cancellation.request();

        assertThatThrownBy(run::get).hasCauseInstanceOf(CancellationException.class);
        assertThat(leaks).isEmpty();
        assertThat(shared.resolve("cleaned-up")).exists();
        assertThat(application().getFinalApplicationStatus()).isEqualTo(FinalApplicationStatus.KILLED);
        Eventually.ends(Long.parseLong(Files.readString(shared.resolve("blocked"))));
        assertNothingIsLeft();
    }

    @Test
    void anInterruptKillsAnApplicationThatHasNotStarted() throws Exception {
        FutureTask<Boolean> run = new FutureTask<>(() -> {
            assertThatThrownBy(() -> runner().run(job(1, true, "block"))).isInstanceOf(CancellationException.class);
            return Thread.interrupted();
        });
        Thread thread = new Thread(run);
        thread.start();
        Eventually.holds("the job is submitted", () -> run.isDone() || !monitor.applications.isEmpty());

        thread.interrupt();

        assertThat(run.get()).as("the thread's interrupt flag").isTrue();
        assertThat(application().getFinalApplicationStatus()).isEqualTo(FinalApplicationStatus.KILLED);
        assertNothingIsLeft();
    }

    @Test
    void saysWhereToNameTheJavaOfTasksThatCouldNotStart() {
        hadoop.set("mapreduce.map.env", "JAVA_HOME=" + shared);

        assertThatThrownBy(() -> runner().run(job(1, false, "inspect")))
                .hasMessageContaining("JAVA_HOME=... in mapreduce.map.env");
    }

    @Test
    void showsWhyTheApplicationMasterCouldNotStart() throws Exception {
        hadoop.set("yarn.app.mapreduce.am.env", "JAVA_HOME=" + shared);

        assertThatThrownBy(() -> runner().run(job(1, false, "inspect")))
                .isInstanceOf(LadleException.class)
                .hasMessageContaining(shared + "/bin/java")
                .hasMessageContaining("Java 17 or newer on its nodes");
        assertNothingIsLeft();
    }

    @Test
    void namesAQueueThatDoesNotExist() throws Exception {
        hadoop.set("mapreduce.job.queuename", "nightly");

        assertThatThrownBy(() -> runner().run(job(1, true, "inspect")))
                .isInstanceOf(LadleException.class)
                .hasMessageContaining("unknown queue: nightly")
                .hasMessageNotContaining("org.apache");
        assertThat(leftovers(YarnApplicationTags.of(owner).owner())).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "yarn.resourcemanager.address, '', the resource manager",
        "fs.defaultFS, hdfs://, the file system",
    })
    void namesAServerThatIsSilentOrDown(String setting, String scheme, String server) throws Exception {
        String address;
        try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            address = scheme + "127.0.0.1:" + silent.getLocalPort();
            hadoop.set(setting, address);
            hadoop.set("ladle.yarn.connect.timeout.seconds", "4");

            assertThatThrownBy(() -> runner().run(job(1, true, "inspect")))
                    .isInstanceOf(LadleException.class)
                    .hasMessageStartingWith("cannot use " + server + " " + address + ": no answer in 4 s");
        }
        hadoop.unset("ladle.yarn.connect.timeout.seconds");

        assertThatThrownBy(() -> runner().run(job(1, true, "inspect")))
                .isInstanceOf(LadleException.class)
                .hasMessageStartingWith("cannot use " + server + " " + address)
                .hasMessageContaining("Connection refused");
    }

    private YarnTaskRunner runner() {
        return new YarnTaskRunner(new TaskRunnerEnvironment(
                owner,
                work,
                files,
                jars,
                getClass().getClassLoader(),
                () -> hadoop,
                text -> text,
                monitor,
                cancellation));
    }

    private TaskJob job(int parallelism, boolean repeatable, String... verbs) {
        List<String> inputs =
                Stream.of(verbs).map(verb -> verb + " " + shared + " " + secret).toList();
        return new TaskJob("orders", ScriptedTask.class, inputs, parallelism, repeatable);
    }

    private ApplicationReport application() throws IOException {
        assertThat(monitor.applications).hasSize(1);
        return TestHadoop.application(monitor.applications.get(0));
    }

    private void assertNothingIsLeft() throws IOException {
        assertThat(application().getFinalApplicationStatus()).isNotEqualTo(FinalApplicationStatus.UNDEFINED);
        assertThat(leftovers(YarnApplicationTags.of(owner).owner())).isEmpty();
        assertThat(leftovers(monitor.applications.get(0).replace("application", "job")))
                .isEmpty();
    }

    private static List<FileStatus> leftovers(String prefix) throws IOException {
        return List.of(TestHadoop.hdfs()
                .globStatus(new org.apache.hadoop.fs.Path(
                        "/tmp/hadoop-yarn/staging/*/.staging/{ladle/jobs/" + prefix + "*," + prefix + "*}")));
    }

    private Path jarWith(String name, String content) throws IOException {
        Path jar = shared.resolve("user's driver.jar");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
            zip.putNextEntry(new ZipEntry(name));
            zip.write(content.getBytes(UTF_8));
        }
        return jar;
    }
}
