package dev.ladle.engine.task;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * What a runner is given to run one action's tasks.
 *
 * @param owner names the work across processes, so that what a dead engine left on a cluster can be found
 * @param files the entries of the working directory that tasks need, from {@code <file>} and {@code <archive>}
 * @param jars the user's jars, which the class loader already sees
 * @param hadoop the cluster's settings, overridden by the action's
 * @param mask hides the run's passwords in a text
 */
public record TaskRunnerEnvironment(
        String owner,
        Path workingDirectory,
        List<Path> files,
        List<Path> jars,
        ClassLoader classLoader,
        Supplier<Configuration> hadoop,
        UnaryOperator<String> mask,
        Monitor monitor,
        Cancellation cancellation) {
    public TaskRunnerEnvironment {
        files = List.copyOf(files);
        jars = List.copyOf(jars);
    }

    public TaskRunnerEnvironment withFiles(List<Path> more) {
        List<Path> all = Stream.concat(files.stream(), more.stream()).toList();
        return new TaskRunnerEnvironment(
                owner, workingDirectory, all, jars, classLoader, hadoop, mask, monitor, cancellation);
    }
}
