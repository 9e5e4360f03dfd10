package dev.ladle.basic.hadoop;

import dev.ladle.basic.program.InstalledTool;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The user's installation of Pig, or a directory of its jars. */
record PigHome(Path directory) {
    static final InstalledTool TOOL = new InstalledTool("Pig", "ladle.pig.home", "PIG_HOME", PigHome::missing);

    private static Optional<String> missing(Path home) {
        return entries(home, "pig.*\\.jar").findAny().isPresent()
                ? Optional.empty()
                : Optional.of(home + " holds no pig*.jar on this machine");
    }

    List<String> classPath(boolean inContainer, Path workingDirectory) {
        Stream<Path> own =
                Stream.of("conf", "*", "lib/*", "lib/h3/*", "lib/h2/*").map(directory::resolve);
        // Pig counts on the libraries that come with Hadoop, which Ladle's Hadoop has only under other names.
        Stream<Path> ofHadoop = inContainer
                ? Stream.empty()
                : entries(workingDirectory.resolve(directory).resolve("lib"), "hadoop\\d-runtime")
                        .flatMap(runtime -> entries(runtime, "(?!hadoop-|slf4j-).*\\.jar"));
        return Stream.concat(own, ofHadoop).map(Path::toString).toList();
    }

    private static Stream<Path> entries(Path parent, String pattern) {
        return Stream.ofNullable(parent.toFile().listFiles((in, name) -> name.matches(pattern)))
                .flatMap(Arrays::stream)
                .sorted()
                .map(File::toPath);
    }
}
