package dev.ladle.transfer.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.Eventually;
import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.database.SteeredSite;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.work.TestSite;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.io.TempDir;

class ReadingFaultTest {
    @TempDir
    Path directory;

    /** Far more than socket buffers hold, or than the heap could: it can only be read as a stream. */
    private static TableReadOptions endless(TestDatabase.Kind kind) {
        return TableReadOptions.ofQuery(
                kind == TestDatabase.Kind.POSTGRESQL
                        ? "SELECT repeat('x', 100000) AS v, generate_series(1, 1000000) AS n"
                        : "SELECT REPEAT('x', 100000) AS v, n FROM (" + Fixtures.series(100_000) + ") numbers");
    }

    @OnDatabases(with = {"true", "false"})
    void wideRowsStreamAndACutConnectionIsAnErrorAndNoEnd(TestDatabase.Kind kind, String bulk) throws Exception {
        TestSite site = new TestSite(directory);
        try (TestDatabase database = TestDatabase.create(kind);
                SourceSnapshotSession source = SourceSnapshotSession.open(
                        Fixtures.options(database, Map.of("ladle.bulk", bulk)), endless(kind), site);
                RowReader reader =
                        source.splits(SqlRowCondition.ALL, List.of()).get(0).open(site)) {
            Row row = new Row(2);
            for (int number = 1; number <= 50; number++) {
                assertThat(reader.next(row)).isTrue();
                assertThat(row.text(1)).isEqualTo(Integer.toString(number));
            }
            if (kind == TestDatabase.Kind.POSTGRESQL) {
                database.query(
                        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'ladle-reader'");
            } else {
                sessions(database, "%REPEAT%").forEach(id -> database.execute("KILL " + id));
            }
            assertThatThrownBy(() -> {
                        while (reader.next(row)) {
                            assertThat(row.length(0)).isEqualTo(100_000);
                        }
                    })
                    .hasMessageMatching("Cannot read the query after \\d+ rows .*");
        }
    }

    @OnDatabases(with = {"true", "false"})
    void aReaderThatIsClosedEarlyDoesNotReadTheRest(TestDatabase.Kind kind, String bulk) throws Exception {
        TestSite site = new TestSite(directory);
        try (TestDatabase database = TestDatabase.create(kind)) {
            try (SourceSnapshotSession source = SourceSnapshotSession.open(
                            Fixtures.options(database, Map.of("ladle.bulk", bulk)), endless(kind), site);
                    RowReader reader =
                            source.splits(SqlRowCondition.ALL, List.of()).get(0).open(site)) {
                assertThat(reader.next(new Row(2))).isTrue();
            }
            Eventually.holds(
                    "the query has stopped",
                    () -> sessions(database, "%100000)%").isEmpty());
        }
    }

    @OnDatabases
    void cancellingStopsAQueryOnTheServer(TestDatabase.Kind kind) throws Exception {
        String sleeper = kind == TestDatabase.Kind.POSTGRESQL
                ? "SELECT 1 AS n FROM pg_sleep(600)"
                : "SELECT n FROM (SELECT sleep(600) AS n UNION SELECT 2) s";
        SteeredSite site = new SteeredSite(directory, getClass().getClassLoader());
        try (TestDatabase database = TestDatabase.create(kind)) {
            CompletableFuture<List<String>> reading = CompletableFuture.supplyAsync(
                    () -> Fixtures.rows(Fixtures.options(database), TableReadOptions.ofQuery(sleeper), site));
            Eventually.holds(
                    "the query runs",
                    () -> !sessions(
                                    database,
                                    kind == TestDatabase.Kind.POSTGRESQL ? "COPY%sleep(600)%" : "%sleep(600)%")
                            .isEmpty());
            site.cancel();
            assertThatThrownBy(reading::join).hasMessageEndingWith("cancelled.");
            Eventually.holds(
                    "the query has stopped",
                    () -> sessions(database, "%sleep(600)%").isEmpty());
        }
    }

    /** The other sessions whose running statement is like the pattern. */
    private static List<String> sessions(TestDatabase database, String pattern) {
        return database.query(
                database.kind() == TestDatabase.Kind.POSTGRESQL
                        ? "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND query LIKE '"
                                + pattern + "'"
                        : "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID() AND info LIKE '"
                                + pattern + "'");
    }
}
