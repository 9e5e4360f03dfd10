package dev.ladle.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;

/**
 * A class-data archive of what Hadoop loads in a container, which is most of a small job's work. A JVM whose class path
 * does not begin with the cluster's runs without it.
 */
final class ContainerClassArchive {
    private ContainerClassArchive() {}

    /** Runs a job to see which classes its master loads, archives them, and returns the option that uses the archive. */
    static String create(Configuration client, String classPath, Path data) throws Exception {
        Path classes = data.resolve("container.classes");
        Path archive = data.resolve("container.jsa");
        runSampleJob(client, "-XX:DumpLoadedClassList=" + classes);
        Process dump = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xshare:dump",
                        "-XX:SharedClassListFile=" + classes,
                        "-XX:SharedArchiveFile=" + archive,
                        "-cp",
                        classPath)
                .redirectErrorStream(true)
                .start();
        String said = new String(dump.getInputStream().readAllBytes(), UTF_8);
        if (dump.waitFor() != 0) {
            throw new IOException("Cannot archive the containers' classes:\n" + said);
        }
        return "-XX:SharedArchiveFile=" + archive;
    }

    /** Its task runs inside the master, so that one JVM loads the classes of both. */
    private static void runSampleJob(Configuration client, String masterOption) throws Exception {
        Job job = Job.getInstance(client, "sample for the class archive");
        Configuration settings = job.getConfiguration();
        settings.set(MRJobConfig.MR_AM_COMMAND_OPTS, settings.get(MRJobConfig.MR_AM_COMMAND_OPTS) + " " + masterOption);
        settings.setBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, true);
        settings.setInt(Job.COMPLETION_POLL_INTERVAL_KEY, 200);
        org.apache.hadoop.fs.Path input = new org.apache.hadoop.fs.Path("class-archive-sample");
        FileSystem files = FileSystem.get(client);
        try (FSDataOutputStream out = files.create(input)) {
            out.writeBytes("one line\n");
        }
        FileInputFormat.addInputPath(job, input);
        job.setNumReduceTasks(0);
        job.setOutputFormatClass(NullOutputFormat.class);
        if (!job.waitForCompletion(false)) {
            throw new IOException("The sample job failed: " + job.getStatus().getFailureInfo());
        }
        files.delete(input, false);
    }
}
