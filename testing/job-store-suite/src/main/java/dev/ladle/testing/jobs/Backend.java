package dev.ladle.testing.jobs;

import dev.ladle.metastore.SingleThreadMetastore;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.KeyValueStorage;
import java.time.Clock;

/** One test's empty store. Closing it closes all that it has opened. */
public interface Backend extends AutoCloseable {
    /** Another connection to the store, as a further process would have. */
    KeyValueStorage connect();

    /** The metastore with the runs of the home under test. */
    SingleThreadMetastore runs();

    /** The job store as that home opens it, over a connection from {@link #connect}. */
    JobStore open(KeyValueStorage storage, Clock clock);

    /** A job store whose next change takes effect, but whose caller hears only of a timeout, however often it asks. */
    JobStore losingReply(Clock clock);

    @Override
    void close();
}
