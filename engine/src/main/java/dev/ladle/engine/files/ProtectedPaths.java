package dev.ladle.engine.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The places on local disk that no definition or flag may delete, move or change as a whole.
 *
 * @param userHomes the home directory of the user who runs Ladle, by the environment and by the system
 */
public record ProtectedPaths(Path ladleHome, List<Path> userHomes) {
    static final String USERS_HOME = "is or holds a user's home directory";

    private static final Pattern ANY_USERS_HOME = Pattern.compile("/root|/(home|Users)(/[^/]+)?");
    private static final List<String> LADLES_OWN = List.of(
            "metastore", "key", "job-store.key", "admin-token", "logs", "lib", "ladle.properties", "sqoop-site.xml");

    public static ProtectedPaths of(Path ladleHome, Map<String, String> environment) {
        return new ProtectedPaths(
                ladleHome,
                Stream.of(environment.getOrDefault("HOME", ""), System.getProperty("user.home", ""))
                        .filter(name -> name.startsWith("/"))
                        .map(Path::of)
                        .toList());
    }

    /** Why a path may not be touched, if so. The reason completes the words "the path, which". */
    Optional<String> objectionTo(Path path) throws IOException {
        if (ANY_USERS_HOME.matcher(path.toString()).matches()) {
            return Optional.of(USERS_HOME);
        }
        for (Path home : userHomes) {
            if (holds(path, home)) {
                return Optional.of(USERS_HOME);
            }
        }
        if (holds(path, ladleHome)) {
            return Optional.of("is or holds Ladle's home directory");
        }
        Path reached = withRealParent(path);
        Path home = real(ladleHome);
        return LADLES_OWN.stream().map(home::resolve).anyMatch(reached::startsWith)
                        || reached.equals(home.resolve("work"))
                ? Optional.of("is one of Ladle's own files")
                : Optional.empty();
    }

    /** Whether deleting one path would take another with it, whatever links lead to either. */
    static boolean holds(Path outer, Path inner) throws IOException {
        return inner.startsWith(outer) || real(inner).startsWith(withRealParent(outer));
    }

    /** The path with all its links followed, as far as it exists. */
    static Path real(Path path) throws IOException {
        return Files.exists(path) ? path.toRealPath() : withRealParent(path);
    }

    /** A link at the end of a path is deleted itself, and is not followed. */
    private static Path withRealParent(Path path) throws IOException {
        Path parent = path.getParent();
        return parent == null ? path : real(parent).resolve(path.getFileName());
    }
}
