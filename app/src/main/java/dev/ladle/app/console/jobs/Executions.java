package dev.ladle.app.console.jobs;

import dev.ladle.app.console.page.Address;
import dev.ladle.app.console.page.Format;
import dev.ladle.app.console.page.State;
import dev.ladle.metastore.jobs.Execution;
import dev.ladle.metastore.jobs.JobStore;
import java.time.Duration;
import java.util.Optional;

/** How the executions of a saved job are shown. */
public final class Executions {

    private Executions() {}

    public static State state(Execution execution) {
        return execution.succeeded() ? State.SUCCEEDED : State.FAILED;
    }

    public static Duration taken(Execution execution) {
        return Duration.between(execution.started(), execution.ended());
    }

    public static String outcome(Execution execution) {
        if (!execution.succeeded()) {
            return "failed";
        }
        return execution.rows().isPresent() ? Format.count(execution.rows().getAsLong(), "row") : "succeeded";
    }

    /** The action that executed it, if any did. */
    public static Optional<Address> link(Execution execution) {
        return execution
                .run()
                .filter(run -> !JobStore.ofAnotherHome(run))
                .map(run -> Address.node(run, execution.node().orElse("")));
    }
}
