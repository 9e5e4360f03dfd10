package dev.ladle.engine.yarn;

import dev.ladle.engine.task.TaskJob;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.NullOutputFormat;
import org.apache.hadoop.util.ApplicationClassLoader;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Describes a {@link TaskJob} to MapReduce. */
final class MapOnlyJob {
    private static final String ANY_HOST = "0.0.0.0";

    private MapOnlyJob() {}

    static Job define(Configuration published, TaskJob tasks, ApplicationTags tags, JobDirectory directory)
            throws IOException {
        Job job = Job.getInstance(published);
        if (job.getJobName().isBlank()) {
            job.setJobName(tasks.name());
        }
        job.setInputFormatClass(TaskNumberInputFormat.class);
        job.setMapperClass(TaskMapper.class);
        job.setNumReduceTasks(0);
        job.setOutputFormatClass(NullOutputFormat.class);
        job.setOutputKeyClass(NullWritable.class);
        job.setOutputValueClass(NullWritable.class);
        // A slow task waits for its database, and a second copy would only add to the load.
        job.setSpeculativeExecution(false);
        directory.describeIn(job);

        Configuration configuration = job.getConfiguration();
        TaskNumberInputFormat.setCount(configuration, tasks.inputs().size());
        configuration.set(MRConfig.FRAMEWORK_NAME, MRConfig.YARN_FRAMEWORK_NAME);
        configuration.setInt(MRJobConfig.JOB_RUNNING_MAP_LIMIT, tasks.parallelism());
        configuration.setInt(MRJobConfig.MAP_FAILURES_MAX_PERCENT, 0);
        if (!tasks.repeatable()) {
            job.setMaxMapAttempts(1);
            configuration.setInt(MRJobConfig.MR_AM_MAX_ATTEMPTS, 1);
        }
        // Ladle's Jackson, Avro and drivers win over the cluster's; Hadoop itself stays the cluster's.
        configuration.setBoolean(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER, true);
        // ORC's writer has classes below Hadoop's package, which would be sought among the cluster's jars alone.
        String clusters = configuration.get(
                MRJobConfig.MAPREDUCE_JOB_CLASSLOADER_SYSTEM_CLASSES, ApplicationClassLoader.SYSTEM_CLASSES_DEFAULT);
        configuration.set(MRJobConfig.MAPREDUCE_JOB_CLASSLOADER_SYSTEM_CLASSES, "-org.apache.hadoop.hive.," + clusters);
        configuration.setBoolean(Job.USED_GENERIC_PARSER, true);
        List<String> allTags = new ArrayList<>(configuration.getTrimmedStringCollection(MRJobConfig.JOB_TAGS));
        allTags.addAll(List.of(tags.owner(), tags.process()));
        configuration.set(MRJobConfig.JOB_TAGS, String.join(",", allTags));
        nameSchedulerHost(configuration);
        ContainerOptions.applyTo(configuration);
        return job;
    }

    /** An action names only the clients' address. The application master also needs the scheduler's, on the same host. */
    private static void nameSchedulerHost(Configuration configuration) {
        if (configuration.get(YarnConfiguration.RM_HOSTNAME, ANY_HOST).equals(ANY_HOST)) {
            String address = configuration.getTrimmed(YarnConfiguration.RM_ADDRESS, ANY_HOST);
            configuration.set(YarnConfiguration.RM_HOSTNAME, address.replaceFirst(":\\d+$", ""));
        }
    }
}
