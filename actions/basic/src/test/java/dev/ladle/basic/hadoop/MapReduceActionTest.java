package dev.ladle.basic.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.basic.Trial;
import dev.ladle.basic.TrialTest;
import dev.ladle.testing.TestHadoop;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.Mapper;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.oozie.action.hadoop.OozieActionConfigurator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class MapReduceActionTest extends TrialTest {
    private static final String TASK_COUNTERS = "org.apache.hadoop.mapreduce.TaskCounter";
    private static final String S3_KEY = "fs.s3a.secret.key";
    private static final String TASKS_ERROR =
            "IllegalStateException: line 4 is bad; 8 letters (in the job's credentials), and 36";

    private final String password = UUID.randomUUID().toString();

    /** Of the old API. It reads a {@code <file>} and an {@code <archive>}, and tells which secrets it finds. */
    public static final class Labelling extends MapReduceBase implements Mapper<LongWritable, Text, Text, Text> {
        private JobConf job;

        @Override
        public void configure(JobConf settings) {
            job = settings;
        }

        @Override
        public void map(LongWritable offset, Text line, OutputCollector<Text, Text> out, Reporter task)
                throws IOException {
            if (line.toString().equals("bad")) {
                throw new IllegalStateException(
                        "line " + offset + " is bad; " + job.getPassword(S3_KEY).length + " letters " + job.get(S3_KEY)
                                + ", and " + job.get("shop.pwd").length());
            }
            task.incrCounter("shop", "labelled lines", 1);
            out.collect(line, new Text(Files.readString(Path.of("label")) + Files.readString(Path.of("more/mark"))));
        }
    }

    /** Of the new API. */
    public static final class WordCount implements OozieActionConfigurator {
        @Override
        public void configure(JobConf job) {
            job.setUseNewMapper(true);
            job.setUseNewReducer(true);
            job.set("mapreduce.job.map.class", TokenCounterMapper.class.getName());
            job.set("mapreduce.job.reduce.class", IntSumReducer.class.getName());
            job.setOutputKeyClass(Text.class);
            job.setOutputValueClass(IntWritable.class);
            FileOutputFormat.setOutputPath(job, new org.apache.hadoop.fs.Path(job.get("counts")));
        }
    }

    @Test
    void aConfigClassSetsUpAJobWhoseFilesStayInTheSandbox() throws IOException {
        Path root = directory.resolve("root");
        Files.writeString(Files.createDirectories(root.resolve("in")).resolve("words"), "a b\nb\n");
        Path outside = directory.resolve("counts");

        Trial.Result result = trial.rehearsedIn(root)
                .schema("0.5")
                .run("<map-reduce><job-tracker>cluster.invalid:8032</job-tracker>"
                        + "<name-node>hdfs://cluster.invalid</name-node>"
                        + settings("mapred.input.dir=hdfs://cluster.invalid/in", "counts=file:" + outside)
                        + "<config-class>" + WordCount.class.getName() + "</config-class></map-reduce>");

        assertThat(result.succeeded().step().counters().get(TASK_COUNTERS))
                .containsEntry("MAP_INPUT_RECORDS", 2L)
                .containsEntry("REDUCE_INPUT_RECORDS", 3L);
        assertThat(Path.of(root + outside.toString(), "part-r-00000")).hasContent("a\t1\nb\t2");
        assertThat(outside).doesNotExist();
    }

    @Test
    void aLocalJobHasTheActionsFilesAndFailsWithItsTasksError() throws IOException {
        Path in = Files.writeString(directory.resolve("in"), "one\n");
        Path out = directory.resolve("out");
        String action = labelling(in.toString(), out.toString());

        assertThat(trial.run(action).succeeded().step().counters().get("shop")).containsEntry("labelled lines", 1L);
        assertThat(out.resolve("part-00000")).hasContent("one\tnew!");

        Files.writeString(in, "one\nbad\n");
        assertThat(trial.run(action).failedWith("JA018")).contains(TASKS_ERROR);
    }

    @Test
    @Tag("servers")
    void onYarnTheTasksGetTheActionsJarsAndFilesAndTheirErrorIsReported() throws IOException {
        FileSystem hdfs = TestHadoop.hdfs();
        var in = new org.apache.hadoop.fs.Path(TestHadoop.newDirectory(), "in");
        try (var file = hdfs.create(in)) {
            file.write("one\nbad\n".getBytes(UTF_8));
        }

        String action = labelling(in.toString(), in + ".out");
        var libraries = in.suffix(".libraries");
        hdfs.moveFromLocalFile(new org.apache.hadoop.fs.Path(directory + "/application/lib"), libraries);

        String message = trial.variable("HADOOP_CONF_DIR", TestHadoop.siteFiles())
                .property("oozie.libpath", libraries)
                .run(action)
                .failedWith("JA018");

        // The task got past the first line, for which it needs the jar, the file and the archive.
        assertThat(message).contains(TASKS_ERROR).containsPattern("application_\\d+_\\d+ failed");
        assertThat(TestHadoop.filesHolding(password))
                .as("only the user can read the staging directory, which is about to be removed")
                .allMatch(file -> file.contains("/.staging/"));
    }

    @Test
    void whatIsNotSupportedIsRefusedByName() throws IOException {
        String pipes = "<map-reduce><pipes><program>count</program></pipes></map-reduce>";
        String uber = "<map-reduce>" + settings("oozie.mapreduce.uber.jar=all.jar") + "</map-reduce>";
        String main = "<map-reduce>" + settings("oozie.launcher.action.main.class=shop.Main") + "</map-reduce>";

        assertThat(trial.findings(pipes)).singleElement().asString().startsWith("WARNING: <pipes> is not supported");
        assertThat(trial.run(pipes).step().message().orElseThrow()).contains("<pipes> is not supported");
        assertThat(trial.findings(uber)).singleElement().asString().contains("oozie.mapreduce.uber.jar");
        assertThat(trial.run(uber).failedWith("MR003")).contains("lib directory");
        assertThat(trial.findings(main)).singleElement().asString().contains("action.main.class is not supported");
        assertThat(trial.run(main).step().message().orElseThrow()).contains("action.main.class is not supported");
        assertThat(trial.findings("<map-reduce><streaming><env>TZ</env></streaming></map-reduce>"))
                .containsExactly("ERROR: <env> must be given as NAME=VALUE");
    }

    private String labelling(String in, String out) throws IOException {
        String entry = Labelling.class.getName().replace('.', '/') + ".class";
        try (InputStream compiled = ClassLoader.getSystemResourceAsStream(entry)) {
            trial.jar("labelling.jar", entry, compiled.readAllBytes()).file("conf/label.txt", "new");
        }
        Path archive = directory.resolve("marks.zip");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            zip.putNextEntry(new ZipEntry("mark"));
            zip.write('!');
        }
        return "<map-reduce><prepare><delete path='" + out + "'/></prepare>"
                + "<launcher><memory.mb>768</memory.mb></launcher>"
                + settings(
                        S3_KEY + "=abcdefgh",
                        "shop.pwd=" + password,
                        "mapred.jdbc.url=jdbc:x://shop/?login=" + password,
                        "mapreduce.job.note=log in with " + password,
                        "mapred.mapper.class=" + Labelling.class.getName(),
                        "mapreduce.job.reduces=0",
                        "mapreduce.map.maxattempts=1",
                        "mapreduce.input.fileinputformat.inputdir=" + in,
                        "mapreduce.output.fileoutputformat.outputdir=" + out)
                + "<file>conf/label.txt#label</file><archive>file:" + archive + "#more</archive></map-reduce>";
    }

    private static String settings(String... assignments) {
        return Arrays.stream(assignments)
                .map(assignment ->
                        "<property><name>" + assignment.replaceFirst("=", "</name><value>") + "</value></property>")
                .collect(Collectors.joining("", "<configuration>", "</configuration>"));
    }
}
