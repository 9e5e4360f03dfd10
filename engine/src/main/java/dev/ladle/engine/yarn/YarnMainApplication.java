package dev.ladle.engine.yarn;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.launch.MainApplicationResult;
import dev.ladle.engine.task.TaskRunnerEnvironment;
import dev.ladle.metastore.MetastoreException;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;

/**
 * The application that finishes the work of a task on this machine, such as a MapReduce job or Spark in cluster mode. It
 * outlives the task, and a later process finds it by a tag that follows from the attempt's id.
 */
final class YarnMainApplication {
    private static final Duration POLL = Duration.ofSeconds(1);
    private static final String MAPREDUCE = "MAPREDUCE";

    private final TaskRunnerEnvironment environment;
    private final String tag;
    private volatile boolean attachable;

    YarnMainApplication(TaskRunnerEnvironment environment, YarnApplicationTags tags) {
        this.environment = environment;
        tag = tags.mainApplication();
    }

    /** Whether the attempt stays open for a later process, so that its applications must keep running. */
    boolean detached() {
        return attachable && environment.cancellation().detaching();
    }

    /** Runs the task that submits the application, and stores the application's id as soon as the cluster knows it. */
    String submittedBy(Supplier<String> task) {
        CompletableFuture<Boolean> taskEnded = new CompletableFuture<>();
        CompletableFuture<Void> search = CompletableFuture.runAsync(
                () -> searchUntil(taskEnded), work -> new Thread(work, "ladle-application-search").start());
        try {
            return task.get();
        } finally {
            taskEnded.complete(true);
            search.join();
        }
    }

    private void searchUntil(CompletableFuture<Boolean> taskEnded) {
        for (boolean last = false; !last && !attachable; ) {
            last = taskEnded
                    .copy()
                    .completeOnTimeout(false, POLL.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            try {
                find().ifPresent(id -> {
                    environment.monitor().submitted(id);
                    attachable = true;
                });
            } catch (IOException | LadleException | MetastoreException e) {
                // The task does not depend on this search, and says for itself if it cannot reach the cluster.
                environment.monitor().detail("cannot note the program's application yet: " + e.getMessage());
            }
        }
    }

    private Optional<String> find() throws IOException {
        try (YarnClusterClient cluster = YarnClusterClient.connect(environment)) {
            return cluster.firstTagged(tag)
                    .map(report -> report.getApplicationId().toString());
        }
    }

    /**
     * Waits for the application's end. The result is empty if the task had submitted none.
     *
     * @param stored the application that the metastore holds for the attempt
     */
    Optional<MainApplicationResult> attach(String jobName, Optional<String> stored) {
        Optional<String> known = stored.or(this::submittedJustBeforeTheCrash);
        attachable = known.isPresent();
        return known.map(id -> {
            environment.monitor().submitted(id);
            environment.monitor().info("attached to " + id + ", which an earlier process submitted");
            return OutageTolerance.connected(
                    jobName, environment, (cluster, outage) -> await(ApplicationId.fromString(id), cluster, outage));
        });
    }

    /** Most programs on this machine submit nothing, and must not wait for a cluster that is down. */
    private Optional<String> submittedJustBeforeTheCrash() {
        try {
            return find();
        } catch (IOException | LadleException e) {
            environment.monitor().warn("cannot look for an application to attach to: " + e.getMessage());
            return Optional.empty();
        }
    }

    private MainApplicationResult await(ApplicationId id, YarnClusterClient cluster, OutageTolerance outage)
            throws IOException, InterruptedException {
        while (true) {
            ApplicationReport report = cluster.report(id)
                    .orElseThrow(() -> new LadleException("the resource manager no longer knows " + id
                            + ", so Ladle cannot tell how it ended. Check its output before you run the action again"));
            if (!report.getApplicationTags().contains(tag)) {
                throw LocalJobLauncher.notSetUpFor(id.toString());
            }
            if (YarnClusterClient.ended(report)) {
                return result(report, cluster);
            }
            outage.over();
            environment.cancellation().throwIfRequested();
            Thread.sleep(POLL.toMillis());
        }
    }

    private MainApplicationResult result(ApplicationReport report, YarnClusterClient cluster) {
        ApplicationId id = report.getApplicationId();
        FinalApplicationStatus status = report.getFinalApplicationStatus();
        boolean mapReduce = report.getApplicationType().equals(MAPREDUCE);
        if (status == FinalApplicationStatus.SUCCEEDED) {
            return new MainApplicationResult(
                    id.toString(),
                    Optional.empty(),
                    mapReduce ? cluster.counters(id, environment.monitor()) : Map.of());
        }
        Optional<String> ofTask = mapReduce ? cluster.taskFailure(id, environment.monitor()) : Optional.empty();
        return new MainApplicationResult(
                id.toString(), ofTask.or(() -> Optional.of("the job ended with the status " + status)), Map.of());
    }
}
