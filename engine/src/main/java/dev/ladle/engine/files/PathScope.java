package dev.ladle.engine.files;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Optional;

/**
 * The user, directory and sandbox against which a run's paths are resolved. It is stored with the run, so that a rerun
 * from another directory finds the same files.
 *
 * @param directory where relative paths on local disk start
 * @param implicitDirectory whether that directory is only where a process happened to start, as a server's is for its
 *     clients. A relative path then deletes nothing there but the output of jobs
 */
public record PathScope(
        String user,
        String directory,
        @JsonProperty("rehearsal") Optional<Sandbox> sandbox,
        boolean implicitDirectory) {
    public PathScope(String user, String directory, Optional<Sandbox> sandbox) {
        this(user, directory, sandbox, false);
    }

    public PathScope withImplicitDirectory() {
        return new PathScope(user, directory, sandbox, true);
    }
}
