package dev.ladle.app.console.jobs;

import dev.ladle.app.console.page.DisplayFormat;
import dev.ladle.app.console.page.PageLink;
import dev.ladle.app.console.page.StatusBadge;
import dev.ladle.metastore.jobs.JobExecutionRecord;
import dev.ladle.metastore.jobs.JobStore;
import java.time.Duration;
import java.util.Optional;

/** How the executions of a saved job are shown. */
public final class ExecutionRows {

    private ExecutionRows() {}

    public static StatusBadge state(JobExecutionRecord execution) {
        return execution.succeeded() ? StatusBadge.SUCCEEDED : StatusBadge.FAILED;
    }

    public static Duration taken(JobExecutionRecord execution) {
        return Duration.between(execution.started(), execution.ended());
    }

    public static String outcome(JobExecutionRecord execution) {
        if (!execution.succeeded()) {
            return "failed";
        }
        return execution.rows().isPresent()
                ? DisplayFormat.count(execution.rows().getAsLong(), "row")
                : "succeeded";
    }

    /** The action that executed it, if any did. */
    public static Optional<PageLink> link(JobExecutionRecord execution) {
        return execution
                .run()
                .filter(run -> !JobStore.ofAnotherHome(run))
                .map(run -> PageLink.node(run, execution.node().orElse("")));
    }
}
