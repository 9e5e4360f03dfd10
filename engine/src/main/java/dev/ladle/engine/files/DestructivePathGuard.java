package dev.ladle.engine.files;

import dev.ladle.engine.error.LadleException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.hadoop.fs.Path;

/**
 * Refuses a path or glob that would delete, move or change more than its author can have meant. It changes nothing.
 *
 * @param written the path as the user gave it
 * @param root the directory that stands for the root: in a sandbox run its local root
 * @param start where relative paths start
 * @param homeOnCluster tells whether a directory directly below a cluster's {@code /user} is a home directory
 */
record DestructivePathGuard(
        String written, Path root, Path start, ProtectedPaths protectedPaths, Predicate<Path> homeOnCluster) {
    private static final Pattern BELOW_USER = Pattern.compile("/user/[^/]+");
    private static final Pattern WILDCARD = Pattern.compile("(?<!\\\\)[*?\\[{]");
    private static final Pattern ANY_NAME = Pattern.compile("[*?]+|\\*\\.\\*|\\.\\*");
    private static final Pattern ENDS_IN_PARENT = Pattern.compile("(?s)(.*/)?\\.\\.[/.]*");

    /** What Ladle, Sqoop, MapReduce and Spark put into an output directory. */
    private static final Pattern JOB_OUTPUT = Pattern.compile(
            "part-.*|.*-[mr]-\\d{5}.*|\\d{6}_\\d+.*|_(SUCCESS|lob|logs|temporary|metadata)|\\.ladle-.*|\\..*\\.crc");

    /** Checks a path before any wildcard in it is expanded. */
    void checkPattern(Path resolved, boolean relative) throws IOException {
        checkPath(resolved);
        // With empty variables, "${dir}/*" would empty the root, and "${prefix}*" the working directory.
        Path emptied = resolved;
        while (ANY_NAME.matcher(emptied.getName()).matches()) {
            emptied = emptied.getParent();
        }
        if (!emptied.equals(resolved)) {
            refuseProtected(emptied);
            if (RunScopedFileSystems.isLocal(emptied)) {
                refuseProtected(RunScopedFileSystems.of(ProtectedPaths.real(RunScopedFileSystems.toLocal(emptied))));
            }
            if (relative) {
                checkPath(emptied);
            }
        }
    }

    /** Checks what a glob has matched. */
    void checkMatch(Path pattern, Path match) throws IOException {
        checkPath(match);
        if (!RunScopedFileSystems.isLocal(match)) {
            return;
        }
        Path fixed = pattern;
        while (WILDCARD.matcher(fixed.toUri().getPath()).find()) {
            fixed = fixed.getParent();
        }
        for (Path above = match.getParent(); above.depth() > fixed.depth(); above = above.getParent()) {
            if (Files.isSymbolicLink(RunScopedFileSystems.toLocal(above))) {
                throw refusal("leads through the link " + RunScopedFileSystems.shown(above)
                        + " that a wildcard matched. Name the directory that is meant");
            }
        }
    }

    /** Checks one path, in which no character is a wildcard. */
    void checkPath(Path path) throws IOException {
        refuseRoot(path);
        boolean local = RunScopedFileSystems.isLocal(path) && RunScopedFileSystems.isLocal(start);
        boolean holdsStart = local
                ? ProtectedPaths.holds(RunScopedFileSystems.toLocal(path), RunScopedFileSystems.toLocal(start))
                : (start + "/").startsWith(path + "/");
        if (holdsStart) {
            throw refusal("takes in the whole working directory. Is a variable in the path empty?");
        }
        refuseProtected(path);
    }

    /** As {@code rm} does, refuses a path that names a directory only as the one above another. */
    void refuseParentReference() {
        if (ENDS_IN_PARENT.matcher(written.strip()).matches()) {
            throw refusal("ends in '..'. Name the directory that is meant");
        }
    }

    /** For a relative local path whose base directory the author did not choose, such as a server's. */
    void requireOnlyJobOutput(Path path) {
        Optional<java.nio.file.Path> other = otherThanJobOutput(path);
        if (other.isPresent()) {
            throw refusal("is relative to the directory where Ladle was started, and would take " + other.get()
                    + ", which does not look like a job's output. If that is meant, give the absolute path");
        }
    }

    /** A file at or below a local path that no job seems to have written. */
    static Optional<java.nio.file.Path> otherThanJobOutput(Path path) {
        java.nio.file.Path top = RunScopedFileSystems.toLocal(path);
        if (!Files.exists(top, LinkOption.NOFOLLOW_LINKS)) {
            return Optional.empty();
        }
        java.nio.file.Path parent = RunScopedFileSystems.toLocal(path.getParent());
        try (Stream<java.nio.file.Path> tree = Files.walk(top)) {
            return tree.filter(file -> !Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS))
                    .filter(file -> StreamSupport.stream(parent.relativize(file).spliterator(), false)
                            .noneMatch(
                                    name -> JOB_OUTPUT.matcher(name.toString()).matches()))
                    .findFirst();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void refuseProtected(Path path) throws IOException {
        refuseRoot(path);
        Optional<String> objection = RunScopedFileSystems.isLocal(path)
                ? protectedPaths.objectionTo(RunScopedFileSystems.toLocal(path))
                : objectionOnCluster(path);
        if (objection.isPresent()) {
            throw refusal(objection.get() + ". Is a variable in the path empty?");
        }
    }

    private Optional<String> objectionOnCluster(Path path) {
        String name = path.toUri().getPath();
        return name.equals("/user") || (BELOW_USER.matcher(name).matches() && homeOnCluster.test(path))
                ? Optional.of(ProtectedPaths.USERS_HOME)
                : Optional.empty();
    }

    private void refuseRoot(Path path) {
        if (path.isRoot() || path.equals(root)) {
            throw refusal("is the root of a file system. Is a variable in the path empty?");
        }
    }

    private LadleException refusal(String reason) {
        return new LadleException("refusing to delete or change '" + written + "', which " + reason);
    }
}
