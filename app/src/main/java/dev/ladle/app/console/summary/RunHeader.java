package dev.ladle.app.console.summary;

import dev.ladle.app.console.page.StatusBadge;
import dev.ladle.metastore.access.AuditEntry;
import dev.ladle.metastore.runs.Run;
import dev.ladle.metastore.runs.RunKind;
import dev.ladle.metastore.runs.SlaMiss;
import dev.ladle.metastore.schedules.CoordinatorInstance;
import java.util.List;
import java.util.Optional;

/**
 * What heads the page of any kind of run.
 *
 * @param ancestors the runs that started it, the outermost first
 * @param instance what the outermost workflow runs for, if a coordinator started it
 * @param activity who changed it, or a run above it while it lived; newest first
 */
public record RunHeader(
        Run run,
        List<Run> ancestors,
        Optional<CoordinatorInstance> instance,
        List<SlaMiss> missedDeadlines,
        List<AuditEntry> activity) {

    /**
     * Reruns a failed workflow through the outermost run that failed with it. Rerun by itself, it would succeed and
     * leave its caller or its instance failed.
     */
    public Optional<RerunOffer> rerunOffer() {
        if (!failed(run)) {
            return Optional.empty();
        }
        Run target = run;
        for (int level = ancestors.size() - 1; level >= 0 && run.kind() == RunKind.WORKFLOW; level--) {
            Run above = ancestors.get(level);
            if (above.kind() == RunKind.COORDINATOR
                    && instance.filter(found -> found.status().unsuccessful()).isPresent()) {
                return Optional.of(RerunOffer.of(above, instance.stream().toList()));
            }
            if (above.kind() != RunKind.WORKFLOW || !failed(above)) {
                break;
            }
            target = above;
        }
        return Optional.of(RerunOffer.of(target));
    }

    /** Seconds until the page is fetched again. A run that has ended can still be rerun by somebody else. */
    public int refresh() {
        return run.status().ended() ? 10 : 2;
    }

    private static boolean failed(Run run) {
        return StatusBadge.of(run.status()) == StatusBadge.FAILED;
    }
}
