package dev.ladle.engine.yarn;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.launch.ChildApplication;
import dev.ladle.engine.launch.ClusterUse;
import dev.ladle.engine.launch.JobLauncher;
import dev.ladle.engine.launch.LaunchAttempt;
import dev.ladle.engine.task.TaskJob;
import dev.ladle.engine.task.TaskRunnerEnvironment;
import dev.ladle.metastore.AesKey;
import dev.ladle.metastore.Metastore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;

/**
 * Runs the job in a container, which needs nothing from this process once it is submitted.
 *
 * <p>The application's tags and its directory follow from the attempt's id, and the directory holds the job's key,
 * encrypted by the metastore. So a later process finds all of them, wherever this one stopped. The directory keeps the
 * result until the metastore has the attempt's outcome.
 */
public final class YarnJobLauncher implements JobLauncher {
    private final TaskRunnerEnvironment environment;
    private final LaunchAttempt attempt;
    private final Metastore metastore;
    private final YarnApplicationTags tags;
    private final YarnChildApplications children;

    public YarnJobLauncher(TaskRunnerEnvironment environment, LaunchAttempt attempt, Metastore metastore) {
        this.environment = environment;
        this.attempt = attempt;
        this.metastore = metastore;
        tags = YarnApplicationTags.of(environment.owner(), attempt);
        children = new YarnChildApplications(environment, tags);
    }

    @Override
    public boolean remote() {
        return true;
    }

    @Override
    public List<String> childTags() {
        return tags.ofChildren();
    }

    @Override
    public String launch(TaskJob job, List<Path> moreFiles, ClusterUse use, Runnable prepare) {
        environment.cancellation().throwIfRequested();
        return YarnTaskRunner.translatingFailures(job.name(), environment, () -> {
            try (YarnClusterClient cluster = YarnClusterClient.connect(environment)) {
                cluster.killLeftovers(tags, environment.monitor());
                prepare.run();
                YarnTaskMessageDirectory directory = directory(cluster);
                try (YarnApplication application = application(cluster, job.name(), directory)) {
                    directory.storeKey(metastore);
                    application.submit(job, environment.withFiles(moreFiles));
                    return await(application, cluster);
                }
            }
        });
    }

    @Override
    public Optional<String> attach(String jobName) {
        return OutageTolerance.connected(jobName, environment, (cluster, outage) -> attach(jobName, cluster, outage));
    }

    @Override
    public List<ChildApplication> children() {
        return children.list();
    }

    @Override
    public void killChildren() {
        if (!environment.cancellation().detaching()) {
            children.kill();
        }
    }

    private Optional<String> attach(String jobName, YarnClusterClient cluster, OutageTolerance outage)
            throws IOException, InterruptedException {
        YarnTaskMessageDirectory directory = directory(cluster);
        Optional<ApplicationId> id = findApplication(cluster);
        if (!directory.exists()) {
            cluster.killLeftovers(YarnApplicationTags.of(environment.owner()), environment.monitor());
            if (id.isEmpty() && attempt.applicationId().isEmpty()) {
                return Optional.empty();
            }
            throw new LadleException("cannot attach to "
                    + attempt.applicationId().orElseGet(() -> id.orElseThrow().toString()) + ": its directory "
                    + directory.path() + " does not exist. Was it started by another user or an older Ladle?");
        }
        // A submission may still be on its way. Once this process has claimed the task, no container can.
        if (id.isEmpty() && directory.claim(0)) {
            directory.remove();
            return Optional.empty();
        }
        Optional<ApplicationId> known = (id.isPresent() ? id : findApplication(cluster))
                .or(() -> attempt.applicationId().map(ApplicationId::fromString));
        YarnTaskMessageDirectory opened = directory.withStoredKey(metastore);
        outage.over();
        try (YarnApplication application = application(cluster, jobName, opened)) {
            return Optional.of(YarnTaskRunner.translatingFailures(jobName, environment, () -> {
                known.ifPresent(application::attachTo);
                return await(application, cluster);
            }));
        }
    }

    private Optional<ApplicationId> findApplication(YarnClusterClient cluster) throws IOException {
        return cluster.firstTagged(tags.launcher()).map(ApplicationReport::getApplicationId);
    }

    private YarnTaskMessageDirectory directory(YarnClusterClient cluster) {
        return new YarnTaskMessageDirectory(cluster.files(), cluster.jobDirectory(tags), AesKey.random());
    }

    private YarnApplication application(YarnClusterClient cluster, String name, YarnTaskMessageDirectory directory) {
        return new YarnApplication(
                cluster,
                environment,
                tags,
                directory,
                new TaskAttemptTracker(name, 1, environment.monitor()),
                attempt.afterOutcomeIsStored());
    }

    private String await(YarnApplication application, YarnClusterClient cluster)
            throws IOException, InterruptedException {
        return application.awaitResults(() -> children.find(cluster)).get(0);
    }
}
