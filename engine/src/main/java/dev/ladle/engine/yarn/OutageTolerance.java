package dev.ladle.engine.yarn;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.task.Monitor;
import dev.ladle.engine.task.TaskRunnerEnvironment;
import java.io.IOException;
import java.time.Duration;
import java.util.OptionalLong;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** Lets a running job outlast a restart or fail-over of the resource manager or the name node. */
final class OutageTolerance {
    private static final Duration RECONNECT_AFTER = Duration.ofSeconds(2);

    private final Duration timeout;
    private final Monitor monitor;
    private OptionalLong since = OptionalLong.empty();

    OutageTolerance(Duration timeout, Monitor monitor) {
        this.timeout = timeout;
        this.monitor = monitor;
    }

    /** Waits as long as Hadoop's own clients would for the resource manager. */
    static OutageTolerance of(TaskRunnerEnvironment environment) {
        long longest = environment
                .hadoop()
                .get()
                .getLong(
                        YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS,
                        YarnConfiguration.DEFAULT_RESOURCEMANAGER_CONNECT_MAX_WAIT_MS);
        return new OutageTolerance(Duration.ofMillis(longest), environment.monitor());
    }

    /**
     * Connects to the cluster and does work on a running job, and starts over after each failed call. To fail at once
     * would send the workflow down its error path while the job runs on.
     */
    static <T> T connected(String jobName, TaskRunnerEnvironment environment, RepeatableWork<T> work) {
        return YarnTaskRunner.translatingFailures(jobName, environment, () -> {
            OutageTolerance outage = of(environment);
            while (true) {
                try (YarnClusterClient cluster = reconnect(environment)) {
                    return work.call(cluster, outage);
                } catch (IOException e) {
                    environment.cancellation().throwIfRequested();
                    outage.tolerate(e);
                    Thread.sleep(RECONNECT_AFTER.toMillis());
                }
            }
        });
    }

    private static YarnClusterClient reconnect(TaskRunnerEnvironment environment) throws IOException {
        try {
            return YarnClusterClient.connect(environment);
        } catch (LadleException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Throws the failure once calls have failed for too long. A negative timeout never ends, as in YARN. */
    void tolerate(IOException failure) throws IOException, InterruptedException {
        if (Thread.interrupted() || YarnDiagnostics.isInterrupt(failure)) {
            throw new InterruptedException();
        }
        if (since.isEmpty()) {
            since = OptionalLong.of(System.nanoTime());
            monitor.warn("lost contact with the cluster; trying again: " + YarnDiagnostics.of(failure));
        }
        if (!timeout.isNegative() && System.nanoTime() - since.getAsLong() >= timeout.toNanos()) {
            throw failure;
        }
    }

    void over() {
        if (since.isPresent()) {
            since = OptionalLong.empty();
            monitor.info("the cluster answers again");
        }
    }

    /** Work that may start over. It calls {@link #over} when the cluster has answered. */
    interface RepeatableWork<T> {
        T call(YarnClusterClient cluster, OutageTolerance outage) throws IOException, InterruptedException;
    }
}
