package dev.ladle.app.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.engine.Ladle;
import dev.ladle.sqoop.api.TransferClient;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the documented API to {@code config/api-signatures.txt}, and compiles the programs of the manual. */
class ApiCompatibilityTest {
    private static final Path PROJECT = Path.of("..");

    @TempDir
    Path directory;

    @Test
    void nothingInTheSignatureFileHasChanged() throws Exception {
        List<String> breaks = new ArrayList<>();
        StringBuilder current = new StringBuilder();
        Map<String, Set<String>> baseline =
                ApiSignatures.parse(Files.readAllLines(PROJECT.resolve("config/api-signatures.txt")));
        for (Map.Entry<String, Set<String>> entry : baseline.entrySet()) {
            try {
                Class<?> type = Class.forName(entry.getKey(), false, getClass().getClassLoader());
                current.append(ApiSignatures.format(type));
                ApiSignatures.breaks(entry.getValue(), ApiSignatures.of(type))
                        .forEach(change -> breaks.add(entry.getKey() + ": " + change));
            } catch (ClassNotFoundException e) {
                breaks.add(entry.getKey() + ": removed");
            }
        }
        Files.writeString(Path.of("target/api-signatures.txt"), current);

        assertThat(baseline).containsKey(Ladle.class.getName());
        assertThat(breaks)
                .as("changes that break users' programs; see config/api-signatures.txt")
                .isEmpty();
    }

    @Test
    void ladleShowsNoInternalType() throws IOException {
        Set<String> guarded = ApiSignatures.parse(Files.readAllLines(PROJECT.resolve("config/api-signatures.txt")))
                .keySet();

        assertThat(Stream.of(Ladle.class, Ladle.Builder.class, TransferClient.class)
                        .flatMap(type -> Stream.of(type.getMethods()))
                        .flatMap(method -> Pattern.compile("dev\\.ladle[\\w.$]+")
                                .matcher(method.getGenericReturnType().getTypeName())
                                .results())
                        .map(found -> found.group()))
                .isSubsetOf(guarded);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            int size(); default void tune(long a) {} int N = 1; default void more() {} |
            default int size() { return 0; } default void tune(long a) {} int N = 1;   |
            int size(); int N = 1;                                                     | removed or changed: void tune(long)
            int size(); default void tune(int a) {} int N = 1;                         | removed or changed: void tune(long)
            int size(); static void tune(long a) {} int N = 1;                         | removed or changed: void tune(long)
            int size(); default void tune(long a) throws Exception {} int N = 1;       | removed or changed: void tune(long)
            long size(); default void tune(long a) {} int N = 1;                       | removed or changed: int size()
            int size(); default void tune(long a) {}                                   | removed or changed: static int N
            int size(); void tune(long a); int N = 1;                                  | new: abstract tune(long)
            int size(); default void tune(long a) {} int N = 1; void more();           | new: abstract more()
            """)
    void theCheckFindsWhatBreaksAProgram(String members, String expected) throws Exception {
        Set<String> before = signatures("before", "int size(); default void tune(long a) {} int N = 1;");

        assertThat(ApiSignatures.breaks(before, signatures("after", members)))
                .isEqualTo(Stream.ofNullable(expected).toList());
    }

    @Test
    void theProgramsOfTheReleasedManualCompile() throws IOException {
        try (Stream<Path> programs = Files.list(Path.of("src/test/resources/released-programs"))) {
            compile(programs.toList(), directory);
        }

        assertThat(directory.resolve("FirebirdDialect.class")).exists();
    }

    @Test
    void theProgramsOfTodaysManualCompile() throws IOException {
        List<String> blocks = Pattern.compile("(?s)```java\\n(.*?)```")
                .matcher(Files.readString(PROJECT.resolve("docs/embedding.md")))
                .results()
                .map(block -> "{" + block.group(1).replace("Ladle ladle", "Ladle opened") + "}")
                .toList();
        assertThat(blocks).isNotEmpty();

        compile(
                List.of(Files.writeString(directory.resolve("Manual.java"), """
                import dev.ladle.engine.*; import dev.ladle.engine.application.*; import dev.ladle.engine.run.*;
                import dev.ladle.sqoop.api.*; import dev.ladle.sqoop.api.TransferRequest.*;
                import java.nio.file.*; import java.time.*; import java.util.*;
                class Manual {
                    void run(Ladle ladle, byte[] key, Map<String, String> vault) throws Exception { %s }
                }
                """.formatted(String.join("\n", blocks)))),
                directory);
    }

    private Set<String> signatures(String version, String members) throws Exception {
        Path classes = Files.createDirectory(directory.resolve(version));
        compile(
                List.of(Files.writeString(classes.resolve("Part.java"), "public interface Part {" + members + "}")),
                classes,
                "");
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
            return ApiSignatures.of(loader.loadClass("Part"));
        }
    }

    private static void compile(List<Path> sources, Path classes) {
        compile(sources, classes, System.getProperty("java.class.path"));
    }

    private static void compile(List<Path> sources, Path classes, String classPath) {
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        String[] arguments = Stream.concat(Stream.of("-proc:none", "-cp", classPath, "-d", classes), sources.stream())
                .map(Object::toString)
                .toArray(String[]::new);
        int status = ToolProvider.getSystemJavaCompiler().run(null, messages, messages, arguments);
        assertThat(status).as("%s", messages).isZero();
    }
}
