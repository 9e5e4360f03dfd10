package dev.ladle.basic.program;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ladle.engine.action.ActionContext;
import dev.ladle.engine.task.Task;
import dev.ladle.engine.task.TaskJob;
import dev.ladle.engine.task.TaskRunner;
import dev.ladle.schema.xml.DefinitionException;
import dev.ladle.schema.xml.Place;
import java.util.ArrayList;
import java.util.List;

/** Hands an action's program to a task runner. Input and result travel as JSON. */
final class ProgramRunner {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final ActionContext context;
    private final LauncherSettings launcher;
    private final TaskRunner runner;

    ProgramRunner(ActionContext context) {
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

    ProgramEnvironment surroundings(List<String> variables) {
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

    /** Prepares, then runs the task once: nothing says that a user's program may be repeated. */
    <R> R run(Class<? extends Task> task, Object input, Class<R> result) {
        context.prepare().run();
        String name = context.origin().runId() + "@" + context.origin().node();
        return read(
                runner.run(new TaskJob(name, task, List.of(write(input)), 1, false))
                        .get(0),
                result);
    }

    static String write(Object value) {
        try {
            return JSON.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    static <T> T read(String json, Class<T> type) {
        try {
            return JSON.readValue(json, type);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }
}
