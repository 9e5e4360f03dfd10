package dev.ladle.app.console;

import dev.ladle.app.console.WorkflowPage.AttemptView;
import dev.ladle.engine.workflow.WorkflowReportSteps;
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
 * When each action ran. The first run and each rerun are a round each, measured from its own start on a shared
 * scale, so that the hours between them take no room.
 *
 * @param rounds the latest first
 * @param leftOut how many attempts there is no room for
 */
public record ActionTimeline(List<Round> rounds, ChartAxis scale, int leftOut) {

    static final int MOST_ROWS = 300;

    /**
     * The attempts from one start of the workflow to the next.
     *
     * @param number 0 for the first run
     */
    public record Round(int number, Instant started, List<AttemptView> views) {

        public long offset(AttemptView tried) {
            return Duration.between(started, tried.attempt().started()).toMillis();
        }

        public long endOffset(AttemptView tried) {
            return offset(tried) + tried.taken().toMillis();
        }
    }

    static ActionTimeline of(List<AttemptView> views) {
        List<AttemptView> actions = views.stream()
                .filter(tried -> WorkflowReportSteps.isAction(tried.attempt()))
                .toList();
        // What did not succeed is kept first, and then the latest.
        Set<AttemptView> shown = actions.stream()
                .sorted(Comparator.comparing((AttemptView tried) -> tried.state() == StatusBadge.SUCCEEDED)
                        .thenComparingInt(tried -> -tried.attempt().position()))
                .limit(MOST_ROWS)
                .collect(Collectors.toSet());
        Deque<Round> rounds = new ArrayDeque<>();
        for (AttemptView tried : views) {
            if (rounds.isEmpty() || tried.attempt().node().equals(WorkflowNode.Start.NAME)) {
                rounds.addFirst(new Round(rounds.size(), tried.attempt().started(), new ArrayList<>()));
            }
            if (shown.contains(tried)) {
                rounds.getFirst().views().add(tried);
            }
        }
        long longest = rounds.stream()
                .flatMapToLong(round -> round.views().stream().mapToLong(round::endOffset))
                .max()
                .orElse(0);
        return new ActionTimeline(
                rounds.stream().filter(round -> !round.views().isEmpty()).toList(),
                ChartAxis.ofMillis(longest, 6),
                actions.size() - shown.size());
    }

    public boolean rerun() {
        return rounds.stream().anyMatch(round -> round.number() > 0);
    }

    /** A position on the track. */
    public String at(long millis) {
        return DisplayFormat.percent(scale.share(millis));
    }
}
