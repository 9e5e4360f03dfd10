package dev.ladle.basic.hadoop.driver;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.tools.DistCp;
import org.apache.hadoop.util.ToolRunner;

/** Runs DistCp, and waits for its job even with {@code -async}: a local job would end with this JVM. */
public final class DistCpDriver extends DistCp {
    private boolean copied;

    private DistCpDriver(Configuration settings) throws Exception {
        super(settings, null);
    }

    public static void main(String[] arguments) {
        DriverSupport.exitWith(() -> {
            DistCpDriver driver = new DistCpDriver(DriverSupport.jobSettings());
            return ToolRunner.run(driver, arguments) == 0 && driver.copied;
        });
    }

    @Override
    public Job createAndSubmitJob() throws Exception {
        // Keys may also have come with -D.
        DriverSupport.hideKeys(getConf(), getConf());
        DriverSupport.tagAsMainJob(getConf());
        Job job = super.createAndSubmitJob();
        copied = DriverSupport.await(job);
        return job;
    }

    /** The job has ended by now, and DistCp's own account of a failure would hide the task's. */
    @Override
    public void waitForJobCompletion(Job job) {}
}
