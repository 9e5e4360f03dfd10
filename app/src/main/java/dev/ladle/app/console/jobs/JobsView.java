package dev.ladle.app.console.jobs;

import dev.ladle.app.console.page.PageLink;
import dev.ladle.app.console.page.PageView;
import dev.ladle.metastore.jobs.JobExecutionRecord;
import dev.ladle.metastore.jobs.JobName;
import dev.ladle.metastore.jobs.StoredCursor;
import java.util.List;
import java.util.Optional;

/**
 * One page of saved jobs, and of the cursors that imports written inside workflows keep.
 *
 * @param text what the names hold
 */
public record JobsView(String text, List<Line> lines, Optional<PageLink> more) implements PageView {

    /**
     * A saved job, or a cursor without one.
     *
     * @param latest oldest first
     */
    public record Line(
            String key, Optional<JobName> job, Optional<StoredCursor> cursor, List<JobExecutionRecord> latest) {

        public Optional<JobExecutionRecord> last() {
            return latest.stream().reduce((earlier, later) -> later);
        }
    }

    @Override
    public String template() {
        return "jobs.jte";
    }
}
