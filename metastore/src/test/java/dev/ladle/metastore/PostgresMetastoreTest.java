package dev.ladle.metastore;

import static dev.ladle.metastore.SharedStoreTest.count;
import static dev.ladle.metastore.SharedStoreTest.increment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestPool;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
class PostgresMetastoreTest {
    @TempDir
    Path home;

    @Test
    void lostConnectionsAreMadeAgain() throws Exception {
        try (TestDatabase database = TestDatabase.postgresql();
                SingleThreadMetastore store = TestStore.on(database, home, SingleThreadMetastore.DEFAULT_PATIENCE)) {
            increment(store);
            assertThat(store.onSnapshots(() -> count(store))).isOne();
            database.query("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                    + " WHERE datname = current_database() AND application_name = 'ladle-metastore'");
            increment(store);

            assertThat(store.onSnapshots(() -> count(store))).isEqualTo(2);
        }
    }

    @Test
    void aProcessThatStallsInATransactionLosesItAndBlocksNobody() {
        try (TestDatabase database = TestDatabase.postgresql();
                Metastore stalled = TestStore.on(database, home, Duration.ofSeconds(2));
                Metastore other = TestStore.on(database, home, SingleThreadMetastore.DEFAULT_PATIENCE)) {
            assertThatThrownBy(() -> stalled.update(session -> {
                        increment(stalled);
                        increment(other);
                    }))
                    .isInstanceOf(MetastoreException.class);

            assertThat(count(stalled)).isOne();
        }
    }

    @Test
    void worksBehindPgBouncerAndLeavesNothingInThePool() {
        try (TestDatabase database = TestDatabase.postgresql()) {
            database.execute("ALTER DATABASE " + database.name() + " SET default_transaction_isolation = serializable");
            TestPool pool = new TestPool(database);
            PostgresMetastore.Login login = new PostgresMetastore.Login(
                    pool.url(), Optional.of(database.user()), Optional.of(database.password()));
            IntStream.range(0, 3).parallel().forEach(process -> {
                try (SingleThreadMetastore store =
                        new PostgresMetastore(login, home, Map.of(), SingleThreadMetastore.DEFAULT_PATIENCE)) {
                    for (int round = 0; round < 10; round++) {
                        increment(store);
                        store.notifyChange();
                        assertThat(store.lastNotification()).isNotEqualTo("0");
                        assertThat(looked(store)).isGreaterThan(round);
                    }
                }
            });

            try (Metastore direct = TestStore.on(database, home, SingleThreadMetastore.DEFAULT_PATIENCE)) {
                assertThat(count(direct)).isEqualTo(30);
            }
            assertThat(pool.leftovers()).isEmpty();
        }
    }

    @Test
    void afterAnOutageOthersGetTimeToShowThatTheyLive() {
        ProcessId far = new ProcessId("elsewhere", 1, "any");
        try (TestDatabase database = TestDatabase.postgresql();
                SingleThreadMetastore store = TestStore.on(database, home, SingleThreadMetastore.DEFAULT_PATIENCE);
                SingleThreadMetastore restartedServer =
                        TestStore.on(database, home, SingleThreadMetastore.DEFAULT_PATIENCE)) {
            increment(store);
            database.execute("INSERT INTO ladle.heartbeat VALUES ('" + far.stored() + "', now() - interval '2 min')");
            assertThat(store.dead(far)).isTrue();
            assertThatThrownBy(() -> store.update(session -> session.execute("SELECT 1 / 0")))
                    .isInstanceOf(MetastoreException.class);
            assertThat(store.dead(far)).as("after a failure that is no outage").isTrue();

            database.query("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                    + " WHERE datname = current_database() AND application_name = 'ladle-metastore'");
            store.keepAlive(ProcessId.current());
            restartedServer.expectLongUse();

            assertThat(store.dead(far)).isFalse();
            assertThat(restartedServer.dead(far)).isFalse();
        }
    }

    private static long looked(SingleThreadMetastore store) {
        try {
            return store.onSnapshots(() -> count(store));
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void aWrongPasswordIsAnErrorThatDoesNotShowIt() {
        try (TestDatabase database = TestDatabase.postgresql();
                Metastore store = new PostgresMetastore(
                        new PostgresMetastore.Login(
                                database.url() + "?password=marker", Optional.of(database.user()), Optional.empty()),
                        home,
                        Map.of(),
                        SingleThreadMetastore.DEFAULT_PATIENCE)) {
            assertThatThrownBy(() -> count(store))
                    .hasMessageContaining(database.url())
                    .hasMessageContaining("password authentication failed")
                    .hasMessageNotContaining("marker");
        }
    }
}
