package dev.ladle.metastore;

import static dev.ladle.metastore.SharedStoreTest.count;
import static dev.ladle.metastore.SharedStoreTest.increment;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresMetastoreTest {
    @TempDir
    Path home;

    @Test
    void lostConnectionsAreMadeAgain() throws Exception {
        try (TestDatabase database = TestDatabase.postgresql();
                SerialMetastore store = TestStore.on(database, home, SerialMetastore.DEFAULT_PATIENCE)) {
            increment(store);
            assertThat(store.looking(() -> count(store))).isOne();
            database.query("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                    + " WHERE datname = current_database() AND application_name = 'ladle-metastore'");
            increment(store);

            assertThat(store.looking(() -> count(store))).isEqualTo(2);
        }
    }

    @Test
    void aProcessThatStallsInATransactionLosesItAndBlocksNobody() {
        try (TestDatabase database = TestDatabase.postgresql();
                Metastore stalled = TestStore.on(database, home, Duration.ofSeconds(2));
                Metastore other = TestStore.on(database, home, SerialMetastore.DEFAULT_PATIENCE)) {
            assertThatThrownBy(() -> stalled.update(handle -> {
                        increment(stalled);
                        increment(other);
                    }))
                    .isInstanceOf(MetastoreException.class);

            assertThat(count(stalled)).isOne();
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
                        SerialMetastore.DEFAULT_PATIENCE)) {
            assertThatThrownBy(() -> count(store))
                    .hasMessageContaining(database.url())
                    .hasMessageContaining("password authentication failed")
                    .hasMessageNotContaining("marker");
        }
    }
}
