package dev.ladle.basic.program;

import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.files.HadoopSiteSettings;
import dev.ladle.engine.files.RunScopedFileSystems;
import dev.ladle.engine.remap.Remap;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.yarn.ConfigurationRedaction;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/**
 * The Hadoop settings of a program.
 *
 * @param action what the file that Oozie calls action.xml holds
 * @param cluster Ladle's own settings for Hadoop, which lie under the action's in the program's site files
 */
record ProgramConfiguration(Map<String, String> action, Map<String, String> cluster) {
    static final String JOB_ID = "oozie.job.id";
    static final String ACTION_ID = "oozie.action.id";
    static final String MAPREDUCE_TAGS = "mapreduce.job.tags";
    static final String SPARK_TAGS = "spark.yarn.tags";

    private static final String FRAMEWORK = "mapreduce.framework.name";
    private static final List<String> OTHER_TAG_SETTINGS =
            List.of(SPARK_TAGS, "tez.application.tags", "oozie.child.mapreduce.job.tags");

    static ProgramConfiguration of(ProgramLauncher launcher, Program program) {
        Map<String, String> action = ofAction(launcher, program);
        Map<String, String> cluster =
                program.siteFiles() ? clusterSettings(launcher.context().workplace(), program) : Map.of();
        if (launcher.hasCluster()) {
            action.putAll(redaction(launcher, program, action, cluster));
        }
        return new ProgramConfiguration(action, cluster);
    }

    /** What each MapReduce job of a program needs. They share its tokens, which the first to end would otherwise cancel. */
    static Map<String, String> forChildren(String tags) {
        return Map.of(MAPREDUCE_TAGS, tags, "mapreduce.job.complete.cancel.delegation.tokens", "false");
    }

    /** The action's settings come last, since a setting may be there under both an old name and a new one. */
    Map<String, String> forSiteFiles() {
        Map<String, String> settings = new LinkedHashMap<>(cluster);
        settings.keySet().removeAll(action.keySet());
        settings.putAll(action);
        return settings;
    }

    /** The settings that a JVM also gets as options. */
    Stream<String> systemProperties() {
        return Stream.of(JOB_ID, ACTION_ID, SPARK_TAGS)
                .filter(action::containsKey)
                .map(name -> "-D" + name + "=" + action.get(name));
    }

    private static Map<String, String> ofAction(ProgramLauncher launcher, Program program) {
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
        configuration.putAll(launcher.ids());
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
            OTHER_TAG_SETTINGS.forEach(name -> configuration.put(name, launcher.childTags()));
            configuration.putAll(forChildren(launcher.childTags()));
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

    /** The settings may hold passwords. */
    @Override
    public String toString() {
        return "configuration";
    }
}
