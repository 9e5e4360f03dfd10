package dev.ladle.engine.launch;

import dev.ladle.engine.task.TaskJob;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Launches, watches and ends the one job of an attempt at an action. The job has a single task, which runs at most
 * once. It may submit applications of its own to the cluster, which are called its children.
 *
 * <p>On YARN, the application's tag and directory follow from the attempt's id, and the directory keeps the result
 * until the metastore has the outcome. The run's next owner can therefore attach to the job without further state.
 * A task on this machine ends with its process, but the next owner can attach to its main application in the same way.
 */
public interface JobLauncher {
    /** Whether the task runs in a container. */
    boolean remote();

    /** The YARN tags by which children are found. There are none if the task has no cluster to submit to. */
    List<String> childTags();

    /** A further tag for the task's main application, if {@link #attachToMainApplication} will look for that. */
    default Optional<String> mainApplicationTag() {
        return Optional.empty();
    }

    /**
     * Ends what earlier attempts left on the cluster, runs {@code prepare} and then the job, and returns the task's
     * result. After {@link dev.ladle.engine.task.Cancellation#requestDetach}, a container or a main application keeps running.
     *
     * @param moreFiles entries of the working directory that the task needs besides the action's own files
     * @param use a task that is known to have children must not run beside those of an earlier attempt
     * @throws dev.ladle.engine.error.LadleException with the failed task's own message
     * @throws java.util.concurrent.CancellationException when the action was cancelled
     */
    String launch(TaskJob job, List<Path> moreFiles, ClusterUse use, Runnable prepare);

    /**
     * Goes on where another process left {@link #launch}, even if the job has ended since. An empty result means that
     * its task has not started and never will, so that another attempt can be made.
     */
    Optional<String> attach(String jobName);

    /**
     * Waits for the main application of a task that ended with another process. The result is empty if there is no such
     * application, and then {@link #attach} decides.
     */
    default Optional<MainApplicationResult> attachToMainApplication(String jobName) {
        return Optional.empty();
    }

    /**
     * A file of delegation tokens, for a task on this machine that cannot use Ladle's login to a secured cluster. A
     * container has its own.
     */
    default Optional<byte[]> tokenFile() {
        return Optional.empty();
    }

    /** The children in the order of their submission, as far as the cluster can tell. */
    List<ChildApplication> children();

    /** Kills the children that still run, unless the job was left running. A failure is only reported. */
    void killChildren();
}
