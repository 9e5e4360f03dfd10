package dev.ladle.app.console.overview;

import dev.ladle.app.console.page.Address;
import dev.ladle.app.console.page.Format;
import dev.ladle.app.console.page.Visit;
import dev.ladle.app.console.summary.RerunOffer;
import dev.ladle.app.console.summary.Summary;
import dev.ladle.metastore.runs.Attempt;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.schedules.Instance;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A workflow that failed, or a coordinator whose instances did.
 *
 * @param instances the latest of a coordinator's failed instances, highest number first
 * @param count how many instances failed; 0 for a workflow
 * @param workflow the failed workflow itself, or that of the first instance
 */
public record Trouble(Run run, Instant when, List<Instance> instances, int count, Optional<Summary> workflow) {

    public List<Attempt> failures() {
        return workflow.map(Summary::failures).orElse(List.of());
    }

    /** What is known when no node failed. */
    public String error(Visit visit) {
        return instances.stream()
                .findFirst()
                .map(instance -> instance.message()
                        .map(text -> visit.redact(run, instance, text))
                        .orElse(instance.status().name()))
                .or(() -> run.error().map(text -> visit.redact(run, text)))
                .orElse(run.status().name());
    }

    public RerunOffer rerunOffer() {
        return RerunOffer.of(run, instances);
    }

    public String rerunLabel() {
        if (count <= 1) {
            return "Rerun";
        }
        return (instances.size() < count ? "Rerun latest " : "Rerun ") + Format.count(instances.size());
    }

    public Address address() {
        return Address.run(run.id());
    }
}
