package dev.ladle.app.console.workflow;

import dev.ladle.app.console.page.Format;
import dev.ladle.app.console.page.Scale;
import dev.ladle.app.console.page.State;
import dev.ladle.engine.workflow.Steps;
import dev.ladle.schema.workflow.Node;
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
public record Timeline(List<Pass> passes, Scale scale, int leftOut) {

    static final int MOST_ROWS = 300;

    /**
     * The attempts from one start of the workflow to the next.
     *
     * @param number 0 for the first run
     */
    public record Pass(int number, Instant started, List<Effort> efforts) {

        public long offset(Effort effort) {
            return Duration.between(started, effort.attempt().started()).toMillis();
        }

        public long endOffset(Effort effort) {
            return offset(effort) + effort.taken().toMillis();
        }
    }

    static Timeline of(List<Effort> efforts) {
        List<Effort> actions = efforts.stream()
                .filter(effort -> Steps.isAction(effort.attempt()))
                .toList();
        // What did not succeed is kept first, and then the latest.
        Set<Effort> shown = actions.stream()
                .sorted(Comparator.comparing((Effort effort) -> effort.state() == State.SUCCEEDED)
                        .thenComparingInt(effort -> -effort.attempt().position()))
                .limit(MOST_ROWS)
                .collect(Collectors.toSet());
        Deque<Pass> passes = new ArrayDeque<>();
        for (Effort effort : efforts) {
            if (passes.isEmpty() || effort.attempt().node().equals(Node.Start.NAME)) {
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
        return new Timeline(
                passes.stream().filter(pass -> !pass.efforts().isEmpty()).toList(),
                Scale.ofMillis(longest, 6),
                actions.size() - shown.size());
    }

    public boolean rerun() {
        return passes.stream().anyMatch(pass -> pass.number() > 0);
    }

    /** A position on the track. */
    public String at(long millis) {
        return Format.percent(scale.share(millis));
    }
}
