package dev.ladle.basic.program;

import dev.ladle.engine.launch.ClusterUse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What an action runs. It starts in a private directory that holds the action's files and jars under their own names,
 * so relative paths mean the same on this machine and in a container. {@link Builder} explains the components.
 */
public record Program(
        String executable,
        boolean mainClass,
        List<String> javaOptions,
        String javaOptionsVariable,
        List<String> classPath,
        boolean ladleClasses,
        List<String> arguments,
        List<String> variables,
        Map<String, String> configuration,
        List<String> redacted,
        Map<String, String> files,
        OutputCapture capture,
        boolean siteFiles,
        boolean hadoopClient,
        ClusterUse clusterUse) {

    /** A command, which is looked for among the action's files by its last name, then as written, then on PATH. */
    public static Builder command(String executable) {
        return new Builder(executable, false);
    }

    /** A main class in a JVM of its own, which sees the action's jars and then Hadoop. It ends when main returns. */
    public static Builder java(String mainClass) {
        return new Builder(mainClass, true);
    }

    /** The rest may hold passwords. */
    @Override
    public String toString() {
        return executable;
    }

    /** Collects the parts of a program. Each method adds to what earlier calls gave. */
    public static final class Builder {
        private final String executable;
        private final boolean mainClass;
        private final List<String> javaOptions = new ArrayList<>();
        private final List<String> classPath = new ArrayList<>();
        private final List<String> arguments = new ArrayList<>();
        private final List<String> variables = new ArrayList<>();
        private final Map<String, String> configuration = new HashMap<>();
        private final List<String> redacted = new ArrayList<>();
        private final Map<String, String> files = new HashMap<>();
        private OutputCapture capture = OutputCapture.NONE;
        private String javaOptionsVariable = "";
        private boolean ladleClasses;
        private boolean siteFiles;
        private boolean hadoopClient;
        private ClusterUse clusterUse = ClusterUse.UNKNOWN;

        private Builder(String executable, boolean mainClass) {
            this.executable = executable;
            this.mainClass = mainClass;
        }

        /** They follow those of {@code <launcher>}. */
        public Builder javaOptions(List<String> options) {
            javaOptions.addAll(options);
            return this;
        }

        /** For a command that starts a JVM: the variable through which that gets the options of a main class. */
        public Builder withJavaOptionsIn(String variable) {
            javaOptionsVariable = variable;
            return this;
        }

        /** Entries between the action's jars and Hadoop, as paths where the program runs. {@code DIR/*} is allowed. */
        public Builder classPath(List<String> entries) {
            classPath.addAll(entries);
            return this;
        }

        /** Ends the class path with all of Ladle's libraries, for a main class that Ladle ships. */
        public Builder withLadleClasses() {
            ladleClasses = true;
            return this;
        }

        public Builder arguments(List<String> words) {
            arguments.addAll(words);
            return this;
        }

        /** Environment variables, each as NAME=VALUE. */
        public Builder variables(List<String> assignments) {
            variables.addAll(assignments);
            return this;
        }

        /** Overrides the action's configuration, in action.xml and in the site files. */
        public Builder configuration(Map<String, String> settings) {
            configuration.putAll(settings);
            return this;
        }

        /** The names of settings that the program itself adds to its jobs, and that may hold passwords. */
        public Builder redacted(List<String> names) {
            redacted.addAll(names);
            return this;
        }

        /** A text file in the working directory. It travels encrypted, so it may hold passwords. */
        public Builder file(String name, String content) {
            files.put(name, content);
            return this;
        }

        /** Captures a command's standard output, or the file that {@code oozie.action.output.properties} names for a JVM. */
        public Builder capture(OutputCapture wanted) {
            capture = wanted;
            return this;
        }

        /** Gives it a {@code HADOOP_CONF_DIR} whose site files include the action's configuration. */
        public Builder withSiteFiles() {
            siteFiles = true;
            return this;
        }

        /**
         * For a tool that submits jobs, such as Spark or Pig. It gets site files, and on this machine Ladle's tokens for
         * a secured cluster. In a sandbox run, its paths lead below the local root. Its standard error is kept out of
         * the terminal, and searched for the cause of a failure.
         */
        public Builder asHadoopClient() {
            hadoopClient = true;
            return withSiteFiles();
        }

        /** A main application must carry {@link ProgramLauncher#mainApplicationTag}, and no application before it may. */
        public Builder clusterUse(ClusterUse use) {
            clusterUse = use;
            return this;
        }

        public Program build() {
            return new Program(
                    executable,
                    mainClass,
                    List.copyOf(javaOptions),
                    javaOptionsVariable,
                    List.copyOf(classPath),
                    ladleClasses,
                    List.copyOf(arguments),
                    List.copyOf(variables),
                    Map.copyOf(configuration),
                    List.copyOf(redacted),
                    Map.copyOf(files),
                    capture,
                    siteFiles,
                    hadoopClient,
                    clusterUse);
        }
    }
}
