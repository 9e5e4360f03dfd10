package dev.ladle.basic.spark;

import dev.ladle.basic.hadoop.driver.LocalJobFileSystem;
import dev.ladle.basic.program.Program;
import dev.ladle.basic.program.ProgramLauncher;
import dev.ladle.basic.program.SandboxFileSystem;
import dev.ladle.basic.spark.SparkFileLists.Kind;
import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.files.RunScopedFileSystems;
import dev.ladle.engine.launch.ClusterUse;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.workplace.SharedInstallationServices;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Element;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Translates one spark action into a call of {@code spark-submit}. */
final class SparkSubmitCommand {
    private static final String MERGED_DEFAULTS = ".spark-defaults.conf";
    private static final String TAGS = "spark.yarn.tags";
    private static final String REDACTION = "spark.redaction.regex";
    private static final String SPARKS_REDACTION = "(?i)secret|password|token|access[.]?key";
    private static final String CLASS_PATH = "SPARK_DIST_CLASSPATH";

    /** The part of an action's configuration that Oozie hands to Spark, with {@code spark.} before each name. */
    private static final Pattern PASSED_ON = Pattern.compile("oozie\\.(?!launcher|spark).+");

    /** An argument that is a local path, alone or as the value in {@code NAME=VALUE}. */
    private static final Pattern LOCAL_PATH = Pattern.compile("([^=]*=)?(file:/.*)");

    /** Oozie wants these in {@code lib/}. They would replace those of the Spark that runs the application. */
    private static final Pattern PYSPARKS_OWN = Pattern.compile("pyspark\\.zip|py4j.*src\\.zip");

    private final ProgramLauncher launcher;
    private final SparkHome home;
    private final ActionContext context;
    private final Workplace workplace;
    private final Element body;
    private final SparkOptions options;
    private final Program.Builder program;
    private final SparkDefaults defaults;

    SparkSubmitCommand(ProgramLauncher launcher, SparkHome home) {
        this.launcher = launcher;
        this.home = home;
        context = launcher.context();
        workplace = context.workplace();
        body = context.body();
        options =
                new SparkOptions(launcher.remapped(body.childText("spark-opts").orElse("")));
        program = Program.command(home.submit().toString()).asHadoopClient().withJavaOptionsIn("SPARK_SUBMIT_OPTS");
        defaults = defaults();
    }

    /** The entries of {@code <jar>}: the application, and then any further jars or Python files. */
    static List<String> programs(Element body) {
        Element jar = body.requiredChild("jar");
        List<String> entries = SparkFileLists.entries(jar.text()).toList();
        if (entries.isEmpty()) {
            throw new DefinitionException(jar.place(), "<jar> is empty");
        }
        return entries;
    }

    Program program() {
        if (!options.leadingText().isEmpty()) {
            workplace
                    .monitor()
                    .warn("<spark-opts> starts with '" + options.leadingText()
                            + "', which belongs to no option and is left out");
        }
        SparkMaster written = SparkMaster.of(body, options);
        SparkMaster master = reachable(written);
        option("--master", master.url());
        ClusterUse use = clusterUse(master);
        // A master in client mode reports a success when it loses its driver, so no default may decide for that mode.
        option("--deploy-mode", use == ClusterUse.AWAITS_MAIN_APPLICATION ? "cluster" : master.mode());
        option("--name", body.childText("name").orElse(""));
        option("--class", body.childText("class").orElse(""));
        properties(use);
        List<String> programs = programs(body).stream().map(this::locate).toList();
        dependencies(programs, !written.local());
        environment(written);
        if (master.local()) {
            fileSystems();
        } else {
            redactPasswords();
        }
        return program.clusterUse(use)
                .arguments(options.words())
                .arguments(List.of(programs.get(0)))
                .arguments(body.childTexts("arg").stream().map(this::argument).toList())
                .build();
    }

    private SparkMaster reachable(SparkMaster written) {
        boolean sandbox = workplace.files().sandboxRoot().isPresent();
        if (written.local() || !(sandbox || (written.onYarn() && !launcher.hasCluster()))) {
            return written;
        }
        workplace
                .monitor()
                .info("Spark runs as " + SparkMaster.LOCAL.url() + " instead of on " + written.url()
                        + (sandbox ? ", because this is a sandbox run" : ", because the action has no cluster"));
        return SparkMaster.LOCAL;
    }

    private ClusterUse clusterUse(SparkMaster master) {
        if (!master.onYarn()) {
            return ClusterUse.UNKNOWN;
        }
        return master.clientMode(defaults) ? ClusterUse.DRIVES_APPLICATIONS : ClusterUse.AWAITS_MAIN_APPLICATION;
    }

    private void properties(ClusterUse use) {
        // Any user of the machine can read a command line.
        Map<String, String> passed = new TreeMap<>(
                new Settings(context.configuration()).withoutSecrets().asMap());
        passed.keySet().removeIf(name -> !PASSED_ON.matcher(name).matches());
        passed.putAll(launcher.ids());
        passed.forEach((name, value) -> option("--conf", "spark." + name + "=" + launcher.remapped(value)));
        if (launcher.hasCluster()) {
            List<String> tags = new ArrayList<>(options.removeProperty(TAGS));
            tags.add(launcher.childTags());
            if (use == ClusterUse.AWAITS_MAIN_APPLICATION) {
                launcher.mainApplicationTag().ifPresent(tags::add);
            }
            option("--conf", TAGS + "=" + String.join(",", tags));
        }
    }

    /** Spark's pages and event log show its command line and Hadoop's settings, except what matches one pattern. */
    private void redactPasswords() {
        List<String> words = new ArrayList<>(options.words());
        words.addAll(body.childTexts("arg"));
        Map<String, String> shown = new HashMap<>(workplace.settings().asMap());
        shown.put("sun.java.command", String.join(" ", words));
        Set<String> names = launcher.secretNames(shown, words);
        if (!names.isEmpty()) {
            String own = options.removeProperty(REDACTION).stream()
                    .reduce((earlier, later) -> later)
                    .or(() -> defaults.property(REDACTION))
                    .orElse(SPARKS_REDACTION);
            option(
                    "--conf",
                    REDACTION + "=" + own
                            + names.stream()
                                    .map(name -> "|" + Pattern.quote(name))
                                    .collect(Collectors.joining()));
        }
    }

    /** As under Oozie, the action's own two files of defaults lie over the installation's. */
    private SparkDefaults defaults() {
        Path directory = workplace.workingDirectory();
        Optional<String> named = options.removeSingle("--properties-file");
        if (named.isPresent() && !Files.isRegularFile(directory.resolve(named.get()))) {
            // It may be on the container's node, or on another file system.
            option("--properties-file", named.get());
            return new SparkDefaults(List.of());
        }
        Stream<String> names = Stream.of(home.defaults(workplace.environment()).toString(), SparkDefaults.FILE);
        SparkDefaults all = new SparkDefaults(
                Stream.concat(names, named.stream()).map(directory::resolve).toList());
        if (named.isPresent() || launcher.files().contains(SparkDefaults.FILE)) {
            program.file(MERGED_DEFAULTS, all.text());
            option("--properties-file", MERGED_DEFAULTS);
        }
        return all;
    }

    /** @param distributed whether the application is written for executors that do not share its directory */
    private void dependencies(List<String> programs, boolean distributed) {
        SparkFileLists lists = new SparkFileLists(programs.get(0), this::given);
        programs.forEach(entry -> lists.add(entry.endsWith(".jar") ? Kind.JARS : Kind.PYTHON, entry));
        launcher.jars().forEach(jar -> lists.add(Kind.JARS, jar));
        if (distributed) {
            launcher.files().stream().filter(this::distributes).forEach(file -> lists.add(Kind.FILES, file));
        }
        if (distributed && launcher.hasCluster()) {
            launcher.archives().forEach(archive -> lists.add(Kind.ARCHIVES, archive));
        }
        lists.forEach(this::option);
    }

    /** Only YARN takes a directory. */
    private boolean distributes(String file) {
        return !PYSPARKS_OWN.matcher(file).matches()
                && (launcher.hasCluster()
                        || Files.isRegularFile(workplace.workingDirectory().resolve(file)));
    }

    /**
     * Takes the user's values for an option that the action adds to. Spark would keep only the option's last use, and
     * then ignore the property, wherever that is set.
     */
    private List<String> given(String option, String property) {
        List<String> values = new ArrayList<>(options.removeProperty(property));
        values.addAll(options.remove(option));
        return values.isEmpty() ? defaults.property(property).stream().toList() : values;
    }

    private void environment(SparkMaster written) {
        // Under Oozie the action's files and jars are on the JVM's own class path, where JDBC looks for drivers.
        List<String> classPath = new ArrayList<>(List.of(".", "./*"));
        Optional.ofNullable(workplace.environment().get(CLASS_PATH)).ifPresent(classPath::add);
        program.variables(List.of(home.assignment(), CLASS_PATH + "=" + String.join(File.pathSeparator, classPath)));
        if (written.clientMode(defaults)) {
            launcher.heapSize().ifPresent(this::limitDriver);
        }
    }

    /** As under Oozie, a driver in the launcher has the launcher's heap. With more it would outgrow its container. */
    private void limitDriver(String heap) {
        options.removeSingle("--driver-memory")
                .ifPresent(asked -> workplace
                        .monitor()
                        .info("the driver has the heap that <launcher> gives it, " + heap + ", and not " + asked));
        option("--driver-memory", heap);
    }

    /** Makes paths mean what they mean in the workflow's other actions: in a sandbox run, or on local disk. */
    private void fileSystems() {
        org.apache.hadoop.fs.Path start = workplace.files().resolve(".");
        Optional<Path> root = workplace.files().sandboxRoot();
        if (root.isPresent()) {
            useFileSystem(SandboxFileSystem.settings(root.get(), workplace.user()));
        } else if (RunScopedFileSystems.isLocal(start) && !launcher.inContainer()) {
            useFileSystem(Map.of(
                    "fs.file.impl",
                    LocalJobFileSystem.class.getName(),
                    LocalJobFileSystem.START,
                    RunScopedFileSystems.shown(start)));
        }
    }

    /** Site files alone would not do, since an installation's {@code spark-env.sh} may name others in their place. */
    private void useFileSystem(Map<String, String> settings) {
        program.configuration(settings);
        new TreeMap<>(settings).forEach((name, value) -> option("--conf", "spark.hadoop." + name + "=" + value));
        List<String> classPath = new ArrayList<>(given("--driver-class-path", "spark.driver.extraClassPath"));
        classPath.add(
                SharedInstallationServices.locationOf(SandboxFileSystem.class).toString());
        option("--driver-class-path", String.join(File.pathSeparator, classPath));
    }

    /** One of the action's own files is named as the program's directory has it, which a container can read too. */
    private String locate(String written) {
        String name = SparkFileLists.lastName(written);
        boolean shipped = launcher.jars().contains(name) || launcher.files().contains(name);
        if (written.matches("(local|https?|ftp):.*")) {
            return written;
        }
        if (!written.startsWith("/") && !written.matches("[A-Za-z][\\w+.-]*:/.*")) {
            return shipped && !Files.exists(workplace.workingDirectory().resolve(written)) ? name : written;
        }
        // Spark takes a path without a scheme for a local one.
        org.apache.hadoop.fs.Path file = written.startsWith("/") && new File(written).exists()
                ? RunScopedFileSystems.of(Path.of(written))
                : workplace.files().resolveDefinition(written);
        boolean own = workplace.actionFiles().stream()
                        .anyMatch(other ->
                                other.source().equals(file) && other.name().equals(name))
                || workplace.jars().stream().map(RunScopedFileSystems::of).anyMatch(file::equals);
        return own ? name : file.toString();
    }

    /** In a sandbox run, Spark may write to any path that it is given. {@link SandboxFileSystem} leaves local ones alone. */
    private String argument(String written) {
        Matcher local = LOCAL_PATH.matcher(written);
        return local.matches() && workplace.files().sandboxRoot().isPresent()
                ? written.substring(0, local.start(2)) + workplace.files().resolve(local.group(2))
                : launcher.remapped(written);
    }

    private void option(String name, String value) {
        if (!value.isEmpty()) {
            program.arguments(List.of(name, value));
        }
    }
}
