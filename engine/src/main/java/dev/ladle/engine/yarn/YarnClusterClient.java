package dev.ladle.engine.yarn;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.task.Monitor;
import dev.ladle.engine.task.TaskRunnerEnvironment;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.TIPStatus;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.CounterGroup;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobSubmissionFiles;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.TaskReport;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.ApplicationNotFoundException;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.jspecify.annotations.Nullable;

/**
 * A connection to a resource manager, and the user's private staging directory on its cluster.
 *
 * @param timeout how long to wait for a call that should answer at once
 */
record YarnClusterClient(YarnClient yarn, FileSystem files, Path staging, Duration timeout) implements AutoCloseable {
    private static final String TIMEOUT_SETTING = "ladle.yarn.connect.timeout.seconds";
    private static final long DEFAULT_TIMEOUT_SECONDS = 15;
    private static final Duration ABANDONED_AFTER = Duration.ofDays(30);
    private static final Duration KILL_TIMEOUT = Duration.ofMinutes(1);

    /** Fails within seconds if the resource manager or the file system does not answer. */
    static YarnClusterClient connect(TaskRunnerEnvironment environment) throws IOException {
        Configuration hadoop =
                PublicAndSecretHadoopConf.of(environment.hadoop().get()).all();
        Duration timeout = Duration.ofSeconds(new Settings(hadoop.getValByRegex(Pattern.quote(TIMEOUT_SETTING)))
                .number(TIMEOUT_SETTING, DEFAULT_TIMEOUT_SECONDS));
        Configuration withFewRetries = withFewRetries(hadoop);
        YarnClient yarn = reach(resourceManager(hadoop), timeout, () -> startClient(withFewRetries));
        try {
            Path staging = reach(
                    "the file system " + hadoop.get(FileSystem.FS_DEFAULT_NAME_KEY),
                    timeout,
                    () -> stagingDirectory(withFewRetries));
            return new YarnClusterClient(yarn, staging.getFileSystem(hadoop), staging, timeout);
        } catch (IOException | RuntimeException e) {
            yarn.stop();
            throw e;
        }
    }

    private static <T> T reach(String what, Duration timeout, Callable<T> call) {
        try {
            return callWithin(timeout, call);
        } catch (IOException e) {
            throw new LadleException(
                    "cannot use " + what + ": " + e.getMessage() + "\nCheck that it is running, and the addresses in"
                            + " the action and in HADOOP_CONF_DIR.",
                    e);
        }
    }

    private static String resourceManager(Configuration hadoop) {
        return hadoop.getBoolean(YarnConfiguration.RM_HA_ENABLED, false)
                ? "the resource managers " + hadoop.get(YarnConfiguration.RM_HA_IDS)
                : "the resource manager " + hadoop.get(YarnConfiguration.RM_ADDRESS);
    }

    /** Turns retries down. It still tries each resource manager of a highly available set. */
    private static Configuration withFewRetries(Configuration hadoop) {
        Configuration withFewRetries = new Configuration(hadoop);
        withFewRetries.set(MRConfig.FRAMEWORK_NAME, MRConfig.YARN_FRAMEWORK_NAME);
        withFewRetries.setLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, 1000);
        withFewRetries.setLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, 200);
        withFewRetries.setInt("ipc.client.connect.max.retries", 0);
        withFewRetries.setInt("ipc.client.connect.max.retries.on.timeouts", 0);
        return withFewRetries;
    }

    private static YarnClient startClient(Configuration hadoop) throws IOException, YarnException {
        YarnClient yarn = YarnClient.createYarnClient();
        try {
            yarn.init(hadoop);
            yarn.start();
            yarn.getYarnClusterMetrics();
            return yarn;
        } catch (IOException | YarnException | RuntimeException e) {
            yarn.stop();
            throw e;
        }
    }

    /** Hadoop creates it for this user alone, and refuses one that belongs to another. */
    private static Path stagingDirectory(Configuration hadoop) throws IOException, InterruptedException {
        Cluster cluster = new Cluster(hadoop);
        try {
            Path staging = JobSubmissionFiles.getStagingDir(cluster, hadoop);
            return staging.getFileSystem(hadoop).makeQualified(staging);
        } finally {
            cluster.close();
        }
    }

    Path jarCache() {
        return new Path(staging, "ladle/jars");
    }

    /** An attempt has one job, whose directory a later process must find. Any other job gets a new one. */
    Path jobDirectory(YarnApplicationTags tags) {
        String name = tags.owner() + "_" + tags.current();
        return new Path(staging, "ladle/jobs/" + (tags.attachable() ? name : name + "_" + UUID.randomUUID()));
    }

    /** Kills what other processes or attempts started for the tags' owner, and removes their files. */
    void killLeftovers(YarnApplicationTags tags, Monitor monitor) throws IOException, InterruptedException {
        List<ApplicationId> leftovers = unfinished(tags);
        leftovers.forEach(leftover -> monitor.warn("killing " + leftover + ", which an earlier attempt left running"));
        killAll(leftovers);
        removeAbandonedJobDirectories(tags);
        if (!leftovers.isEmpty()) {
            // A program may have submitted one more before its container ended.
            killAll(unfinished(tags));
        }
    }

    /** Removes the owner's job directories that are not current, and any that are a month old. */
    private void removeAbandonedJobDirectories(YarnApplicationTags tags) throws IOException {
        long oldest = Instant.now().minus(ABANDONED_AFTER).toEpochMilli();
        for (FileStatus directory : files.globStatus(new Path(staging, "ladle/jobs/*"))) {
            String name = directory.getPath().getName();
            if (!name.contains(tags.current())
                    && (name.startsWith(tags.owner()) || directory.getModificationTime() < oldest)) {
                files.delete(directory.getPath(), true);
            }
        }
    }

    /** An application counts as killed before its containers are: a node learns of it with its next heartbeat. */
    void killAll(List<ApplicationId> applications) throws IOException, InterruptedException {
        if (applications.isEmpty()) {
            return;
        }
        for (ApplicationId application : applications) {
            kill(application);
        }
        Thread.sleep(2
                * yarn.getConfig()
                        .getLong(
                                YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS,
                                YarnConfiguration.DEFAULT_RM_NM_HEARTBEAT_INTERVAL_MS));
    }

    /** This user's applications for the tags' owner that are not current. */
    private List<ApplicationId> unfinished(YarnApplicationTags tags) throws IOException {
        EnumSet<YarnApplicationState> unfinished = EnumSet.complementOf(
                EnumSet.of(YarnApplicationState.FINISHED, YarnApplicationState.FAILED, YarnApplicationState.KILLED));
        String user = UserGroupInformation.getCurrentUser().getShortUserName();
        return callWithin(timeout, () -> yarn.getApplications(Set.of(), unfinished, Set.of(tags.owner()))).stream()
                .filter(report -> report.getUser().equals(user))
                .filter(report -> !report.getApplicationTags().contains(tags.current()))
                .map(ApplicationReport::getApplicationId)
                .toList();
    }

    /** The applications with a tag, running or not, oldest first. A script may submit one under another user's name. */
    List<ApplicationReport> tagged(String tag) throws IOException {
        EnumSet<YarnApplicationState> all = EnumSet.allOf(YarnApplicationState.class);
        return callWithin(timeout, () -> yarn.getApplications(Set.of(), all, Set.of(tag))).stream()
                .sorted(Comparator.comparing(ApplicationReport::getApplicationId))
                .toList();
    }

    /** This user's oldest application with a tag. Any user can copy a tag. */
    Optional<ApplicationReport> firstTagged(String tag) throws IOException {
        String user = UserGroupInformation.getCurrentUser().getShortUserName();
        return tagged(tag).stream()
                .filter(report -> report.getUser().equals(user))
                .findFirst();
    }

    static boolean ended(ApplicationReport status) {
        return switch (status.getYarnApplicationState()) {
            case FINISHED, FAILED, KILLED -> true;
            default -> false;
        };
    }

    /** Why a task of an ended MapReduce job failed. Only the job history knows that, and not every cluster runs one. */
    Optional<String> taskFailure(ApplicationId id, Monitor monitor) {
        try {
            return fromHistory(id, YarnClusterClient::tasks).stream()
                    .flatMap(List::stream)
                    .filter(task -> task.getCurrentStatus() == TIPStatus.FAILED)
                    .map(task -> YarnDiagnostics.of(String.join("\n", task.getDiagnostics())))
                    .filter(text -> !text.isEmpty())
                    .findFirst();
        } catch (IOException e) {
            monitor.warn("the job history cannot say why a task failed: " + e.getMessage());
            return Optional.empty();
        }
    }

    private static List<TaskReport> tasks(Job job) throws IOException, InterruptedException {
        return Stream.of(job.getTaskReports(TaskType.MAP), job.getTaskReports(TaskType.REDUCE))
                .flatMap(Stream::of)
                .toList();
    }

    /** The counters of an ended MapReduce job. There are none if the job history cannot give them. */
    Map<String, Map<String, Long>> counters(ApplicationId id, Monitor monitor) {
        Map<String, Map<String, Long>> groups = new HashMap<>();
        try {
            for (CounterGroup group : fromHistory(id, Job::getCounters).orElseGet(Counters::new)) {
                Map<String, Long> values = groups.computeIfAbsent(group.getName(), name -> new TreeMap<>());
                group.forEach(counter -> values.put(counter.getName(), counter.getValue()));
            }
        } catch (IOException e) {
            monitor.warn("the job history cannot give the job's counters: " + e.getMessage());
        }
        return groups;
    }

    private <T> Optional<T> fromHistory(ApplicationId id, JobQuery<T> query) throws IOException {
        return callWithin(timeout, () -> {
            Cluster cluster = new Cluster(yarn.getConfig());
            try {
                Job job = cluster.getJob(jobId(id));
                return job == null ? Optional.empty() : Optional.ofNullable(query.ask(job));
            } finally {
                cluster.close();
            }
        });
    }

    /** Empty if the resource manager does not know the application, as after a restart without recovery. */
    Optional<ApplicationReport> report(ApplicationId id) throws IOException {
        try {
            return Optional.of(yarn.getApplicationReport(id));
        } catch (ApplicationNotFoundException e) {
            return Optional.empty();
        } catch (YarnException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Also removes the job's staging files, which its application master no longer can. */
    void kill(ApplicationId id) throws IOException {
        callWithin(KILL_TIMEOUT, () -> {
            if (report(id).isPresent()) {
                yarn.killApplication(id);
            }
            return files.delete(new Path(staging, jobId(id).toString()), true);
        });
    }

    private static JobID jobId(ApplicationId id) {
        return new JobID(Long.toString(id.getClusterTimestamp()), id.getId());
    }

    @Override
    public void close() {
        yarn.stop();
    }

    /**
     * Bounds a call to Hadoop's clients, which retry for many minutes and have no single setting against it. An
     * interrupt does not cut the call short, so it can also clean up after one.
     */
    static <T> T callWithin(Duration limit, Callable<T> call) throws IOException {
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread caller = new Thread(
                () -> {
                    try {
                        result.complete(call.call());
                    } catch (Throwable e) {
                        result.completeExceptionally(e);
                    }
                },
                "ladle-cluster-call");
        caller.setDaemon(true);
        caller.start();
        try {
            return result.orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS).join();
        } catch (CompletionException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            if (cause instanceof TimeoutException) {
                caller.interrupt();
                throw new IOException("no answer in " + limit.toSeconds() + " s", cause);
            }
            throw new IOException(YarnDiagnostics.of(cause), cause);
        }
    }

    private interface JobQuery<T> {
        @Nullable
        T ask(Job job) throws IOException, InterruptedException;
    }
}
