package dev.ladle.engine.run;

import java.util.List;

/**
 * The run that starts another.
 *
 * @param step names the instance or sub-workflow node, the same through all its reruns, such as {@code ID@7}
 * @param secrets the passwords that it knows, which the child may get under names that do not mark them as secret
 */
public record ParentRun(String runId, String step, List<String> secrets) {
    public ParentRun {
        secrets = List.copyOf(secrets);
    }

    @Override
    public String toString() {
        return step;
    }
}
