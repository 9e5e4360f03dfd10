package dev.ladle.oldreleases;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The jars of a release such as {@code hadoop-2.7}, which this module's build copies into a directory of that name. */
final class OldJars {
    private OldJars() {}

    static Path directory(String release) {
        return Path.of("target", release).toAbsolutePath();
    }

    static List<Path> of(String release) throws IOException {
        try (Stream<Path> jars = Files.list(directory(release))) {
            return jars.sorted().toList();
        }
    }
}
