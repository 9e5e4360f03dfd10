package dev.ladle.metastore.jobs;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** The latest executions of each saved job. They are for operators to look at: no run depends on them. */
public final class SavedJobExecutionStore {
    public static final int KEPT = 500;

    private final KeyValueStorage storage;
    private final Predicate<SavedJobName> jobExists;
    private final LadleHomeId home;
    private final KeyedEventLogStore<Execution> executions;

    SavedJobExecutionStore(KeyValueStorage storage, Predicate<SavedJobName> jobExists, LadleHomeId home) {
        this.storage = storage;
        this.jobExists = jobExists;
        this.home = home;
        this.executions = new KeyedEventLogStore<>(TypedKeyValueMap.plain(storage, "execution", Execution.class));
    }

    /** Does nothing if the job has been deleted meanwhile. */
    public void add(SavedJobName job, SavedJobExecution execution) {
        Execution entry = new Execution(
                home.obtainId(),
                execution.started(),
                execution.ended(),
                execution.succeeded(),
                execution.rows(),
                execution.run(),
                execution.node());
        storage.update(() -> {
            if (jobExists.test(job) && executions.add(job.key(), entry) > KEPT) {
                executions.cutAll(job.key(), KEPT, any -> true);
            }
        });
    }

    /** Newest first. */
    public List<SavedJobExecution> of(SavedJobName job, int most) {
        return executions.newest(job.key(), most).stream().map(this::read).toList();
    }

    void delete(SavedJobName job) {
        executions.cutAll(job.key(), 0, any -> true);
    }

    private SavedJobExecution read(Execution entry) {
        Optional<String> run = entry.run().map(id -> home.qualified(id, entry.home()));
        return new SavedJobExecution(
                entry.started(), entry.ended(), entry.succeeded(), entry.rows(), run, entry.node());
    }

    private record Execution(
            String home,
            Instant started,
            Instant ended,
            boolean succeeded,
            OptionalLong rows,
            Optional<String> run,
            Optional<String> node) {}
}
