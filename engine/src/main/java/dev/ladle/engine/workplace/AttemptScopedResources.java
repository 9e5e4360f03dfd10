package dev.ladle.engine.workplace;

import dev.ladle.engine.files.PathResolutionContext;
import dev.ladle.engine.launch.ActionFile;
import dev.ladle.engine.launch.LaunchAttempt;
import dev.ladle.engine.secrets.SecretMasker;
import dev.ladle.engine.task.Cancellation;
import dev.ladle.engine.task.Monitor;
import java.nio.file.Path;
import java.util.List;

/**
 * What stays the same for one attempt or command, whatever settings and jars it adds.
 *
 * @param owner names the work across processes
 * @param files the entries of the working directory that tasks need
 */
public record AttemptScopedResources(
        String owner,
        LaunchAttempt attempt,
        PathResolutionContext scope,
        Path workingDirectory,
        List<ActionFile> files,
        SecretMasker masker,
        Monitor monitor,
        Cancellation cancellation) {
    public AttemptScopedResources {
        files = List.copyOf(files);
    }

    /** For work that only looks things up, and so starts no task and keeps no log. */
    public static AttemptScopedResources forLookups(PathResolutionContext scope, Path directory, SecretMasker masker) {
        return new AttemptScopedResources(
                "",
                LaunchAttempt.unrecorded(),
                scope,
                directory,
                List.of(),
                masker,
                Monitor.ofLines(line -> {}),
                new Cancellation());
    }
}
