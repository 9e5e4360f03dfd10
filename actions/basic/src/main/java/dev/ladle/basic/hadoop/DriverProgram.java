package dev.ladle.basic.hadoop;

import dev.ladle.basic.hadoop.driver.DriverSupport;
import dev.ladle.basic.hadoop.driver.LocalJobFileSystem;
import dev.ladle.basic.program.OutputCapture;
import dev.ladle.basic.program.Program;
import dev.ladle.basic.program.ProgramLauncher;
import dev.ladle.basic.program.ProgramResult;
import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.action.ActionResult;
import dev.ladle.engine.files.FileSystems;
import dev.ladle.engine.files.RunScopedFileSystems;
import dev.ladle.engine.launch.ClusterUse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The part of a program and of its result that is the same for each driver. */
final class DriverProgram {
    private static final OutputCapture COUNTERS = new OutputCapture(true, 1 << 20);

    /** Hadoop logs to standard error, here or in a container, without a line for each use of a setting's old name. */
    private static final String LOG4J = """
            log4j.rootLogger=INFO,errors
            log4j.logger.org.apache.hadoop.conf.Configuration.deprecation=WARN
            log4j.appender.errors=org.apache.log4j.ConsoleAppender
            log4j.appender.errors.target=System.err
            log4j.appender.errors.layout=org.apache.log4j.PatternLayout
            log4j.appender.errors.layout.ConversionPattern=%p %m%n
            """;

    private static final String LOG4J_FILE = ".log4j.properties";
    private static final List<String> JAVA_OPTIONS = List.of(
            "-Dlog4j.configuration=" + LOG4J_FILE,
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=info",
            "-Dorg.slf4j.simpleLogger.log.org.apache.hadoop.conf.Configuration.deprecation=warn",
            "-Djava.io.tmpdir=.");

    private DriverProgram() {}

    /** @param onYarn what the driver does if there is a cluster */
    static Program.Builder of(Class<?> driver, ClusterUse onYarn, ProgramLauncher launcher) {
        ActionContext context = launcher.context();
        Map<String, String> settings = new HashMap<>();
        if (Stream.of("mapreduce.job.name", "mapred.job.name").noneMatch(context.configuration()::containsKey)) {
            settings.put(
                    "mapreduce.job.name",
                    "oozie:action:T=%s:A=%s:ID=%s"
                            .formatted(
                                    context.body().name(),
                                    context.origin().node(),
                                    context.origin().runId()));
        }
        settings.put("mapreduce.job.user.name", context.workplace().user());
        settings.put(
                DriverSupport.SHIP + "tmpfiles",
                launcher.files().stream().map(name -> name + "#" + name).collect(Collectors.joining("\n")));
        settings.put(DriverSupport.SHIP + "tmparchives", String.join("\n", launcher.archives()));
        if (runsLocally(launcher)) {
            settings.putAll(localSettings(context.workplace().files()));
        } else {
            settings.put(DriverSupport.SHIP + "tmpjars", String.join("\n", launcher.jars()));
            launcher.mainApplicationTag().ifPresent(tag -> settings.put(DriverSupport.MAIN_JOB_TAG, tag));
        }
        return Program.java(driver.getName())
                .withLadleClasses()
                .asHadoopClient()
                .clusterUse(runsLocally(launcher) ? ClusterUse.UNKNOWN : onYarn)
                .javaOptions(JAVA_OPTIONS)
                .file(LOG4J_FILE, LOG4J)
                .configuration(settings)
                .capture(COUNTERS);
    }

    /** Whether the jobs run inside the driver. */
    static boolean runsLocally(ProgramLauncher launcher) {
        return !launcher.hasCluster()
                || "local".equals(launcher.context().configuration().get("mapreduce.framework.name"));
    }

    private static Map<String, String> localSettings(FileSystems files) {
        Map<String, String> settings = new HashMap<>();
        // Hadoop fills in the driver's directory, so that a job leaves nothing behind.
        for (String directory : List.of(
                "hadoop.tmp.dir",
                "mapreduce.cluster.local.dir",
                "mapreduce.jobtracker.staging.root.dir",
                "mapreduce.jobtracker.system.dir")) {
            settings.put(directory, "${user.dir}/.hadoop/" + directory);
        }
        for (String interval : List.of(
                "mapreduce.client.progressmonitor.pollinterval",
                "mapreduce.client.completion.pollinterval",
                "pig.jobcontrol.sleep")) {
            settings.put(interval, "100");
        }
        settings.put("fs.file.impl", LocalJobFileSystem.class.getName());
        org.apache.hadoop.fs.Path start = files.resolve(".");
        if (RunScopedFileSystems.isLocal(start)) {
            settings.put(LocalJobFileSystem.START, RunScopedFileSystems.shown(start));
        }
        files.sandboxRoot().ifPresent(root -> settings.put(LocalJobFileSystem.ROOT, root.toString()));
        return settings;
    }

    /** @param tool what a message calls the program */
    static ActionResult result(ProgramResult result, String errorCode, String tool) {
        result.requireSuccess(errorCode, tool);
        Map<String, Map<String, Long>> counters = new HashMap<>(result.unreportedCounters());
        COUNTERS.parse(result.output(), errorCode).forEach((key, value) -> {
            String[] groupAndName = key.split(DriverSupport.SEPARATOR, 2);
            counters.computeIfAbsent(groupAndName[0], group -> new TreeMap<>())
                    .put(groupAndName[1], Long.valueOf(value));
        });
        return new ActionResult(result.hadoopJobs(), counters, OptionalLong.empty(), Optional.empty());
    }
}
