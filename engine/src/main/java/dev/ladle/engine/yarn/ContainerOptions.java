package dev.ladle.engine.yarn;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;

/** Sets a job's JVMs up in a way that every supported Hadoop understands, whichever Java its application master has. */
final class ContainerOptions {
    /**
     * Before Hadoop 3.4, the master's web application reaches into {@code java.lang}, and a Kerberos login into the
     * JDK's own classes. The first option lets Java 8 pass over the others, and Java 17 over a cluster's options for
     * Java 8. Hadoop's own switch for this needs node managers of 3.4.
     */
    private static final String FOR_ANY_JAVA = "-XX:+IgnoreUnrecognizedVMOptions"
            + " --add-opens=java.base/java.lang=ALL-UNNAMED"
            + " --add-opens=java.security.jgss/sun.security.krb5=ALL-UNNAMED";

    private ContainerOptions() {}

    static void applyTo(Configuration job) {
        // A task inside the master would get the master's Java, which may be too old for Ladle.
        job.setBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, false);
        suitAnyJava(job, MRJobConfig.MR_AM_ADMIN_COMMAND_OPTS, MRJobConfig.DEFAULT_MR_AM_ADMIN_COMMAND_OPTS);
        suitAnyJava(job, MRJobConfig.MAPRED_MAP_ADMIN_JAVA_OPTS, MRJobConfig.DEFAULT_MAPRED_ADMIN_JAVA_OPTS);
        stateMemory(job);
    }

    /**
     * Hadoop 3 works a task's container and heap out from each other. A master of Hadoop 2 would ask for the -1 MB that
     * stands for this, and give the task a heap of 200 MB.
     */
    private static void stateMemory(Configuration job) {
        JobConf sizes = new JobConf(job);
        job.setInt(MRJobConfig.MAP_MEMORY_MB, sizes.getMemoryRequired(TaskType.MAP));
        int heap = JobConf.parseMaximumHeapSizeMB(sizes.getTaskJavaOpts(TaskType.MAP));
        String own = job.get(MRJobConfig.MAP_JAVA_OPTS, job.get("mapred.child.java.opts", ""));
        if (heap > 0 && !own.contains("-Xmx")) {
            job.set(MRJobConfig.MAP_JAVA_OPTS, own + " -Xmx" + heap + "m");
        }
    }

    private static void suitAnyJava(Configuration job, String setting, String fallback) {
        job.set(setting, job.get(setting, fallback) + " " + FOR_ANY_JAVA);
    }
}
