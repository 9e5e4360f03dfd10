package dev.ladle.engine.yarn;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.launch.ChildApplication;
import dev.ladle.engine.launch.ClusterUse;
import dev.ladle.engine.launch.JobLauncher;
import dev.ladle.engine.launch.LaunchAttempt;
import dev.ladle.engine.launch.MainApplicationResult;
import dev.ladle.engine.task.InProcessTaskRunner;
import dev.ladle.engine.task.TaskJob;
import dev.ladle.engine.task.TaskRunnerEnvironment;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Runs the job in this process, so that it ends with it. If there is a cluster, its children may still run on YARN, and a
 * main application among them outlives the process.
 */
public final class LocalJobLauncher implements JobLauncher {
    private final TaskRunnerEnvironment environment;
    private final LaunchAttempt attempt;
    private final YarnApplicationTags tags;
    private final Optional<YarnChildApplications> children;
    private final Optional<YarnMainApplication> main;

    public LocalJobLauncher(TaskRunnerEnvironment environment, LaunchAttempt attempt, boolean hasCluster) {
        this.environment = environment;
        this.attempt = attempt;
        tags = YarnApplicationTags.of(environment.owner(), attempt);
        children = hasCluster ? Optional.of(new YarnChildApplications(environment, tags)) : Optional.empty();
        main = children.map(present -> new YarnMainApplication(environment, tags));
    }

    static LadleException notSetUpFor(String application) {
        return new LadleException("cannot attach to " + application + ", which may still be running: this process is"
                + " not set up for YARN as the earlier one was. Check HADOOP_CONF_DIR and ladle.runner");
    }

    @Override
    public boolean remote() {
        return false;
    }

    @Override
    public List<String> childTags() {
        return children.isPresent() ? tags.ofChildren() : List.of();
    }

    @Override
    public Optional<String> mainApplicationTag() {
        return main.map(present -> tags.mainApplication());
    }

    @Override
    public String launch(TaskJob job, List<Path> moreFiles, ClusterUse use, Runnable prepare) {
        if (children.isPresent() && !attempt.first()) {
            try {
                new YarnTaskRunner(environment).killLeftovers();
            } catch (LadleException e) {
                String problem = "cannot look for an earlier attempt's applications: " + e.getMessage();
                if (use != ClusterUse.UNKNOWN) {
                    throw new LadleException(problem, e);
                }
                // Most programs on this machine submit nothing, and must not depend on the cluster.
                environment.monitor().warn(problem);
            }
        }
        prepare.run();
        Supplier<String> task =
                () -> new InProcessTaskRunner(environment).run(job).get(0);
        return use == ClusterUse.AWAITS_MAIN_APPLICATION && main.isPresent()
                ? main.get().submittedBy(task)
                : task.get();
    }

    @Override
    public Optional<MainApplicationResult> attachToMainApplication(String jobName) {
        return main.flatMap(application -> application.attach(jobName, attempt.applicationId()));
    }

    @Override
    public Optional<String> attach(String jobName) {
        if (attempt.applicationId().isPresent()) {
            throw notSetUpFor(attempt.applicationId().get());
        }
        killChildren();
        return Optional.empty();
    }

    /** A login from the ticket cache needs none, because the program can read that too. */
    @Override
    public Optional<byte[]> tokenFile() {
        Configuration hadoop = environment.hadoop().get();
        try {
            if (!UserGroupInformation.isSecurityEnabled() || !UserGroupInformation.isLoginKeytabBased()) {
                return Optional.empty();
            }
            DelegationTokens tokens = new DelegationTokens(new Credentials(), new Configuration(hadoop));
            tokens.addForFileSystems();
            if (children.isPresent()) {
                try (YarnClusterClient cluster = YarnClusterClient.connect(environment)) {
                    tokens.addForSubmitting(cluster, environment.monitor());
                }
            }
            return Optional.of(tokens.asFile());
        } catch (IOException e) {
            throw new LadleException("cannot get the cluster's tokens for the program: " + YarnDiagnostics.of(e), e);
        }
    }

    @Override
    public List<ChildApplication> children() {
        return children.map(YarnChildApplications::list).orElse(List.of());
    }

    @Override
    public void killChildren() {
        if (main.filter(YarnMainApplication::detached).isEmpty()) {
            children.ifPresent(YarnChildApplications::kill);
        }
    }
}
