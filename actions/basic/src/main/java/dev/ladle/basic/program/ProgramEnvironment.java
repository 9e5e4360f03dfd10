package dev.ladle.basic.program;

import dev.ladle.basic.program.ChildProcess.SupervisedCommand;
import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.task.TaskContext;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The environment variables and configuration of a shell or java action, wherever its task runs.
 *
 * @param inherited the environment to start from; null in a container, which has its own
 * @param variables further ones, each as NAME=VALUE
 * @param configuration what the file that Oozie calls action.xml holds
 */
record ProgramEnvironment(
        @Nullable Map<String, String> inherited, List<String> variables, Map<String, String> configuration) {
    static final String JOB_ID = "oozie.job.id";
    static final String ACTION_ID = "oozie.action.id";

    private static final List<String> CLUSTER_SETTINGS = List.of("fs.defaultFS", "yarn.resourcemanager.address");

    static ProgramEnvironment of(ActionContext context, boolean inContainer, List<String> variables) {
        Map<String, String> configuration = new HashMap<>();
        for (String name : CLUSTER_SETTINGS) {
            context.workplace()
                    .settings()
                    .text(name)
                    .filter(address -> !address.equalsIgnoreCase("local"))
                    .ifPresent(address -> configuration.put(name, address));
        }
        configuration.putAll(context.configuration());
        configuration.put(JOB_ID, context.origin().runId());
        configuration.put(
                ACTION_ID, context.origin().runId() + "@" + context.origin().node());
        return new ProgramEnvironment(inContainer ? null : context.workplace().environment(), variables, configuration);
    }

    Map<String, String> environment() {
        return inherited == null ? System.getenv() : inherited;
    }

    /** As under Oozie, the action's files are found first. */
    String searchPath(Path workingDirectory) {
        return workingDirectory + File.pathSeparator + environment().getOrDefault("PATH", "/usr/bin:/bin");
    }

    /** Runs a command in the task's working directory, with Ladle's variables under the action's own. */
    ProcessExit run(List<String> command, Map<String, String> ladlesVariables, OutputCapture capture, TaskContext task)
            throws IOException {
        // The variables reach only the command, so that a PATH among them cannot disturb its supervisor.
        List<String> words = new ArrayList<>(List.of("env", "PATH=" + searchPath(task.workingDirectory())));
        ladlesVariables.forEach((name, value) -> words.add(name + "=" + value));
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
                .run(ChildProcess.inEnvironment(shell, environment()), SupervisedCommand.here(words), capture);
    }

    @Override
    public String toString() {
        return "environment";
    }
}
