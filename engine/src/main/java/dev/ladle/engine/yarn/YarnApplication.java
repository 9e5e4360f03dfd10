package dev.ladle.engine.yarn;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.files.S3Connector;
import dev.ladle.engine.task.Monitor;
import dev.ladle.engine.task.TaskJob;
import dev.ladle.engine.task.TaskRunnerEnvironment;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.jspecify.annotations.Nullable;

/** One job on the cluster. Closing it ends whatever still runs and removes the job's files, unless it is detached. */
final class YarnApplication implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(400);
    private static final int POLLS_BETWEEN_QUERIES = 20;
    private static final Duration EXPLAIN_WAIT_AFTER = Duration.ofSeconds(30);
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(8);
    private static final String JAVA_ADVICE =
            "No task started. Tasks need Java 17 or newer: name it with JAVA_HOME=... in mapreduce.map.env";

    private final YarnClusterClient cluster;
    private final TaskRunnerEnvironment environment;
    private final Monitor monitor;
    private final YarnApplicationTags tags;
    private final YarnTaskMessageDirectory directory;
    private final TaskAttemptTracker attempts;
    private final Executor cleanUp;
    private @Nullable Job submitted;
    private @Nullable ApplicationId running;
    private boolean waitExplained;
    private boolean stopped;

    /** @param cleanUp decides when the job's directory is removed */
    YarnApplication(
            YarnClusterClient cluster,
            TaskRunnerEnvironment environment,
            YarnApplicationTags tags,
            YarnTaskMessageDirectory directory,
            TaskAttemptTracker attempts,
            Executor cleanUp) {
        this.cluster = cluster;
        this.environment = environment;
        this.monitor = environment.monitor();
        this.tags = tags;
        this.directory = directory;
        this.attempts = attempts;
        this.cleanUp = cleanUp;
    }

    /** @param shipped names the files and jars that go with the job */
    void submit(TaskJob job, TaskRunnerEnvironment shipped) throws IOException, InterruptedException {
        PublicAndSecretHadoopConf settings =
                PublicAndSecretHadoopConf.of(environment.hadoop().get());
        Job mapReduce = MapOnlyJob.define(settings.published(), job, tags, directory);
        submitted = mapReduce;
        ClusterJarCache jars = new ClusterJarCache(cluster.files(), cluster.jarCache(), Clock.systemUTC());
        YarnLocalResources.ship(shipped, job.task(), jars, directory, mapReduce);
        Map<String, String> forTasks = new HashMap<>(settings.taskOnly());
        Map<String, String> buckets =
                S3Connector.taskSettingsOf(environment.hadoop().get());
        if (!buckets.isEmpty()) {
            forTasks.putAll(buckets);
            forTasks.put(
                    S3Connector.TASK_HADOOP_DIRECTORY,
                    YarnLocalResources.shipHadoop(job.task(), jars, mapReduce, environment.cancellation()));
        }
        directory.assign(new YarnTaskMessageDirectory.TaskAssignment(
                job.task().getName(), job.inputs(), job.repeatable(), forTasks));
        if (tags.attachable() && UserGroupInformation.isSecurityEnabled()) {
            new DelegationTokens(mapReduce.getCredentials(), mapReduce.getConfiguration())
                    .addForSubmitting(cluster, monitor);
        }
        Configuration published = mapReduce.getConfiguration();
        ConfigurationRedaction.hiding(ConfigurationRedaction.secretNames(published, environment.mask()), published)
                .forEach(published::set);
        environment.cancellation().throwIfRequested();
        try {
            mapReduce.submit();
        } catch (ClassNotFoundException e) {
            throw new IOException(e.getMessage(), e);
        }
        running = id().orElseThrow();
        monitor.submitted(running.toString());
        monitor.info(
                "submitted " + running + " to queue " + settings.published().getQueueName());
    }

    /** Takes over an application that another process submitted. */
    void attachTo(ApplicationId id) {
        running = id;
        monitor.submitted(id.toString());
        monitor.info("attached to " + id + ", which an earlier process submitted");
    }

    /** MapReduce names a job before it submits it, so a submission that was cut short can be killed too. */
    private Optional<ApplicationId> id() {
        return Optional.ofNullable(running)
                .or(() -> Optional.ofNullable(submitted)
                        .map(Job::getJobID)
                        .map((JobID id) ->
                                ApplicationId.newInstance(Long.parseLong(id.getJtIdentifier()), id.getId())));
    }

    /** Whether the application is left running, for a later process to attach to. */
    private boolean detached() {
        return tags.attachable() && environment.cancellation().detaching() && (running != null || submitted == null);
    }

    /** @param nowAndThen is called every few seconds while the application runs */
    List<String> awaitResults(ClusterQuery nowAndThen) throws IOException, InterruptedException {
        long start = System.nanoTime();
        OutageTolerance outage = OutageTolerance.of(environment);
        for (long polls = 1; ; polls++) {
            if (environment.cancellation().requested()) {
                if (detached()) {
                    id().ifPresent(id -> monitor.info(id + " keeps running; the next process will attach to it"));
                    throw new CancellationException("detached");
                }
                stopTasks();
                // A task may have committed something in the meantime, which the caller must hear of.
                return attempts.results().orElseThrow(() -> new CancellationException("killed"));
            }
            try {
                // The status is read before the reports, so that none is missed of an application that has ended.
                Optional<ApplicationReport> status = running == null ? Optional.empty() : cluster.report(running);
                directory.takeReports(attempts::accept);
                outage.over();
                attempts.throwIfFailed();
                if (status.map(YarnClusterClient::ended).orElse(true)) {
                    return attempts.results().orElseThrow(() -> lost(status));
                }
                explainWait(status.get(), Duration.ofNanos(System.nanoTime() - start));
                if (polls % POLLS_BETWEEN_QUERIES == 0) {
                    nowAndThen.run();
                }
            } catch (IOException e) {
                outage.tolerate(e);
            }
            Thread.sleep(POLL.toMillis());
        }
    }

    private void explainWait(ApplicationReport status, Duration waited) {
        if (!waitExplained
                && status.getYarnApplicationState() == YarnApplicationState.ACCEPTED
                && waited.compareTo(EXPLAIN_WAIT_AFTER) > 0) {
            waitExplained = true;
            monitor.info(status.getApplicationId() + " is still waiting in queue " + status.getQueue() + ": "
                    + YarnDiagnostics.of(status.getDiagnostics()));
        }
    }

    /** The application ended although no task said why, so its container or its master must have died. */
    private LadleException lost(Optional<ApplicationReport> status) {
        if (status.isEmpty()) {
            return new LadleException(attempts.jobName() + ": the resource manager no longer knows "
                    + id().map(ApplicationId::toString).orElse("its application") + "; was it restarted?");
        }
        ApplicationId id = status.get().getApplicationId();
        String said = YarnDiagnostics.of(status.get().getDiagnostics());
        if (status.get().getFinalApplicationStatus() == FinalApplicationStatus.KILLED) {
            return new LadleException(attempts.jobName() + ": " + id + " was killed. " + said);
        }
        // A job that failed leaves its application FINISHED. FAILED means that its master did not run to the end.
        String why = status.get().getYarnApplicationState() == YarnApplicationState.FINISHED
                ? cluster.taskFailure(id, monitor).orElse(said) + (attempts.anyStarted() ? "" : "\n" + JAVA_ADVICE)
                : said + "\nLadle needs the cluster's site files in HADOOP_CONF_DIR, and Java 17 or newer on its nodes";
        return new LadleException(attempts.jobName() + ": " + id + " failed. " + why
                + "\nFor the containers' logs: yarn logs -applicationId " + id);
    }

    /** A failure to clean up must not hide the job's outcome, so it is only reported. */
    @Override
    public void close() {
        tryTo("close the job's client", () -> {
            if (submitted != null) {
                submitted.close();
            }
            return true;
        });
        if (detached()) {
            return;
        }
        stopTasks();
        id().ifPresent(id -> {
            try {
                cluster.kill(id);
            } catch (IOException e) {
                monitor.warn(id + " may still be running; end it with `yarn application -kill " + id + "`: "
                        + e.getMessage());
            }
        });
        cleanUp.execute(() -> tryTo("remove " + directory.path(), () -> {
            directory.remove();
            return true;
        }));
    }

    /**
     * YARN gives a killed container a quarter of a second. A task that is asked to stop first can roll back and end its
     * children.
     */
    private void stopTasks() {
        if (!stopped && id().isPresent()) {
            stopped = true;
            tryTo("ask the tasks to stop", this::withdrawAndWait);
        }
    }

    private boolean withdrawAndWait() throws IOException, InterruptedException {
        directory.withdraw();
        // An attempt reports its start before it looks for the withdrawal, so none can slip through.
        directory.takeReports(attempts::accept);
        long deadline = System.nanoTime() + TIME_TO_STOP.toNanos();
        ApplicationId id = id().orElseThrow();
        while (attempts.anyRunning()
                && System.nanoTime() - deadline < 0
                && !cluster.report(id).map(YarnClusterClient::ended).orElse(true)) {
            Thread.sleep(POLL.toMillis());
            directory.takeReports(attempts::accept);
        }
        return true;
    }

    private void tryTo(String what, Callable<Boolean> step) {
        try {
            YarnClusterClient.callWithin(cluster.timeout().plus(TIME_TO_STOP), step);
        } catch (IOException e) {
            monitor.warn("cannot " + what + ": " + e.getMessage());
        }
    }

    /** A call to the cluster, which may fail during an outage. */
    interface ClusterQuery {
        void run() throws IOException;
    }
}
