package dev.ladle.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ladle.app.terminal.CliInvocation;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs the commands in {@code bin/} as a user would: a home of their own, no terminal, and no cluster unless given. */
public final class Bin {
    public static final Path PROJECT = Path.of("..").toAbsolutePath().normalize();

    private static final Duration PATIENCE = Duration.ofMinutes(8);

    private final Path directory;
    private final Map<String, String> environment;
    private final StringBuffer transcript;

    /** Commands start in the directory, and {@code LADLE_HOME} lies below it. */
    public Bin(Path directory) {
        this(directory, Map.of("LADLE_OPTS", "-XX:TieredStopAtLevel=1"), new StringBuffer());
    }

    private Bin(Path directory, Map<String, String> environment, StringBuffer transcript) {
        this.directory = directory;
        this.environment = environment;
        this.transcript = transcript;
    }

    public Bin with(String variable, String value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(variable, value);
        return new Bin(directory, more, transcript);
    }

    public Path home() {
        return directory.resolve("home");
    }

    /** All that the finished commands have printed. */
    public String transcript() {
        return transcript.toString();
    }

    public Result ladle(Object... arguments) {
        return start("ladle", arguments).await();
    }

    public Result sqoop(Object... arguments) {
        return start("sqoop", arguments).await();
    }

    /**
     * Runs {@code ladle} on the same home but in this JVM, which spares a command that only prepares or inspects the
     * start of its own. Paths must be absolute, and only Ladle's own variables take effect.
     */
    public Result inProcess(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode;
        try (CliInvocation invocation = new CliInvocation(
                with("LADLE_HOME", home().toString()).environment, new PrintWriter(out), new PrintWriter(err), false)) {
            exitCode = LadleRootCommand.execute(invocation, words(arguments).toArray(String[]::new));
        }
        transcript.append(out).append(err);
        return new Result(exitCode, out.toString(), err.toString());
    }

    /** An argument that is a list stands for its elements. */
    private static List<String> words(Object... arguments) {
        return Arrays.stream(arguments)
                .flatMap(argument -> argument instanceof List<?> list ? list.stream() : Stream.of(argument))
                .map(Object::toString)
                .toList();
    }

    public Started start(String command, Object... arguments) {
        List<String> words =
                new ArrayList<>(List.of(PROJECT.resolve("bin").resolve(command).toString()));
        words.addAll(words(arguments));
        ProcessBuilder builder = new ProcessBuilder(words).directory(directory.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("(HADOOP|LADLE|SQOOP)_.*"));
        builder.environment().put("LADLE_HOME", home().toString());
        builder.environment().putAll(environment);
        return Started.of(builder, directory, transcript);
    }

    /** A command that may still be running. */
    public record Started(Process process, Path out, Path err, StringBuffer transcript) {
        /** Starts it with no input, and with its output in files of the scratch directory. */
        public static Started of(ProcessBuilder builder, Path scratch, StringBuffer transcript) {
            try {
                Path out = Files.createTempFile(scratch, "out", ".txt");
                Path err = Files.createTempFile(scratch, "err", ".txt");
                Process process = builder.redirectOutput(out.toFile())
                        .redirectError(err.toFile())
                        .start();
                process.getOutputStream().close();
                return new Started(process, out, err, transcript);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        public String errSoFar() throws IOException {
            return Files.readString(err);
        }

        public Result await() {
            try {
                if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                    process.destroyForcibly();
                    throw new AssertionError("The command did not end:\n" + errSoFar());
                }
                Result result = new Result(process.exitValue(), Files.readString(out), errSoFar());
                transcript.append(result.out()).append(result.err());
                return result;
            } catch (IOException | InterruptedException e) {
                throw new AssertionError(e);
            }
        }
    }

    /** A command that has ended. */
    public record Result(int exitCode, String out, String err) {
        public Result succeeded() {
            assertThat(exitCode).as("exit code after:%n%s%n%s", err, out).isZero();
            return this;
        }

        public Result failed() {
            assertThat(exitCode).as("exit code after:%n%s%n%s", err, out).isNotZero();
            return this;
        }

        public JsonNode json() {
            try {
                return new ObjectMapper().readTree(out);
            } catch (IOException e) {
                throw new AssertionError("Not JSON:\n" + out, e);
            }
        }

        /** The last attempt at a step, from the output of {@code --json}. */
        public JsonNode step(String name) {
            return json().get("steps")
                    .valueStream()
                    .filter(step -> step.get("name").asText().equals(name))
                    .reduce((earlier, later) -> later)
                    .orElseThrow(() -> new AssertionError("No step " + name + " in:\n" + out));
        }
    }
}
