package dev.ladle.metastore.jobs;

import dev.ladle.metastore.storage.Namespace;
import java.util.List;
import java.util.OptionalLong;

/** The latest executions of each saved job. They are for operators to look at: no run depends on them. */
public final class ExecutionStore {
    public static final int KEPT = 500;

    private final Documents documents;
    private final SavedJobEntries definitions;
    private final HomeIdentity home;
    private final EventLogs executions;

    ExecutionStore(Documents documents, SavedJobEntries definitions, HomeIdentity home) {
        this.documents = documents;
        this.definitions = definitions;
        this.home = home;
        this.executions = new EventLogs(documents, new Namespace("execution", false));
    }

    /** Does nothing if the job has been deleted meanwhile. */
    public void add(JobName job, JobExecutionRecord execution) {
        Document entry = home.sign(new Document())
                .set("started", execution.started())
                .set("ended", execution.ended())
                .set("succeeded", execution.succeeded())
                .set("run", execution.run())
                .set("node", execution.node());
        execution.rows().ifPresent(rows -> entry.set("rows", rows));
        documents.update(() -> {
            if (definitions.exists(job) && executions.add(job.key(), entry) > KEPT) {
                executions.cutAll(job.key(), KEPT, any -> true);
            }
        });
    }

    /** Newest first. */
    public List<JobExecutionRecord> of(JobName job, int most) {
        return executions.newest(job.key(), most).stream().map(this::read).toList();
    }

    void delete(JobName job) {
        executions.cutAll(job.key(), 0, any -> true);
    }

    private JobExecutionRecord read(Document entry) {
        return new JobExecutionRecord(
                entry.time("started"),
                entry.time("ended"),
                entry.flag("succeeded"),
                entry.has("rows") ? OptionalLong.of(entry.number("rows")) : OptionalLong.empty(),
                entry.optional("run").map(run -> home.qualified(entry, "run")),
                entry.optional("node"));
    }
}
