package dev.ladle.basic.program;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.settings.Settings;
import dev.ladle.engine.task.Task;
import dev.ladle.engine.task.TaskJob;
import dev.ladle.engine.task.TaskRunner;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Place;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Hands an action's program to a task runner. Input and result travel as JSON. */
final class ProgramTaskSubmitter {
    static final ObjectMapper JSON = new ObjectMapper();

    private final ActionContext context;
    private final LauncherSettings launcher;
    private final TaskRunner runner;

    ProgramTaskSubmitter(ActionContext context) {
        this.context = context;
        launcher = LauncherSettings.of(context.workplace().settings());
        runner = context.workplace().with(launcher.jobSettings(), List.of()).tasks();
    }

    LauncherSettings launcher() {
        return launcher;
    }

    boolean inContainer() {
        return runner.remote();
    }

    ProgramEnvironment environment(List<String> variables) {
        List<String> all = new ArrayList<>();
        launcher.variables()
                .forEach(variable -> all.add(variable(variable, context.body().place())));
        all.addAll(variables);
        return ProgramEnvironment.of(context, inContainer(), all);
    }

    static String variable(String assignment, Place place) {
        if (!assignment.matches("(?s)[^=\\s-][^=]*=.*")) {
            throw new DefinitionException(place, "a variable must be given as NAME=VALUE");
        }
        return assignment;
    }

    /** Runs {@code <prepare>} and then the task, without retries: a user's program may not be safe to repeat. */
    <R> R run(Class<? extends Task> task, Object input, Class<R> result) {
        context.prepare().run();
        String name = context.origin().runId() + "@" + context.origin().node();
        try {
            TaskJob job = new TaskJob(name, task, List.of(JSON.writeValueAsString(input)), 1, false);
            return JSON.readValue(runner.run(job).get(0), result);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The settings of an action's container, from {@code oozie.launcher.*} and the {@code <launcher>} element. */
    record LauncherSettings(Settings settings) {
        private static final String PREFIX = "oozie.launcher.";
        private static final String MEMORY = "mapreduce.map.memory.mb";
        private static final int OOZIES_MEMORY_MB = 2048;
        private static final Pattern FOR_HADOOP = Pattern.compile("(mapred|mapreduce|yarn)\\..*");
        private static final Map<String, String> HADOOP_NAMES = Map.of(
                "queue", "mapreduce.job.queuename",
                "memory.mb", "mapreduce.map.memory.mb",
                "vcores", "mapreduce.map.cpu.vcores",
                "view-acl", "mapreduce.job.acl-view-job",
                "view.acl", "mapreduce.job.acl-view-job",
                "modify-acl", "mapreduce.job.acl-modify-job",
                "modify.acl", "mapreduce.job.acl-modify-job");

        static LauncherSettings of(Settings workplace) {
            Map<String, String> values = new HashMap<>();
            workplace.asMap().forEach((name, value) -> {
                if (name.startsWith(PREFIX)) {
                    values.put(name.substring(PREFIX.length()), value);
                }
            });
            return new LauncherSettings(new Settings(values));
        }

        long memoryMb() {
            return settings.number("memory.mb", settings.number(MEMORY, OOZIES_MEMORY_MB));
        }

        /** The settings of the job that holds the container. The action's own are meant for jobs that its program submits. */
        Map<String, String> jobSettings() {
            Map<String, String> job = new HashMap<>();
            settings.asMap().forEach((name, value) -> {
                if (FOR_HADOOP.matcher(name).matches() && !name.endsWith(".java.opts")) {
                    job.put(name, value);
                }
            });
            settings.text("mapred.job.queue.name")
                    .ifPresent(queue -> job.putIfAbsent("mapreduce.job.queuename", queue));
            HADOOP_NAMES.forEach((name, hadoop) -> settings.text(name).ifPresent(value -> job.put(hadoop, value)));
            job.put(MEMORY, Long.toString(memoryMb()));
            // The mapper only watches the program, which should have the container's memory.
            job.put("mapreduce.map.java.opts", "-Xmx200m");
            return job;
        }

        String javaOptions() {
            return Stream.of("mapred.child.java.opts", "mapreduce.map.java.opts", "javaopts")
                    .flatMap(name -> settings.text(name).stream())
                    .collect(Collectors.joining(" "));
        }

        /** Each is NAME=VALUE. Colons separate them, and also occur within values. */
        List<String> variables() {
            return settings.text("env").stream()
                    .flatMap(list -> Arrays.stream(list.split(":(?=[A-Za-z_]\\w*=)", -1)))
                    .toList();
        }
    }
}
