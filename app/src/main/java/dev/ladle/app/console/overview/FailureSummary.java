package dev.ladle.app.console.overview;

import dev.ladle.app.console.page.DisplayFormat;
import dev.ladle.app.console.page.PageContext;
import dev.ladle.app.console.page.PageLink;
import dev.ladle.app.console.summary.RerunOffer;
import dev.ladle.app.console.summary.RunLine;
import dev.ladle.metastore.runs.NodeAttempt;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.schedules.CoordinatorInstance;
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
public record FailureSummary(
        Run run, Instant when, List<CoordinatorInstance> instances, int count, Optional<RunLine> workflow) {

    public List<NodeAttempt> failures() {
        return workflow.map(RunLine::failures).orElse(List.of());
    }

    /** What is known when no node failed. */
    public String error(PageContext visit) {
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
        return (instances.size() < count ? "Rerun latest " : "Rerun ") + DisplayFormat.count(instances.size());
    }

    public PageLink address() {
        return PageLink.run(run.id());
    }
}
