package dev.ladle.testing.jobs;

import dev.ladle.metastore.PostgresMetastore;
import dev.ladle.metastore.SingleThreadMetastore;
import dev.ladle.testing.TestDatabase;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class PostgresJobStoreTest extends JobStoreSuite {
    private static TestDatabase database;

    @BeforeAll
    static void createDatabase() {
        database = TestDatabase.postgresql();
    }

    @AfterAll
    static void dropDatabase() {
        database.close();
    }

    @Override
    protected Backend create(Path home) {
        PostgresMetastore.Login login = new PostgresMetastore.Login(
                database.url(), Optional.of(database.user()), Optional.of(database.password()));
        return new SqlBackend(
                () -> new PostgresMetastore(login, home, Map.of(), SingleThreadMetastore.DEFAULT_PATIENCE),
                () -> database.execute(
                        "DELETE FROM ladle.job_entry", "DELETE FROM ladle.data_key", "DELETE FROM ladle.run"));
    }
}
