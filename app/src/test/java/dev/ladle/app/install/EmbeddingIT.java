package dev.ladle.app.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.app.Bin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds {@code examples/embedding} with Maven against this build's artifacts, and runs it. */
class EmbeddingIT {
    private static final String VERSION = System.getProperty("test.version");

    @TempDir
    Path directory;

    @Test
    void aProjectOfItsOwnGetsTheEngineAndNothingThatItDidNotAskFor() throws IOException {
        Shell shell = Shell.in(directory);
        Path repository = repositoryWithLadle();
        shell.run("""
                        cp -R "$1/examples/embedding/pom.xml" "$1/examples/embedding/src" .
                        MAVEN_OPTS=-XX:TieredStopAtLevel=1 mvn -B -q -Dmaven.repo.local="$2" compile dependency:copy-dependencies
                        """, Bin.PROJECT, repository).succeeded();

        assertThat(directory.resolve("target/dependency").toFile().list())
                .contains("ladle-engine-" + VERSION + ".jar")
                .noneMatch(jar -> jar.matches("(javalin|jetty|jte|picocli|micrometer|jakarta\\.servlet).*"))
                .noneMatch(jar -> jar.matches("(.*-)?(hive|cassandra|java-driver)-.*"))
                .noneMatch(jar -> jar.matches("(slf4j-(?!api)|log4j|logback|reload4j).*"))
                .filteredOn(jar -> jar.startsWith("slf4j-api"))
                .singleElement()
                .asString()
                .startsWith("slf4j-api-2.");
        assertThat(shell.run(
                                "\"$1/bin/java\" -XX:TieredStopAtLevel=1 -cp 'target/classes:target/dependency/*' RunWorkflow home \"$2\"",
                                System.getProperty("java.home"),
                                Bin.PROJECT.resolve("examples/workflows/quickstart"))
                        .succeeded()
                        .out())
                .isEqualTo("import: 3\nexport: 3\nSUCCEEDED\n");
        assertThat(shell.run(
                                "\"$1/bin/java\" -XX:TieredStopAtLevel=1 -cp 'target/classes:target/dependency/*' ImportTable demo",
                                System.getProperty("java.home"))
                        .succeeded()
                        .out())
                .isEqualTo("2 up to 2\n1 up to 3\n");
    }

    /** Ladle's artifacts lie here as "mvn install" would put them. All others are links into the user's repository. */
    private Path repositoryWithLadle() throws IOException {
        Path users = Path.of(System.getProperty("test.repository"));
        Path repository = directory.resolve("repository");
        linkEntries(users, repository, "dev");
        linkEntries(users.resolve("dev"), repository.resolve("dev"), "ladle");
        install(repository, "ladle", Bin.PROJECT.resolve("pom.xml"), "pom");
        for (String module : List.of(
                "secrets",
                "workflow-schema",
                "metastore",
                "engine",
                "actions/transfer",
                "actions/connector",
                "actions/sqoop")) {
            Path source = Bin.PROJECT.resolve(module);
            String artifact = "ladle-" + source.getFileName();
            install(repository, artifact, source.resolve("pom.xml"), "pom");
            install(repository, artifact, source.resolve("target/" + artifact + "-" + VERSION + ".jar"), "jar");
        }
        return repository;
    }

    private static void install(Path repository, String artifact, Path file, String type) throws IOException {
        Path folder = Files.createDirectories(repository.resolve("dev/ladle/" + artifact + "/" + VERSION));
        Files.copy(file, folder.resolve(artifact + "-" + VERSION + "." + type));
    }

    private static void linkEntries(Path from, Path to, String except) throws IOException {
        Files.createDirectories(to);
        for (String name : Objects.requireNonNullElse(from.toFile().list(), new String[0])) {
            if (!name.equals(except)) {
                Files.createSymbolicLink(to.resolve(name), from.resolve(name));
            }
        }
    }
}
