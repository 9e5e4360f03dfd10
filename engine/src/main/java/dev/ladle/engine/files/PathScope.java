package dev.ladle.engine.files;

import java.util.Optional;

/**
 * What decides, besides the default file system, where a run's paths lead. It is stored with the run, so that a rerun
 * from another directory finds the same files.
 *
 * @param directory where relative paths on local disk start
 * @param implicitDirectory whether that directory is only where a process happened to start, as a server's is for its
 *     clients. A relative path then deletes nothing there but the output of jobs
 */
public record PathScope(String user, String directory, Optional<Rehearsal> rehearsal, boolean implicitDirectory) {
    public PathScope(String user, String directory, Optional<Rehearsal> rehearsal) {
        this(user, directory, rehearsal, false);
    }

    public PathScope withImplicitDirectory() {
        return new PathScope(user, directory, rehearsal, true);
    }
}
