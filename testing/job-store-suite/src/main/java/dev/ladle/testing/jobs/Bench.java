package dev.ladle.testing.jobs;

import dev.ladle.metastore.SingleThreadMetastore;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.KeyValueStorage;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;

/** What each test starts from: an empty store, at noon. */
interface Bench {
    Path directory();

    Backend backend();

    KeyValueStorage storage();

    /** The metastore of a further home, in the directory of that name. */
    SingleThreadMetastore metastoreOf(String home);

    default JobStore store() {
        return at(Steps.NOON);
    }

    default JobStore at(Instant time) {
        return backend().open(storage(), Clock.fixed(time, ZoneOffset.UTC));
    }

    default JobStore inAnotherProcess() {
        return backend().open(backend().connect(), Steps.AT_NOON);
    }
}
