package dev.ladle.app.console;

import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What a Rerun button asks for: only what did not succeed.
 *
 * @param instances as in {@code 3,8}; empty for a whole run
 */
public record RerunOffer(String runId, String instances) {

    public static RerunOffer of(Run run) {
        return new RerunOffer(run.id(), "");
    }

    public static RerunOffer of(Run coordinator, List<CoordinatorInstance> instances) {
        return new RerunOffer(
                coordinator.id(),
                instances.stream()
                        .map(instance -> Integer.toString(instance.number()))
                        .collect(Collectors.joining(",")));
    }
}
