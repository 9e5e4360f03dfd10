package dev.ladle.cassandra.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.NoNodeAvailableException;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.Statement;
import dev.ladle.metastore.H2Metastore;
import dev.ladle.metastore.MasterKey;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.ProcessId;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.KeyValueNamespace;
import dev.ladle.metastore.jobs.KeyValueStorage;
import dev.ladle.metastore.jobs.LeaseRequest;
import dev.ladle.testing.Servers;
import dev.ladle.testing.TestKeyspace;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only Cassandra can do to a store: lose a request or its reply, deliver one late, or read weakly. */
@Tag("servers")
class CassandraKeyValueStorageTest {
    private static TestKeyspace keyspace;
    private static KeyValueStorage rival;

    private final KeyValueNamespace namespace =
            new KeyValueNamespace(UUID.randomUUID().toString(), true);

    @BeforeAll
    static void letTheStoreCreateItsKeyspace() {
        keyspace = TestKeyspace.create();
        keyspace.execute("DROP KEYSPACE " + keyspace.name());
        rival = Wire.CLEAR.to(keyspace.name(), Map.of());
        rival.get(new KeyValueNamespace("any", true), "any");
    }

    @AfterAll
    static void dropKeyspace() {
        rival.close();
        keyspace.close();
    }

    @Test
    void aKeyspaceGetsThreeReplicasInEachDataCentreThatHasThem() {
        assertThat(keyspace.rows("SELECT replication, durable_writes FROM system_schema.keyspaces"
                        + " WHERE keyspace_name = '" + keyspace.name() + "'"))
                .containsExactly(
                        "{'class':'org.apache.cassandra.locator.NetworkTopologyStrategy','datacenter1':'1'}|true");
        assertThat(CassandraStoreSchemaCreator.replication(List.of("west", "it's", "west", "west", "it's", "west")))
                .isEqualTo("{'class': 'NetworkTopologyStrategy', 'it''s': 2, 'west': 3}");
    }

    @Test
    void aWriteWhoseReplyIsLostCountsOnceThoughOthersFollowIt() {
        timeOutOnce(batch -> {
            keyspace.session().execute(batch);
            append(rival, "r");
        });
        assertThat(rival.get(namespace, "log")).contains("mr");
    }

    @Test
    void aWriteThatIsLostIsSentAgain() {
        timeOutOnce(batch -> {});
        assertThat(rival.get(namespace, "log")).contains("m");
    }

    @Test
    void aWriteThatIsLostAndOvertakenIsWorkedOutAnewAndItsLateArrivalChangesNothing() {
        List<Statement<?>> delayed = new ArrayList<>();
        timeOutOnce(batch -> {
            delayed.add(batch);
            append(rival, "r");
        });
        assertThat(keyspace.session().execute(delayed.get(0)).wasApplied()).isFalse();
        assertThat(rival.get(namespace, "log")).contains("rm");
    }

    @Test
    void aWriterWhoseLeaseIsTakenBetweenItsCheckAndItsWriteIsFenced(@TempDir Path home) {
        LeaseRequest claim =
                new LeaseRequest("mine", namespace.name(), Optional.empty(), ProcessId.current(), "", Duration.ZERO);
        try (H2Metastore runs = new H2Metastore(home, Map.of())) {
            JobStore other = JobStore.shared(rival, runs, MasterKey.ofJobStore(home, Map.of()), Clock.systemUTC());
            other.leases().acquire(claim);
            Wire stalling = beforeFirstWrite(batch -> other.leases()
                    .acquire(new LeaseRequest(
                            "theirs", namespace.name(), Optional.empty(), claim.owner(), "", Duration.ZERO)));
            try (KeyValueStorage storage = stalling.to(keyspace.name(), Map.of())) {
                JobStore mine = JobStore.shared(storage, runs, MasterKey.ofJobStore(home, Map.of()), Clock.systemUTC());

                assertThatThrownBy(() -> mine.atomically(() -> {
                            mine.leases().require("mine");
                            return append(storage, "m");
                        }))
                        .hasMessageContaining("another took over");
            }
        }
        assertThat(rival.get(namespace, "log")).isEmpty();
    }

    @Test
    void aShortOutageIsWaitedOutAndALongOneExplained() {
        AtomicInteger failures = new AtomicInteger(3);
        Wire down = (statement, session) -> {
            if (failures.getAndDecrement() > 0) {
                throw new NoNodeAvailableException();
            }
            return session.execute(statement);
        };
        try (KeyValueStorage patient = down.to(keyspace.name(), Map.of());
                KeyValueStorage hasty = down.to(keyspace.name(), Map.of("ladle.metastore.wait", "0"))) {
            append(patient, "m");
            failures.set(1);
            assertThatThrownBy(() -> append(hasty, "h"))
                    .isInstanceOf(MetastoreException.class)
                    .hasMessageContainingAll("job store in keyspace " + keyspace.name(), "No node was available");
        }
        assertThat(rival.get(namespace, "log")).contains("m");
    }

    @Test
    void weakLevelsReachJobsAndPasswordsButNotCursorsOrLeases(@TempDir Path home) {
        List<String> levels = new ArrayList<>();
        Wire watching = (statement, session) -> {
            levels.add(statement.getConsistencyLevel()
                    + (statement instanceof BatchStatement ? " if " + statement.getSerialConsistencyLevel() : ""));
            return session.execute(statement);
        };
        try (H2Metastore runs = new H2Metastore(home, Map.of());
                KeyValueStorage storage = watching.to(
                        keyspace.name(),
                        Map.of(
                                "sqoop.job.storage.read.consistency.level", "local_one",
                                "sqoop.job.storage.write.consistency.level", "ONE"))) {
            JobStore store = JobStore.shared(storage, runs, MasterKey.ofJobStore(home, Map.of()), Clock.systemUTC());
            store.cursors().set("cursor", "1");
            store.leases().release("none");
            assertThat(levels).startsWith("SERIAL").containsOnly("SERIAL", "QUORUM", "QUORUM if SERIAL");
            levels.clear();
            store.cursors().find("cursor");
            store.commits().pendingCleanup();
            assertThat(levels).containsExactly("SERIAL", "SERIAL");

            store.secrets().set("name", "first");
            store.secrets().set("name", "second");
            store.all();
            assertThat(levels).endsWith("ONE if SERIAL", "LOCAL_ONE");
        }
    }

    @Test
    void twoOfTheLargestEntriesFitOneWriteAndALargerOneIsRefused() {
        String largest = "x".repeat(CassandraKeyValueStorage.LARGEST_ENTRY);
        rival.atomically(() -> {
            rival.put(namespace, "one", largest);
            rival.put(namespace, "two", largest);
            return true;
        });
        assertThat(rival.get(namespace, "two").map(String::length)).contains(largest.length());
        assertThatThrownBy(() -> rival.put(namespace, "three", largest + "x"))
                .hasMessageContainingAll("'three'", "ladle.cursor.compared-rows");
    }

    @Test
    void aLoginAndTlsComeFromTheSettings() {
        Map<String, String> guarded = Map.of(
                "sqoop.cassandra.port", variable("CASSANDRA_TLS_PORT"),
                "sqoop.cassandra.username", variable("CASSANDRA_USER"),
                "sqoop.cassandra.password", variable("CASSANDRA_PASSWORD"),
                "sqoop.cassandra.truststore", variable("CASSANDRA_TRUSTSTORE"),
                "sqoop.cassandra.truststore.password", variable("CASSANDRA_TRUSTSTORE_PASSWORD"));
        try (KeyValueStorage storage = Wire.CLEAR.to(keyspace.name(), guarded)) {
            append(storage, "m");
        }
        assertThat(rival.get(namespace, "log")).contains("m");
    }

    private static String variable(String name) {
        return Servers.variable("cassandra", name);
    }

    /** Appends {@code m}. The first batch is handed over instead of being sent, and then times out. */
    private void timeOutOnce(Consumer<Statement<?>> meanwhile) {
        Wire wire = beforeFirstWrite(meanwhile.andThen(batch -> {
            throw new DriverTimeoutException("Query timed out");
        }));
        try (KeyValueStorage storage = wire.to(keyspace.name(), Map.of())) {
            append(storage, "m");
        }
    }

    private static Wire beforeFirstWrite(Consumer<Statement<?>> disturbance) {
        AtomicBoolean struck = new AtomicBoolean();
        return (statement, session) -> {
            if (statement instanceof BatchStatement && !struck.getAndSet(true)) {
                disturbance.accept(statement);
            }
            return session.execute(statement);
        };
    }

    private boolean append(KeyValueStorage storage, String mark) {
        return storage.atomically(() -> {
            storage.put(namespace, "log", storage.get(namespace, "log").orElse("") + mark);
            return true;
        });
    }
}
