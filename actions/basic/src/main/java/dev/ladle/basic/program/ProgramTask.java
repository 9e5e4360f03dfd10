package dev.ladle.basic.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.task.Task;
import dev.ladle.engine.task.TaskContext;
import dev.ladle.engine.workplace.SharedInstallationServices;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLClassLoader;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a {@link Program} where the task runner has put the action's files. Input and result travel as JSON. */
public final class ProgramTask implements Task {
    static final ObjectMapper JSON = new ObjectMapper();

    /** A thrown message may quote a whole document. */
    private static final int LONGEST_FAILURE = 1 << 16;

    /** @param jarNames the own names of the task's jars, which a container knows under others */
    record Input(Program program, ProgramEnvironment environment, List<String> jarNames) {}

    /**
     * How the program ended. A later version of Ladle may read this, when it attaches to the job.
     *
     * @param thrown what escaped from its main method, or nothing
     */
    record Result(String executable, ProcessExit exit, String thrown) {
        @Override
        public String toString() {
            return exit.toString();
        }
    }

    @Override
    public String run(String json, TaskContext task) throws IOException {
        Input input = JSON.readValue(json, Input.class);
        addFiles(input, task);
        try (ScratchDirectory scratch = ScratchDirectory.in(task.workingDirectory())) {
            Path configuration = scratch.writeConfiguration(
                    input.environment().configuration().action());
            Map<String, String> variables = new HashMap<>(input.environment().forHadoop(input.program(), scratch));
            variables.put("OOZIE_ACTION_CONF_XML", configuration.toString());
            return JSON.writeValueAsString(
                    input.program().mainClass()
                            ? runJava(input, variables, scratch, task)
                            : runCommand(input, variables, scratch, task));
        }
    }

    /** As under Oozie, the jars are in the working directory too. The first file with a name wins. */
    private static void addFiles(Input input, TaskContext task) throws IOException {
        for (Map.Entry<String, String> file : input.program().files().entrySet()) {
            Path path = task.workingDirectory().resolve(file.getKey());
            Files.deleteIfExists(path);
            Files.writeString(path, file.getValue());
        }
        for (int i = 0; i < input.jarNames().size(); i++) {
            Path link = task.workingDirectory().resolve(input.jarNames().get(i));
            if (!Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
                Files.createSymbolicLink(link, task.jars().get(i).toAbsolutePath());
            }
        }
    }

    private static Result runCommand(
            Input input, Map<String, String> variables, ScratchDirectory scratch, TaskContext task) throws IOException {
        Program program = input.program();
        List<String> command = new ArrayList<>();
        command.add(locate(input, task.workingDirectory()).toString());
        command.addAll(program.arguments());
        if (!program.javaOptionsVariable().isEmpty()) {
            StringBuilder options = new StringBuilder(
                    input.environment().environment().getOrDefault(program.javaOptionsVariable(), ""));
            for (String option : javaOptions(input, variables)) {
                options.append(" \"")
                        .append(option.replaceAll("[\"\\\\]", "\\\\$0"))
                        .append('"');
            }
            variables.put(program.javaOptionsVariable(), options.toString());
        }
        ErrorSummary errors = new ErrorSummary(program.hadoopClient());
        ProcessExit exit = input.environment().run(command, variables, program.capture(), errors, scratch, task);
        return new Result(program.executable(), exit, errors.uncaughtException());
    }

    /** Oozie drops the directory, so many workflows name a script by its place in HDFS and ship it with {@code <file>}. */
    private static Path locate(Input input, Path workingDirectory) {
        String exec = input.program().executable();
        String name = exec.substring(exec.lastIndexOf('/') + 1);
        Stream<Path> onSearchPath = Arrays.stream(
                        input.environment().searchPath(workingDirectory).split(File.pathSeparator, -1))
                .map(directory -> workingDirectory.resolve(directory).resolve(name));
        // A tool comes from the installation that was chosen for it, or from none.
        boolean tool = input.program().hadoopClient() && exec.contains("/");
        Stream<Path> candidates = tool
                ? Stream.of(workingDirectory.resolve(exec))
                : Stream.concat(
                        Stream.of(workingDirectory.resolve(name), workingDirectory.resolve(exec)), onSearchPath);
        String advice = tool
                ? "it is not installed "
                        + (input.environment().inContainer()
                                ? "on the container's node. Install it on all nodes, or set ladle.runner=local"
                                : "here")
                : "no executable file of that name is among the action's files or on PATH. Ship a script with <file>,"
                        + " and give each argument in an <argument> of its own";
        return candidates
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .orElseThrow(() -> new LadleException("cannot run " + exec + ": " + advice));
    }

    /** Starts the JVM from the same Java installation as the process that runs the task. */
    private static Result runJava(
            Input input, Map<String, String> variables, ScratchDirectory scratch, TaskContext task) throws IOException {
        Program program = input.program();
        ProgramEnvironment environment = input.environment();
        Path output = scratch.path().resolve("output.properties");
        Path thrown = scratch.path().resolve("thrown.txt");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Doozie.action.output.properties=" + output));
        command.addAll(javaOptions(input, variables));
        Optional<String> siteFiles = Optional.ofNullable(variables.get("HADOOP_CONF_DIR"))
                .or(() -> HadoopClientFiles.ofMachine(environment).map(Path::toString));
        command.addAll(List.of("-cp", classPath(program, siteFiles, task), JavaActionJvmMain.class.getName()));
        Stream.concat(Stream.of(thrown.toString(), program.executable()), program.arguments().stream())
                .forEach(argument -> command.add(URLEncoder.encode(argument, UTF_8)));

        ErrorSummary errors = new ErrorSummary(program.hadoopClient());
        ProcessExit exit = environment.run(command, variables, OutputCapture.NONE, errors, scratch, task);
        String captured =
                program.capture().wanted() ? head(output, program.capture().limit() + 1) : "";
        return new Result(
                program.executable(),
                new ProcessExit(exit.status(), captured, exit.lastErrors()),
                head(thrown, LONGEST_FAILURE));
    }

    private static List<String> javaOptions(Input input, Map<String, String> variables) {
        List<String> options = new ArrayList<>(
                List.of("-Dfile.encoding=UTF-8", "-Doozie.action.conf.xml=" + variables.get("OOZIE_ACTION_CONF_XML")));
        options.addAll(input.environment().javaOptions());
        options.addAll(input.program().javaOptions());
        return options;
    }

    /** The user's jars come first. This process's own class path brings Hadoop: the cluster's, or Ladle's copy. */
    private static String classPath(Program program, Optional<String> siteFiles, TaskContext task) {
        List<Path> entries = new ArrayList<>(List.of(task.workingDirectory()));
        entries.addAll(task.jars());
        siteFiles.ifPresent(directory -> entries.add(Path.of(directory)));
        program.classPath().forEach(entry -> entries.add(task.workingDirectory().resolve(entry)));
        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !entry.isEmpty())
                .forEach(entry -> entries.add(Path.of(entry)));
        entries.add(SharedInstallationServices.locationOf(JavaActionJvmMain.class));
        // In a container, Ladle has a class loader of its own.
        if (program.ladleClasses() && ProgramTask.class.getClassLoader() instanceof URLClassLoader ladle) {
            Arrays.stream(ladle.getURLs()).forEach(jar -> entries.add(Path.of(URI.create(jar.toString()))));
        }
        return entries.stream()
                .map(entry -> entry.toAbsolutePath().toString())
                .distinct()
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static String head(Path file, int bytes) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(bytes), UTF_8);
        } catch (NoSuchFileException notWritten) {
            return "";
        }
    }
}
