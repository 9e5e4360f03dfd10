package dev.ladle.transfer.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestDatabase.Kind;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.database.column.TimeConversions;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.work.TestSite;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DatabaseSnapshotTest {
    @TempDir
    Path directory;

    private TestDatabase database;
    private TestSite site;

    private void create(Kind kind, String... tables) {
        database = TestDatabase.create(kind);
        site = new TestSite(directory);
        List<String> statements = new ArrayList<>();
        for (String table : tables) {
            statements.add("CREATE TABLE " + table + " (id int PRIMARY KEY, v int)");
            statements.add("INSERT INTO " + table + " VALUES (1, 1), (2, 2), (3, 3), (4, 4)");
        }
        database.execute(statements.toArray(String[]::new));
    }

    @AfterEach
    void drop() {
        database.close();
    }

    /** On MySQL one connection watches for DDL, if there are two or more. */
    private DatabaseSnapshot open(int readers) {
        int connections = database.kind() == Kind.MYSQL ? readers + 1 : readers;
        return DatabaseSnapshot.open(
                Fixtures.options(database), ReadThrottle.ofSessions(connections), Optional.empty(), site);
    }

    private List<String> read(DatabaseSnapshot snapshot, String table) {
        try (SourceSnapshotSession session = snapshot.table(Fixtures.tableOptions(table, 4))) {
            return readAll(session, (split, reader) -> Fixtures.lines(reader, split.columns()));
        }
    }

    private List<String> readAll(SourceSnapshotSession session, KeyRangeSplit.Task<List<String>> task) {
        try {
            return session
                    .readTogether(session.splits(SqlRowCondition.ALL, List.of()), site, task)
                    .orElseThrow()
                    .stream()
                    .flatMap(List::stream)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void assertWhole(DatabaseSnapshot snapshot, String table) {
        assertThat(read(snapshot, table)).containsExactly("1|1", "2|2", "3|3", "4|4");
    }

    private void assertLost(DatabaseSnapshot snapshot, String... tables) {
        for (String table : tables) {
            assertThatThrownBy(() -> read(snapshot, table), table)
                    .isInstanceOf(SnapshotLostException.class)
                    .hasMessageContaining(table);
        }
    }

    @OnDatabases(
            h2 = true,
            with = {"1", "3"})
    void moreThreadsThanConnectionsAllSeeTheSnapshot(Kind kind, int connections) {
        create(kind, "a", "b");
        try (DatabaseSnapshot snapshot = open(connections)) {
            assertThat(snapshot.readers()).isEqualTo(connections);
            assertThat(snapshot.isOneMoment()).isEqualTo(kind != Kind.H2);
            if (kind != Kind.H2) {
                database.execute("DELETE FROM a", "UPDATE b SET v = 0");
            }
            assertThatThrownBy(() -> read(snapshot, "missing")).hasMessageContaining("Cannot open the table missing");
            IntStream.range(0, 8)
                    .mapToObj(n -> CompletableFuture.runAsync(
                            () -> assertWhole(snapshot, n % 2 == 0 ? "a" : "b"), work -> new Thread(work).start()))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    @OnDatabases(h2 = true)
    void idleConnectionsHelpWithOneTableAndKeepNoLock(Kind kind) {
        create(kind, "a");
        CyclicBarrier together = new CyclicBarrier(4);
        try (DatabaseSnapshot snapshot = open(4)) {
            try (SourceSnapshotSession session = snapshot.table(Fixtures.tableOptions("a", 4))) {
                assertThat(readAll(session, (split, reader) -> {
                            try {
                                together.await(60, TimeUnit.SECONDS);
                            } catch (Exception e) {
                                throw new IOException(e);
                            }
                            return Fixtures.lines(reader, split.columns());
                        }))
                        .hasSize(4);
            }
            database.execute(kind == Kind.MARIADB ? "DROP TABLE a NOWAIT" : "DROP TABLE a");
        }
    }

    @OnDatabases
    void aHelperThatQueuesBehindDdlDoesNotHoldUpTheTable(Kind kind) throws InterruptedException {
        create(kind, "a");
        String waiting = kind == Kind.POSTGRESQL
                ? "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
                : "SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() AND state LIKE '%metadata lock'";
        CompletableFuture<?> ddl;
        try (DatabaseSnapshot snapshot = open(3)) {
            try (SourceSnapshotSession session = snapshot.table(Fixtures.tableOptions("a", 4))) {
                ddl = CompletableFuture.runAsync(() -> database.execute("DROP TABLE a"));
                while (database.query(waiting).isEmpty()) {
                    Thread.sleep(10);
                }
                assertThat(readAll(session, (split, reader) -> Fixtures.lines(reader, split.columns())))
                        .hasSize(4);
            }
        }
        ddl.join();
    }

    @OnDatabases
    void aTableThatChangedAfterTheSnapshotIsLostAndTheOthersAreNot(Kind kind) throws InterruptedException {
        create(kind, "kept", "truncated", "retyped", "widened", "narrowed", "renamed", "remade", "swapped");
        if (kind != Kind.POSTGRESQL) {
            // These servers tell two tables with the same columns apart only by the second of their creation.
            Thread.sleep(1100);
        }
        database.execute("CREATE TABLE shadow (id int PRIMARY KEY, v int)");
        try (DatabaseSnapshot snapshot = open(1)) {
            database.execute(
                    "TRUNCATE TABLE truncated",
                    kind == Kind.POSTGRESQL
                            ? "ALTER TABLE retyped ALTER v TYPE bigint"
                            : "ALTER TABLE retyped MODIFY v bigint",
                    "ALTER TABLE widened ADD w int DEFAULT 7",
                    "ALTER TABLE narrowed DROP COLUMN v",
                    "ALTER TABLE renamed RENAME COLUMN v TO w",
                    "ALTER TABLE remade DROP COLUMN v",
                    "ALTER TABLE remade ADD v int",
                    "ALTER TABLE swapped RENAME TO former",
                    "ALTER TABLE shadow RENAME TO swapped",
                    "CREATE TABLE added (id int PRIMARY KEY)");
            assertLost(
                    snapshot, "truncated", "retyped", "widened", "narrowed", "renamed", "remade", "swapped", "added");
            assertWhole(snapshot, "kept");
        }
    }

    @Test
    @Tag("servers")
    void onlyANewPartitionLeavesItsTableReadable() {
        create(Kind.POSTGRESQL, "loose");
        for (String table : List.of("grown", "emptied", "detached", "attached", "dropped")) {
            database.execute(
                    "CREATE TABLE " + table + " (id int PRIMARY KEY, v int) PARTITION BY RANGE (id)",
                    "CREATE TABLE " + table + "_1 PARTITION OF " + table + " FOR VALUES FROM (5) TO (9)");
        }
        database.execute(
                "CREATE TABLE grown_0 PARTITION OF grown FOR VALUES FROM (0) TO (5)", "INSERT INTO grown TABLE loose");
        try (DatabaseSnapshot snapshot = open(2)) {
            database.execute(
                    "CREATE TABLE grown_2 PARTITION OF grown FOR VALUES FROM (9) TO (20)",
                    "INSERT INTO grown VALUES (10, 10)",
                    "TRUNCATE emptied_1",
                    "ALTER TABLE detached DETACH PARTITION detached_1",
                    "ALTER TABLE attached ATTACH PARTITION loose FOR VALUES FROM (0) TO (5)",
                    "DROP TABLE dropped_1");
            assertLost(snapshot, "emptied", "detached", "attached", "dropped");
            assertWhole(snapshot, "grown");
        }
    }

    @OnDatabases(with = {"1", "3"})
    void aReaderThatIsClosedEarlyKeepsItsSnapshot(Kind kind, int connections) {
        create(kind, "a");
        database.execute(
                "CREATE TABLE big (id int PRIMARY KEY, v text)",
                "INSERT INTO big SELECT n, repeat('x', 10000) FROM (" + Fixtures.series(2000) + ") numbers");
        try (DatabaseSnapshot snapshot = open(connections)) {
            database.execute("DELETE FROM a");
            for (int mappers : List.of(1, 3)) {
                try (SourceSnapshotSession session = snapshot.table(Fixtures.tableOptions("big", mappers))) {
                    assertThatThrownBy(() -> readAll(session, (split, reader) -> {
                                try (reader) {
                                    reader.next(new Row(2));
                                    throw new IOException("disk full");
                                }
                            }))
                            .hasMessageContaining("disk full");
                }
                assertWhole(snapshot, "a");
            }
        }
    }

    @OnDatabases
    void theSnapshotLastsUntilItsLastConnectionIsGone(Kind kind) throws SQLException, InterruptedException {
        create(kind, "a");
        try (DatabaseSnapshot snapshot = open(2)) {
            database.execute("DELETE FROM a");
            try (SourceSnapshotSession one = snapshot.table(Fixtures.tableOptions("a", 1))) {
                assertWhole(snapshot, "a");
                kill(one);
                assertThatThrownBy(() -> one.count(SqlRowCondition.ALL)).isInstanceOf(SnapshotLostException.class);
            }
            assertWhole(snapshot, "a");
        }
        try (DatabaseSnapshot snapshot = open(1)) {
            try (SourceSnapshotSession only = snapshot.table(Fixtures.tableOptions("a", 1))) {
                kill(only);
            }
            assertLost(snapshot, "a");
        }
    }

    private void kill(SourceSnapshotSession session) throws SQLException {
        boolean postgresql = database.kind() == Kind.POSTGRESQL;
        String id = session.database()
                .strings(postgresql ? "SELECT pg_backend_pid()" : "SELECT CONNECTION_ID()")
                .get(0);
        database.execute(postgresql ? "SELECT pg_terminate_backend(" + id + ", 30000)" : "KILL " + id);
    }

    @OnDatabases
    void theClockIsThatOfTheSnapshot(Kind kind) {
        create(kind);
        database.execute("CREATE TABLE stamps (at " + (kind == Kind.POSTGRESQL ? "timestamp" : "datetime") + "(6))");
        try (DatabaseSnapshot snapshot = open(2)) {
            database.execute("INSERT INTO stamps VALUES (LOCALTIMESTAMP(6))");
            try (SourceSnapshotSession first = snapshot.table(Fixtures.tableOptions("stamps", 1));
                    SourceSnapshotSession second = snapshot.table(Fixtures.tableOptions("stamps", 1))) {
                assertThat(second.now("at")).isEqualTo(first.now("at"));
                assertThat(TimeConversions.parse(second.now("at")))
                        .isBefore(TimeConversions.parse(
                                database.query("SELECT at FROM stamps").get(0)));
            }
        }
    }

    @OnDatabases(h2 = true)
    void readsRowsByCompositeKeys(Kind kind) throws SQLException {
        create(kind);
        database.execute(
                "CREATE TABLE pairs (a int, b varchar(20), v int, PRIMARY KEY (a, b))",
                "INSERT INTO pairs SELECT n, concat('it''s ', n), n FROM (" + Fixtures.series(20_000) + ") numbers");
        List<Row> keys = new ArrayList<>();
        for (int n = 1; n <= 1000; n++) {
            Row key = new Row(2);
            key.add(Integer.toString(n));
            key.add("it's " + (n % 400 == 0 ? n : 0));
            keys.add(key);
        }
        try (DatabaseSnapshot snapshot = open(1);
                SourceSnapshotSession session = snapshot.table(Fixtures.tableOptions("pairs", 1))) {
            List<String> key = session.primaryKey();
            assertThat(Fixtures.lines(
                            session.readByKeys(key, keys), session.schema().columns()))
                    .containsExactlyInAnyOrder("400|it's 400|400", "800|it's 800|800");
            assertThat(Fixtures.lines(
                            session.readByKeys(key, List.of()), session.schema().columns()))
                    .isEmpty();
            if (kind.speaksMySql()) {
                assertThat(session.database().rows("SHOW STATUS LIKE 'Handler_read_key'", row -> row.getInt(2)))
                        .singleElement()
                        .matches(lookups -> lookups >= keys.size());
            } else if (kind == Kind.POSTGRESQL) {
                assertThat(session.database()
                                .strings("SELECT seq_scan FROM pg_stat_xact_user_tables WHERE relname = 'pairs'"))
                        .containsExactly("0");
            }
        }
    }
}
