package dev.ladle.engine.yarn;

import java.util.List;
import java.util.Map;

/**
 * What the tasks of a job are to do.
 *
 * @param task the name of a {@link dev.ladle.engine.task.Task} class
 * @param settings those that are kept out of the job's configuration
 */
record TaskAssignment(String task, List<String> inputs, boolean repeatable, Map<String, String> settings) {
    @Override
    public String toString() {
        return task;
    }
}
