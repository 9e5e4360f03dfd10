package dev.ladle.app.console.workflow;

import dev.ladle.app.console.page.ChartAxis;
import dev.ladle.app.console.page.DisplayFormat;
import dev.ladle.app.console.page.StatusBadge;
import dev.ladle.engine.workflow.AttemptSteps;
import dev.ladle.schema.workflow.WorkflowNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * When each action ran. The first run and each rerun are a pass of their own, measured from its own start on a shared
 * scale, so that the hours between them take no room.
 *
 * @param passes the latest first
 * @param leftOut how many attempts there is no room for
 */
public record ActionTimeline(List<Pass> passes, ChartAxis scale, int leftOut) {

    static final int MOST_ROWS = 300;

    /**
     * The attempts from one start of the workflow to the next.
     *
     * @param number 0 for the first run
     */
    public record Pass(int number, Instant started, List<AttemptView> efforts) {

        public long offset(AttemptView effort) {
            return Duration.between(started, effort.attempt().started()).toMillis();
        }

        public long endOffset(AttemptView effort) {
            return offset(effort) + effort.taken().toMillis();
        }
    }

    static ActionTimeline of(List<AttemptView> efforts) {
        List<AttemptView> actions = efforts.stream()
                .filter(effort -> AttemptSteps.isAction(effort.attempt()))
                .toList();
        // What did not succeed is kept first, and then the latest.
        Set<AttemptView> shown = actions.stream()
                .sorted(Comparator.comparing((AttemptView effort) -> effort.state() == StatusBadge.SUCCEEDED)
                        .thenComparingInt(effort -> -effort.attempt().position()))
                .limit(MOST_ROWS)
                .collect(Collectors.toSet());
        Deque<Pass> passes = new ArrayDeque<>();
        for (AttemptView effort : efforts) {
            if (passes.isEmpty() || effort.attempt().node().equals(WorkflowNode.Start.NAME)) {
                passes.addFirst(new Pass(passes.size(), effort.attempt().started(), new ArrayList<>()));
            }
            if (shown.contains(effort)) {
                passes.getFirst().efforts().add(effort);
            }
        }
        long longest = passes.stream()
                .flatMapToLong(pass -> pass.efforts().stream().mapToLong(pass::endOffset))
                .max()
                .orElse(0);
        return new ActionTimeline(
                passes.stream().filter(pass -> !pass.efforts().isEmpty()).toList(),
                ChartAxis.ofMillis(longest, 6),
                actions.size() - shown.size());
    }

    public boolean rerun() {
        return passes.stream().anyMatch(pass -> pass.number() > 0);
    }

    /** A position on the track. */
    public String at(long millis) {
        return DisplayFormat.percent(scale.share(millis));
    }
}
