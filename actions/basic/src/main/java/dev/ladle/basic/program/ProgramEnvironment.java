package dev.ladle.basic.program;

import dev.ladle.basic.program.ChildProcess.SupervisedCommand;
import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.remap.Remap;
import dev.ladle.engine.remap.Replacement;
import dev.ladle.engine.task.TaskContext;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Place;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The surroundings in which a program runs, wherever its task does.
 *
 * @param inherited the environment to start from; null in a container, which has its own
 * @param variables further ones, each as NAME=VALUE
 * @param launcherJavaOptions for a program that is or starts a JVM
 * @param tokenFile the delegation tokens for a secured cluster in Base64, or nothing
 * @param childTags the YARN tags for the applications that the program submits, or nothing without a cluster
 * @param remapFile the text of the remap file for Ladle's commands in the program, or nothing. A container cannot read
 *     the file itself
 */
record ProgramEnvironment(
        @Nullable Map<String, String> inherited,
        List<String> variables,
        ProgramConfiguration configuration,
        List<String> launcherJavaOptions,
        String tokenFile,
        String childTags,
        String remapFile) {
    private static final String REALMS = "java.security.krb5.conf";
    private static final String HADOOP_USER = "HADOOP_USER_NAME";
    private static final String SPARK_SUBMIT_OPTIONS = "SPARK_SUBMIT_OPTS";
    private static final Set<String> GIVEN_TO_PROGRAM =
            Set.of("exec", "argument", "env-var", "arg", "java-opts", "java-opt", "param", "jar", "spark-opts");

    /** @param launcherVariables those from {@code <launcher>}, which the program's own override */
    static ProgramEnvironment of(ProgramLauncher launcher, Program program, List<String> launcherVariables) {
        ActionContext context = launcher.context();
        Remap remap = context.workplace().files().remap();
        List<String> all = new ArrayList<>();
        if (remap.isEmpty() && context.workplace().settings().asMap().containsKey(Remap.SETTING)) {
            // The action goes without the file that the program would otherwise find in its environment or home.
            all.add("LADLE_REMAP=");
        }
        remap.movedNameNode().ifPresent(nameNode -> all.add("LADLE_REMAP_NAME_NODE=" + nameNode));
        launcherVariables.forEach(variable ->
                all.add(remap.inText(variable(variable, context.body().place()))));
        all.addAll(program.variables());
        return new ProgramEnvironment(
                launcher.inContainer() ? null : context.workplace().environment(),
                all,
                ProgramConfiguration.of(launcher, program),
                program.mainClass() || !program.javaOptionsVariable().isEmpty() ? launcher.javaOptions() : List.of(),
                program.hadoopClient()
                        ? launcher.tokenFile()
                                .map(Base64.getEncoder()::encodeToString)
                                .orElse("")
                        : "",
                launcher.hasCluster() ? launcher.childTags() : "",
                remap.isEmpty() ? "" : remap.fileFor(replacements(context.body(), context.configuration(), remap)));
    }

    static String variable(String assignment, Place place) {
        if (!assignment.matches("(?s)[^=\\s-][^=]*=.*")) {
            throw new DefinitionException(place, "a variable must be given as NAME=VALUE");
        }
        return assignment;
    }

    /** What is replaced in a program's arguments, variables and configuration. */
    static List<Replacement> replacements(Element body, Map<String, String> configuration, Remap remap) {
        return Stream.concat(
                        body.children().stream()
                                .filter(child -> GIVEN_TO_PROGRAM.contains(child.name()))
                                .map(Element::text),
                        new TreeMap<>(configuration).values().stream())
                .flatMap(text -> remap.replacementsIn(text).stream())
                .toList();
    }

    /** The result of a program that may have printed properties for capture. See {@link Remap#asWritten}. */
    static ActionResult resultOf(ProgramResult result, ActionContext context) {
        Map<String, String> captured = OutputCapture.of(
                        context.body(), context.workplace().settings())
                .parse(result.output(), ProgramResult.PROGRAM_FAILED);
        Remap remap = context.workplace().files().remap();
        List<Replacement> given = replacements(context.body(), context.configuration(), remap);
        Map<String, String> data = new LinkedHashMap<>(captured);
        data.replaceAll((name, value) -> remap.asWritten(value, given));
        return ActionResult.withData(data);
    }

    boolean inContainer() {
        return inherited == null;
    }

    /** The options of a JVM that come before the program's own. */
    List<String> javaOptions() {
        // Java does not read the variable that kinit does, and Ladle or a container may have been given the property.
        Optional<String> realms =
                Optional.ofNullable(System.getProperty(REALMS)).map(file -> "-D" + REALMS + "=" + file);
        return Stream.of(configuration.systemProperties(), realms.stream(), launcherJavaOptions.stream())
                .flatMap(Function.identity())
                .toList();
    }

    /** Writes the program's site files, and returns the variables that lead Hadoop's and Spark's clients to them. */
    Map<String, String> forHadoop(Program program, ScratchDirectory scratch) throws IOException {
        Map<String, String> found = new HashMap<>();
        Path directory = scratch.path().resolve("hadoop");
        Optional<Path> base = HadoopClientFiles.ofMachine(this);
        if (program.siteFiles()) {
            HadoopClientFiles.write(directory, base, HadoopClientFiles.ALL, configuration.forSiteFiles());
        } else if (!childTags.isEmpty() && base.isPresent()) {
            Map<String, String> settings = ProgramConfiguration.forChildren(childTags);
            HadoopClientFiles.write(directory, base, List.of(HadoopClientFiles.MAPREDUCE), settings);
        }
        if (Files.exists(directory)) {
            found.put("HADOOP_CONF_DIR", directory.toString());
        }
        if (program.siteFiles()) {
            found.put("YARN_CONF_DIR", directory.toString());
        }
        if (!tokenFile.isEmpty()) {
            Path tokens = Files.write(
                    scratch.path().resolve("tokens"), Base64.getDecoder().decode(tokenFile));
            found.put("HADOOP_TOKEN_FILE_LOCATION", tokens.toString());
        }
        if (inContainer() && (program.mainClass() || program.hadoopClient())) {
            // Oozie runs these as the job's user. Without Kerberos, Hadoop would take the node manager's account.
            Optional.ofNullable(environment()
                            .getOrDefault(HADOOP_USER, environment().get("USER")))
                    .ifPresent(user -> found.put(HADOOP_USER, user));
        }
        if (!childTags.isEmpty()) {
            String inheritedOptions = environment().getOrDefault(SPARK_SUBMIT_OPTIONS, "");
            found.put(
                    SPARK_SUBMIT_OPTIONS, inheritedOptions + " -D" + ProgramConfiguration.SPARK_TAGS + "=" + childTags);
        }
        return found;
    }

    Map<String, String> environment() {
        return inherited == null ? System.getenv() : inherited;
    }

    /** As under Oozie, the action's files are found first. */
    String searchPath(Path workingDirectory) {
        return workingDirectory + File.pathSeparator + environment().getOrDefault("PATH", "/usr/bin:/bin");
    }

    /** Runs a command in the task's working directory, with Ladle's variables under the action's own. */
    ProcessExit run(
            List<String> command,
            Map<String, String> ladlesVariables,
            OutputCapture capture,
            ErrorSummary errors,
            ScratchDirectory scratch,
            TaskContext task)
            throws IOException {
        // The variables reach only the command, so that a PATH among them cannot disturb its supervisor.
        List<String> words = new ArrayList<>(List.of("env", "PATH=" + searchPath(task.workingDirectory())));
        ladlesVariables.forEach((name, value) -> words.add(name + "=" + value));
        if (!remapFile.isEmpty()) {
            words.add("LADLE_REMAP=" + Files.writeString(scratch.path().resolve("remap"), remapFile));
        }
        words.addAll(variables);
        // env would take a command with = in its path for one more variable.
        if (command.get(0).contains("=")) {
            words.addAll(List.of("/bin/sh", "-c", "exec \"$@\"", "sh"));
        }
        words.addAll(command);
        // With -p the shell takes no functions, options or start-up file from the environment.
        ProcessBuilder shell = new ProcessBuilder("bash", "-p", "-s")
                .directory(task.workingDirectory().toFile());
        return new ChildProcess(task.monitor(), task.cancellation())
                .run(ChildProcess.inEnvironment(shell, environment()), SupervisedCommand.here(words), capture, errors);
    }

    @Override
    public String toString() {
        return "environment";
    }
}
