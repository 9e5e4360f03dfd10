package dev.ladle.basic.program;

import dev.ladle.basic.program.ChildProcess.SupervisedCommand;
import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.files.HadoopSiteSettings;
import dev.ladle.engine.files.RunScopedFileSystems;
import dev.ladle.engine.remap.Remap;
import dev.ladle.engine.remap.Replacement;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.task.TaskContext;
import dev.ladle.engine.yarn.ConfigurationRedaction;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import dev.ladle.schema.xml.Place;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * The environment variables and configuration of a program, wherever its task runs.
 *
 * @param inherited the environment to start from; null in a container, which has its own
 * @param variables further ones, each as NAME=VALUE
 * @param configuration what the file that Oozie calls action.xml holds
 * @param clusterSettings Ladle's own settings for Hadoop, which lie under the configuration in the program's site files
 * @param launcherJavaOptions for a program that is or starts a JVM
 * @param tokenFile the delegation tokens for a secured cluster in Base64, or nothing
 * @param childTags the YARN tags for the applications that the program submits, or nothing without a cluster
 * @param remapFile the text of the remap file for Ladle's commands in the program, or nothing. A container cannot read
 *     the file itself
 */
record ProgramEnvironment(
        @Nullable Map<String, String> inherited,
        List<String> variables,
        Map<String, String> configuration,
        Map<String, String> clusterSettings,
        List<String> launcherJavaOptions,
        String tokenFile,
        String childTags,
        String remapFile) {
    private static final String JOB_ID = "oozie.job.id";
    private static final String ACTION_ID = "oozie.action.id";
    private static final String REALMS = "java.security.krb5.conf";
    private static final String HADOOP_USER = "HADOOP_USER_NAME";
    private static final String FRAMEWORK = "mapreduce.framework.name";
    private static final String MAPREDUCE_TAGS = "mapreduce.job.tags";
    private static final String SPARK_TAGS = "spark.yarn.tags";
    private static final String SPARK_SUBMIT_OPTIONS = "SPARK_SUBMIT_OPTS";
    private static final String CANCEL_TOKENS = "mapreduce.job.complete.cancel.delegation.tokens";
    private static final List<String> TAG_SETTINGS =
            List.of(MAPREDUCE_TAGS, SPARK_TAGS, "tez.application.tags", "oozie.child.mapreduce.job.tags");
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
        Map<String, String> configuration = configuration(launcher, program);
        Map<String, String> clusterSettings =
                program.siteFiles() ? clusterSettings(context.workplace(), program) : Map.of();
        if (launcher.hasCluster()) {
            configuration.putAll(redaction(launcher, program, configuration, clusterSettings));
        }
        return new ProgramEnvironment(
                launcher.inContainer() ? null : context.workplace().environment(),
                all,
                configuration,
                clusterSettings,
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

    /** The given tags after those that the action sets itself, with commas. */
    static String withOwnTags(ActionContext context, List<String> tags) {
        return Stream.concat(context.workplace().settings().text(MAPREDUCE_TAGS).stream(), tags.stream())
                .collect(Collectors.joining(","));
    }

    private static Map<String, String> configuration(ProgramLauncher launcher, Program program) {
        ActionContext context = launcher.context();
        Remap remap = context.workplace().files().remap();
        Settings settings = context.workplace().settings();
        Map<String, String> configuration = new HashMap<>();
        remap.newFileSystem()
                .or(() -> settings.text(RunScopedFileSystems.DEFAULT_FILE_SYSTEM))
                .ifPresent(address -> configuration.put(RunScopedFileSystems.DEFAULT_FILE_SYSTEM, address));
        settings.text(HadoopSiteSettings.RESOURCE_MANAGER)
                .map(remap::jobTracker)
                .ifPresent(address -> configuration.put(HadoopSiteSettings.RESOURCE_MANAGER, address));
        configuration.values().removeIf("local"::equalsIgnoreCase);
        context.configuration()
                .forEach((name, value) ->
                        configuration.put(name, name.equals(Remap.SETTING) ? value : remap.inText(value)));
        configuration.put(JOB_ID, context.origin().runId());
        configuration.put(
                ACTION_ID, context.origin().runId() + "@" + context.origin().node());
        if (program.hadoopClient()) {
            configuration.put(
                    FRAMEWORK, launcher.hasCluster() ? configuration.getOrDefault(FRAMEWORK, "yarn") : "local");
            // YARN's client would ask that service for a token, which a program without a ticket cannot get.
            configuration.putIfAbsent("yarn.timeline-service.enabled", "false");
        }
        configuration.putAll(program.configuration());
        if (program.hadoopClient()) {
            context.workplace()
                    .files()
                    .sandboxRoot()
                    .ifPresent(root -> configuration.putAll(
                            SandboxFileSystem.settings(root, context.workplace().user())));
        }
        if (launcher.hasCluster()) {
            TAG_SETTINGS.forEach(name -> configuration.put(name, launcher.childTags()));
            // The jobs that a program submits share its tokens, which the first to end would otherwise cancel.
            configuration.put(CANCEL_TOKENS, "false");
        }
        return configuration;
    }

    /** The settings that keep the passwords in the others out of what the program's MapReduce jobs publish. */
    private static Map<String, String> redaction(
            ProgramLauncher launcher,
            Program program,
            Map<String, String> configuration,
            Map<String, String> clusterSettings) {
        Set<String> names = new TreeSet<>(program.redacted());
        names.addAll(launcher.secretNames(configuration, program.javaOptions()));
        names.addAll(launcher.secretNames(clusterSettings, program.hadoopClient() ? program.arguments() : List.of()));
        return ConfigurationRedaction.hiding(
                names, launcher.context().workplace().files().hadoop());
    }

    /** What Ladle's site files and settings say. A node may have only those files that its own daemons need. */
    private static Map<String, String> clusterSettings(Workplace workplace, Program program) {
        Configuration hadoop = workplace.files().hadoop();
        Map<String, String> settings = new HashMap<>();
        for (Map.Entry<String, String> setting : hadoop) {
            String[] sources = Objects.requireNonNullElse(hadoop.getPropertySources(setting.getKey()), new String[0]);
            if (workplace.settings().asMap().containsKey(setting.getKey())
                    || Arrays.stream(sources).anyMatch(source -> source.endsWith("-site.xml"))) {
                settings.put(setting.getKey(), setting.getValue());
            }
        }
        if (!program.hadoopClient()) {
            // A job that a script submits would publish them in its configuration.
            return new Settings(settings).withoutSecrets().asMap();
        }
        return settings;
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
        Stream<String> properties = Stream.of(JOB_ID, ACTION_ID, SPARK_TAGS)
                .filter(configuration::containsKey)
                .map(name -> "-D" + name + "=" + configuration.get(name));
        // Java does not read the variable that kinit does, and Ladle or a container may have been given the property.
        Optional<String> realms =
                Optional.ofNullable(System.getProperty(REALMS)).map(file -> "-D" + REALMS + "=" + file);
        return Stream.of(properties, realms.stream(), launcherJavaOptions.stream())
                .flatMap(Function.identity())
                .toList();
    }

    /** Writes the program's site files, and returns the variables that lead Hadoop's and Spark's clients to them. */
    Map<String, String> forHadoop(Program program, ScratchDirectory scratch) throws IOException {
        Map<String, String> found = new HashMap<>();
        Path directory = scratch.path().resolve("hadoop");
        Optional<Path> base = HadoopClientFiles.ofMachine(this);
        if (program.siteFiles()) {
            // In this order, since a setting may be there under both an old name and a new one.
            Map<String, String> settings = new LinkedHashMap<>(clusterSettings);
            settings.keySet().removeAll(configuration.keySet());
            settings.putAll(configuration);
            HadoopClientFiles.write(directory, base, HadoopClientFiles.ALL, settings);
        } else if (!childTags.isEmpty() && base.isPresent()) {
            Map<String, String> settings = Map.of(MAPREDUCE_TAGS, childTags, CANCEL_TOKENS, "false");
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
            found.put(SPARK_SUBMIT_OPTIONS, inheritedOptions + " -D" + SPARK_TAGS + "=" + childTags);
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
