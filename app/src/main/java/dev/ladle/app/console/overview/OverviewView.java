package dev.ladle.app.console.overview;

import dev.ladle.app.console.page.PageView;
import dev.ladle.app.console.summary.RunLine;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.runs.Run;
import java.time.Duration;
import java.util.List;

/**
 * The front page.
 *
 * @param troubles the latest first
 * @param moreTroubles whether there are more than are shown
 * @param unknownCommits those that only an operator can settle
 */
public record OverviewView(
        Period period,
        List<FailureSummary> troubles,
        boolean moreTroubles,
        List<CommitRecord> unknownCommits,
        List<RunLine> live,
        boolean moreLive,
        List<Run> succeeded,
        boolean anyRun)
        implements PageView {

    /** How far back failures are shown. */
    public enum Period {
        DAY(1, "24 hours"),
        WEEK(7, "7 days"),
        MONTH(30, "30 days");

        private final int days;
        private final String label;

        Period(int days, String label) {
            this.days = days;
            this.label = label;
        }

        Duration length() {
            return Duration.ofDays(days);
        }

        public String label() {
            return label;
        }
    }

    /** The count is in the title, where it shows on a tab in the background. */
    public String title() {
        return troubles.isEmpty() ? "Overview" : "(" + troubles.size() + (moreTroubles ? "+" : "") + ") Overview";
    }

    @Override
    public String template() {
        return "overview.jte";
    }
}
