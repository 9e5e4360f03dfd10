package dev.ladle.engine.workplace;

import dev.ladle.engine.files.PathScope;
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
public record WorkplaceScope(
        String owner,
        PathScope scope,
        Path workingDirectory,
        List<Path> files,
        SecretMasker masker,
        Monitor monitor,
        Cancellation cancellation) {
    public WorkplaceScope {
        files = List.copyOf(files);
    }
}
