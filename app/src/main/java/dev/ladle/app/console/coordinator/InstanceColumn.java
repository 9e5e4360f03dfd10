package dev.ladle.app.console.coordinator;

import dev.ladle.app.console.page.DisplayFormat;
import dev.ladle.app.console.page.PageContext;
import dev.ladle.app.console.page.PageLink;
import dev.ladle.app.console.page.StatusBadge;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * An instance in the grid.
 *
 * @param actions the attempt that stands for each action of its workflow
 * @param reason what it waits for, or why it did not succeed
 * @param taken how long it ran, or has run so far
 */
public record InstanceColumn(
        CoordinatorInstance instance,
        Map<String, NodeAttempt> actions,
        Optional<String> reason,
        Optional<Duration> taken) {

    public StatusBadge state() {
        return StatusBadge.of(instance.status());
    }

    /** Its workflow, or else its line below the grid. */
    public String href() {
        return instance.workflowId().map(id -> PageLink.run(id).href()).orElse("#instance-" + instance.number());
    }

    /** This column with its reason as a visitor may see it. */
    public InstanceColumn redacted(PageContext visit, Run coordinator) {
        return new InstanceColumn(
                instance, actions, reason.map(text -> visit.redact(coordinator, instance, text)), taken);
    }

    public String description() {
        return "Instance " + instance.number() + ", " + DisplayFormat.minute(instance.nominalTime()) + ": "
                + instance.status()
                + taken.map(time -> ", " + DisplayFormat.duration(time)).orElse("")
                + reason.map(text -> "\n" + DisplayFormat.shortened(text, 300)).orElse("");
    }
}
