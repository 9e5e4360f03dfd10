package dev.ladle.engine.schedule;

import dev.ladle.engine.error.LadleException;
import java.util.Optional;

/**
 * What an operator changes in a coordinator's schedule. Times are written as in definitions.
 *
 * @param pause no instance is created for this nominal time or later ones; blank to lift the pause
 * @param concurrency negative for no limit
 * @param reactivate whether a coordinator that was killed or ignored goes on with its remaining times
 */
public record CoordinatorChangeRequest(
        Optional<String> end, Optional<String> pause, Optional<Integer> concurrency, boolean reactivate) {
    public CoordinatorChangeRequest {
        if (concurrency.equals(Optional.of(0))) {
            throw new LadleException(
                    "with a concurrency of 0 nothing would ever run. Suspend the coordinator, or use -1 for no limit");
        }
    }
}
