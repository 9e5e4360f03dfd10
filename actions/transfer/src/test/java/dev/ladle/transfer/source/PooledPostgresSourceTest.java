package dev.ladle.transfer.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestPool;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Fixtures;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reads through PgBouncer in transaction mode. */
@Tag("servers")
class PooledPostgresSourceTest extends SourceBehaviourTest {
    private TestDatabase database;
    private TestPool pool;

    @Override
    ConnectionOptions start(Path directory) {
        database = TestDatabase.postgresql();
        pool = new TestPool(database);
        return ConnectionOptions.of(pool.url(), database.user(), database.password());
    }

    @Override
    void stop() {
        database.close();
    }

    @AfterEach
    void leavesNothingInThePool() {
        assertThat(pool.leftovers()).isEmpty();
    }

    @Test
    void aSchemaThatThePoolerDropsDoesNotLeadToAnotherTable() {
        execute("CREATE SCHEMA zoo", "CREATE TABLE zoo.birds AS SELECT 1 AS id");
        TableReadOptions birds = Fixtures.tableOptions("birds", 1);
        ConnectionOptions pooled =
                ConnectionOptions.of(pool.url() + "?currentSchema=zoo", database.user(), database.password());
        ConnectionOptions direct =
                ConnectionOptions.of(database.url() + "?currentSchema=zoo", database.user(), database.password());

        assertThatThrownBy(() -> Fixtures.rows(pooled, birds, site)).hasMessageContaining("currentSchema=zoo");
        assertThat(Fixtures.rows(direct, birds, site)).containsExactly("1");
    }
}
