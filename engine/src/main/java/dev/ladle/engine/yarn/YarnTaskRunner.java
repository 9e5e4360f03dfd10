package dev.ladle.engine.yarn;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.task.TaskJob;
import dev.ladle.engine.task.TaskRunner;
import dev.ladle.engine.task.TaskRunnerEnvironment;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.apache.hadoop.yarn.api.records.ApplicationId;

/**
 * Runs each job as one YARN application, with a container for each task.
 *
 * <p>Nothing that a task is given or says passes through the job configuration, its counters or the containers' logs,
 * where any user of the cluster may read it. It goes through a {@link YarnTaskMessageDirectory} instead.
 */
public record YarnTaskRunner(TaskRunnerEnvironment environment) implements TaskRunner {

    @Override
    public List<String> run(TaskJob job) {
        environment.cancellation().throwIfRequested();
        if (job.inputs().isEmpty()) {
            return List.of();
        }
        PublicAndSecretHadoopConf settings =
                PublicAndSecretHadoopConf.of(environment.hadoop().get());
        try (YarnClusterClient cluster = YarnClusterClient.connect(settings.all())) {
            killLeftovers(cluster);
            try (YarnApplication application = new YarnApplication(cluster, environment, job)) {
                application.submit(settings);
                return application.awaitResults();
            }
        } catch (InterruptedException e) {
            throw interrupted();
        } catch (IOException e) {
            environment.cancellation().throwIfRequested();
            if (Thread.currentThread().isInterrupted() || YarnDiagnostics.isInterrupt(e)) {
                throw interrupted();
            }
            throw new LadleException("cannot run " + job.name() + " on YARN: " + YarnDiagnostics.of(e), e);
        }
    }

    @Override
    public boolean remote() {
        return true;
    }

    /**
     * Kills the applications that other processes started for the same owner, and removes their files. {@link #run}
     * does so too, before it submits.
     *
     * @throws LadleException if the cluster does not answer
     */
    @Override
    public void killLeftovers() {
        try (YarnClusterClient cluster = YarnClusterClient.connect(
                PublicAndSecretHadoopConf.of(environment.hadoop().get()).all())) {
            killLeftovers(cluster);
        } catch (InterruptedException e) {
            throw interrupted();
        } catch (IOException e) {
            throw new LadleException("cannot end what an earlier attempt left on YARN: " + YarnDiagnostics.of(e), e);
        }
    }

    private void killLeftovers(YarnClusterClient cluster) throws IOException, InterruptedException {
        YarnApplicationTags tags = YarnApplicationTags.of(environment.owner());
        List<ApplicationId> leftovers = cluster.unfinished(tags);
        for (ApplicationId leftover : leftovers) {
            environment.monitor().warn("killing " + leftover + ", which an earlier attempt left running");
            cluster.kill(leftover);
        }
        cluster.removeAbandonedJobDirectories(tags);
        if (!leftovers.isEmpty()) {
            cluster.awaitNodeManagers();
        }
    }

    private static CancellationException interrupted() {
        Thread.currentThread().interrupt();
        return new CancellationException("interrupted");
    }
}
