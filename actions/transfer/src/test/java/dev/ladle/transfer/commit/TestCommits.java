package dev.ladle.transfer.commit;

import dev.ladle.engine.action.Origin;
import dev.ladle.engine.task.TaskRunner;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitStore;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.testing.jobs.MemoryMetastore;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.work.TransferContext;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** A real job store in memory, which remembers the order in which its commits began. */
public record TestCommits(MemoryMetastore metastore, Origin origin, List<String> ids) implements AutoCloseable {
    public TestCommits() {
        this(new MemoryMetastore(), CommitLog.commandOrigin(), new CopyOnWriteArrayList<>());
    }

    /** The same store as another attempt sees it. */
    public TestCommits as(Origin other) {
        return new TestCommits(metastore, other, ids);
    }

    public CommitStore store() {
        return new JobStore(metastore, Clock.systemUTC()).commits();
    }

    public List<CommitRecord> commits() {
        return ids.stream().map(id -> store().find(id).orElseThrow()).toList();
    }

    public TransferEnvironment environment(TransferContext context, TaskRunner tasks) {
        LeaseTimings terms = new LeaseTimings(Duration.ofHours(1), Optional.of(Duration.ZERO));
        return new TransferEnvironment(
                context, tasks, new CommitLog(new JobStore(metastore, Clock.systemUTC()), origin, terms, context));
    }

    @Override
    public void close() {
        metastore.close();
    }
}
