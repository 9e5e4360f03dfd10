package dev.ladle.app.console.jobs;

import dev.ladle.app.console.page.PageView;
import dev.ladle.metastore.jobs.CursorMove;
import dev.ladle.metastore.jobs.JobExecutionRecord;
import dev.ladle.metastore.jobs.JobName;
import java.util.List;
import java.util.Optional;

/**
 * A saved job, or a cursor without one.
 *
 * @param command its lines, with passwords masked
 * @param executions newest first
 * @param moves newest first
 */
public record JobView(
        String key,
        Optional<JobName> job,
        List<String> command,
        List<JobExecutionRecord> executions,
        List<CursorMove> moves,
        List<ExecutionChart> charts)
        implements PageView {

    public String title() {
        return job.map(JobName::name).orElse(key);
    }

    @Override
    public String template() {
        return "job.jte";
    }
}
