package dev.ladle.cassandra.store;

import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import dev.ladle.metastore.H2Metastore;
import dev.ladle.metastore.MasterKey;
import dev.ladle.metastore.SingleThreadMetastore;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.KeyValueStorage;
import dev.ladle.testing.TestKeyspace;
import dev.ladle.testing.jobs.Backend;
import dev.ladle.testing.jobs.JobStoreSuite;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class CassandraJobStoreTest extends JobStoreSuite {
    private static TestKeyspace keyspace;

    @BeforeAll
    static void createTable() {
        keyspace = TestKeyspace.create();
        CassandraStoreSchemaCreator.ensure(keyspace.session(), keyspace.name(), new RetryBudget(Duration.ofMinutes(1)));
    }

    @AfterAll
    static void dropKeyspace() {
        keyspace.close();
    }

    @Override
    protected Backend create(Path home) {
        keyspace.execute("TRUNCATE ladle_job_store");
        SingleThreadMetastore runs = new H2Metastore(home, Map.of());
        List<KeyValueStorage> opened = new ArrayList<>();
        return new Backend() {
            @Override
            public KeyValueStorage connect() {
                return keep(new CassandraStorageProvider().open(Wire.settings(keyspace.name(), Map.of())));
            }

            @Override
            public SingleThreadMetastore runs() {
                return runs;
            }

            @Override
            public JobStore open(KeyValueStorage storage, Clock clock) {
                return JobStore.shared(storage, runs, MasterKey.ofJobStore(home, Map.of()), clock);
            }

            @Override
            public JobStore losingReply(Clock clock) {
                Wire wire = (statement, session) -> {
                    ResultSet result = session.execute(statement);
                    if (statement instanceof BatchStatement) {
                        throw new DriverTimeoutException("Query timed out");
                    }
                    return result;
                };
                return open(keep(wire.to(keyspace.name(), Map.of("ladle.metastore.wait", "0"))), clock);
            }

            @Override
            public void close() {
                opened.forEach(KeyValueStorage::close);
                runs.close();
            }

            private KeyValueStorage keep(KeyValueStorage storage) {
                opened.add(storage);
                return storage;
            }
        };
    }
}
