package dev.ladle.basic.hadoop.driver;

import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.streaming.PipeMapper;
import org.apache.oozie.action.hadoop.OozieActionConfigurator;

/** Submits the job that a map-reduce action's configuration describes. */
public final class MapReduceDriver {
    /** The setting that names the action's {@code <config-class>}. */
    public static final String CONFIG_CLASS = "oozie.action.config.class";

    private MapReduceDriver() {}

    /** Takes a streaming job's defaults, each as NAME=VALUE. Only Hadoop knows under which names they may be set. */
    public static void main(String[] streamingDefaults) {
        DriverSupport.exitWith(() -> {
            JobConf settings = DriverSupport.jobSettings();
            for (String setting : streamingDefaults) {
                String[] parts = setting.split("=", 2);
                settings.setIfUnset(parts[0], parts[1]);
            }
            if (streamingDefaults.length > 0 && settings.getJar() == null) {
                settings.setJarByClass(PipeMapper.class);
            }
            String configClass = settings.get(CONFIG_CLASS);
            if (configClass != null) {
                Class.forName(configClass)
                        .asSubclass(OozieActionConfigurator.class)
                        .getConstructor()
                        .newInstance()
                        .configure(settings);
            }
            // As under Oozie, a job must ask for the new API.
            settings.setBooleanIfUnset("mapred.mapper.new-api", false);
            settings.setBooleanIfUnset("mapred.reducer.new-api", false);
            DriverSupport.tagAsMainJob(settings);
            Job job = Job.getInstance(settings);
            job.submit();
            return DriverSupport.await(job);
        });
    }
}
