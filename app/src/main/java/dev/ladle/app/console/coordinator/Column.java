package dev.ladle.app.console.coordinator;

import dev.ladle.app.console.page.Address;
import dev.ladle.app.console.page.Format;
import dev.ladle.app.console.page.State;
import dev.ladle.app.console.page.Visit;
import dev.ladle.metastore.runs.Attempt;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.schedules.Instance;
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
public record Column(
        Instance instance, Map<String, Attempt> actions, Optional<String> reason, Optional<Duration> taken) {

    public State state() {
        return State.of(instance.status());
    }

    /** Its workflow, or else its line below the grid. */
    public String href() {
        return instance.workflowId().map(id -> Address.run(id).href()).orElse("#instance-" + instance.number());
    }

    /** This column with its reason as a visitor may see it. */
    public Column redacted(Visit visit, Run coordinator) {
        return new Column(instance, actions, reason.map(text -> visit.redact(coordinator, instance, text)), taken);
    }

    public String description() {
        return "Instance " + instance.number() + ", " + Format.minute(instance.nominalTime()) + ": " + instance.status()
                + taken.map(time -> ", " + Format.duration(time)).orElse("")
                + reason.map(text -> "\n" + Format.shortened(text, 300)).orElse("");
    }
}
