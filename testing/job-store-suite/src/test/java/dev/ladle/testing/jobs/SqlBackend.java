package dev.ladle.testing.jobs;

import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;

import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.SingleThreadMetastore;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.KeyValueStorage;
import dev.ladle.metastore.jobs.SqlKeyValueStorage;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** The job store in a metastore. */
final class SqlBackend implements Backend {
    private final Supplier<SingleThreadMetastore> metastores;
    private final Runnable empty;
    private final List<SingleThreadMetastore> opened = new ArrayList<>();

    SqlBackend(Supplier<SingleThreadMetastore> metastores, Runnable empty) {
        this.metastores = metastores;
        this.empty = empty;
    }

    @Override
    public KeyValueStorage connect() {
        SingleThreadMetastore metastore = metastores.get();
        opened.add(metastore);
        return new SqlKeyValueStorage(metastore);
    }

    @Override
    public SingleThreadMetastore runs() {
        return opened.get(0);
    }

    @Override
    public JobStore open(KeyValueStorage storage, Clock clock) {
        return new JobStore(((SqlKeyValueStorage) storage).metastore(), clock);
    }

    @Override
    public JobStore losingReply(Clock clock) {
        Metastore faulty = mock(Metastore.class, delegatesTo(runs()));
        AtomicInteger depth = new AtomicInteger();
        doAnswer(call -> {
                    depth.incrementAndGet();
                    Object result = runs().transaction(call.getArgument(0));
                    if (depth.decrementAndGet() == 0) {
                        throw new MetastoreException("Read timed out");
                    }
                    return result;
                })
                .when(faulty)
                .transaction(any());
        return new JobStore(faulty, clock);
    }

    @Override
    public void close() {
        opened.forEach(Metastore::close);
        empty.run();
    }
}
