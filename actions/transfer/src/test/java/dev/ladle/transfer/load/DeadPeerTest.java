package dev.ladle.transfer.load;

import static dev.ladle.testing.FreezingRelay.afterBytes;
import static dev.ladle.testing.FreezingRelay.afterText;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitState;
import dev.ladle.testing.FreezingRelay;
import dev.ladle.testing.FreezingRelay.Outage;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestDriver;
import dev.ladle.testing.TestPool;
import dev.ladle.transfer.commit.TestCommits;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.database.postgresql.PostgresDialect;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.Scan;
import dev.ladle.transfer.pipeline.Source;
import dev.ladle.transfer.pipeline.Split;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.source.TableReadOptions;
import dev.ladle.transfer.work.TestSite;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import org.h2.tools.Server;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A database that stops answering ends a transfer, and one that is only slow does not. */
@Tag("servers")
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class DeadPeerTest {
    private static final String GAVE_UP = "the database has stopped answering";
    private static final int MEGABYTE = 1 << 20;
    private static final int DEFAULT_POOL_SIZE = 20;

    private TestSite site;
    private TestDatabase database;

    @BeforeEach
    void createSite(@TempDir Path directory) {
        site = new TestSite(directory);
    }

    @AfterEach
    void drop() {
        database.close();
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, ONE_CONNECTION, true, is not working for this one",
        "POSTGRESQL, ONE_CONNECTION, false, is not working for this one",
        "POSTGRESQL, ALL_REFUSED, true, does not answer a new connection",
        "MARIADB, ONE_CONNECTION, true, is not working for this one",
        "MYSQL, ONE_CONNECTION, true, is not working for this one",
        "MARIADB, ALL_REFUSED, true, does not answer a new connection"
    })
    void anImportGivesUpAndSaysWhatItWaitedFor(TestDatabase.Kind kind, Outage outage, String bulk, String finding)
            throws IOException {
        database = TestDatabase.create(kind);
        try (FreezingRelay relay = new FreezingRelay(database.url(), outage, afterBytes(MEGABYTE))) {
            assertThatThrownBy(() -> read(options(relay.url(), Map.of("ladle.bulk", bulk)), manyRows()))
                    .hasMessageContainingAll(GAVE_UP, "for the rows of a query", finding);
            assertThat(site.messages()).anyMatch(message -> message.startsWith("No answer from " + relay.url()));
        }
    }

    @Test
    void aServerThatAnswersNoLoginIsGivenUpWhateverItsDialect() throws IOException {
        database = TestDatabase.postgresql();
        try (FreezingRelay relay = new FreezingRelay(database.url(), Outage.ALL_SILENT, afterText("frozen"));
                Database session = Database.connect(unknownDialect(relay.url(), "3"), site)) {
            assertThatThrownBy(() -> session.strings("SELECT 'frozen'"))
                    .hasMessageContainingAll(GAVE_UP, "does not answer a new connection");
        }
    }

    /** H2's driver ignores JDBC's request to abort. */
    @Test
    void aWaitEndsWithoutTheDriversHelp() throws IOException, SQLException {
        database = TestDatabase.h2();
        Server server = Server.createTcpServer("-tcpPort", "0").start();
        try (FreezingRelay relay = new FreezingRelay(
                        "jdbc:tcp://127.0.0.1:" + server.getPort() + "/", Outage.ALL_REFUSED, afterBytes(MEGABYTE));
                Database session = Database.connect(
                        options(database.url().replace("jdbc:h2:", relay.url().replace("jdbc:", "jdbc:h2:"))), site)) {
            assertThatThrownBy(() -> session.strings("SELECT REPEAT('x', 1000) FROM SYSTEM_RANGE(1, 10000)"))
                    .hasMessageContaining(GAVE_UP);
        } finally {
            server.stop();
        }
    }

    @Test
    void aStuckSessionIsNoticedBehindAPooler() throws IOException {
        database = TestDatabase.postgresql();
        try (FreezingRelay relay =
                new FreezingRelay(new TestPool(database).url(), Outage.ONE_CONNECTION, afterBytes(MEGABYTE))) {
            assertThatThrownBy(() -> read(options(relay.url()), manyRows())).hasMessageContaining(GAVE_UP);
        }
    }

    /** PgBouncer speaks TLS here, and closing a TLS socket waits for the thread that is writing to it. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anExportThatCannotSendGivesUpAndChangesNothing(boolean overTls) throws IOException {
        database = TestDatabase.postgresql().execute("CREATE TABLE t (filler text)");
        String url = overTls ? new TestPool(database).url() : database.url();
        // Each record is more than the sockets' buffers hold.
        String[] lines = Collections.nCopies(2, "x".repeat(12 * MEGABYTE)).toArray(String[]::new);
        try (FreezingRelay relay = new FreezingRelay(url, Outage.ALL_REFUSED, afterBytes(MEGABYTE))) {
            Exports exports =
                    new Exports(site, options(relay.url(), Map.of("sslmode", overTls ? "require" : "disable")));
            TestCommits journal = new TestCommits();

            assertThatThrownBy(() -> exports.run(exports.plan(TargetTable.ofTable("t"), lines), site, journal))
                    .hasMessageContainingAll(GAVE_UP, "a batch of records");
            assertThat(journal.commits()).extracting(CommitRecord::state).containsExactly(CommitState.FAILED);
        }
        assertThat(database.query("SELECT 1 FROM t")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, COMMIT, false", "POSTGRESQL, COMMIT, true", "MARIADB, XA COMMIT, false"})
    void anExportWhosePeerDiesAtCommitIsUnknown(TestDatabase.Kind kind, String commit, boolean remote)
            throws IOException {
        database = TestDatabase.create(kind).execute("CREATE TABLE t (id int)");
        try (FreezingRelay relay = new FreezingRelay(database.url(), Outage.ALL_REFUSED, afterText(commit))) {
            Exports exports = new Exports(site, options(relay.url()));
            TestCommits journal = new TestCommits();

            assertThatThrownBy(() -> exports.run(
                            exports.plan(TargetTable.ofTable("t"), "1"), remote ? exports.remote() : site, journal))
                    .hasMessageContainingAll(GAVE_UP, "It is unknown whether commit");
            assertThat(journal.commits()).extracting(CommitRecord::state).containsExactly(CommitState.UNKNOWN);
        }
    }

    @Test
    void anExportThatLosesOnlyTheAnswerToCommitIsSettled() throws IOException {
        database = TestDatabase.postgresql().execute("CREATE TABLE t (id int)");
        try (FreezingRelay relay = new FreezingRelay(database.url(), Outage.ONE_CONNECTION, afterText("COMMIT"))) {
            assertThat(new Exports(site, options(relay.url())).run("t", "1")).isOne();
            assertThat(site.messages()).anyMatch(message -> message.contains("for the answer to COMMIT"));
        }
        assertThat(database.query("SELECT id FROM t")).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct", "pooled", "unknown dialect"})
    void aSlowQueryIsReportedAndLeftAlone(String route) {
        database = TestDatabase.postgresql();
        ConnectionOptions options = switch (route) {
            case "direct" -> options(database.url());
            case "pooled" -> options(new TestPool(database).url());
            default -> unknownDialect(database.url(), "15");
        };

        assertThat(read(options, "SELECT 1 AS n FROM pg_sleep(2)")).containsExactly("1");
        assertThat(site.messages()).isNotEmpty().allMatch(message -> message.startsWith("No answer from"));
    }

    @Test
    void anExportToMySqlGivesUpWhileItsSecondThreadSends() throws IOException {
        database = TestDatabase.mysql().execute("CREATE TABLE t (filler text)");
        String[] lines = Collections.nCopies(4000, "x".repeat(1000)).toArray(String[]::new);
        try (FreezingRelay relay = new FreezingRelay(database.url(), Outage.ALL_REFUSED, afterBytes(MEGABYTE))) {
            assertThatThrownBy(() -> new Exports(site, options(relay.url())).run("t", lines))
                    .hasMessageContainingAll(GAVE_UP, "a batch of records");
        }
        assertThat(database.query("SELECT 1 FROM t")).isEmpty();
    }

    /** A check whose login queued for a session would take a busy pool for a dead server. */
    @Test
    void aLoginNeedsNoSessionOfAFullPool() throws SQLException {
        database = TestDatabase.postgresql();
        String url = new TestPool(database).url();
        List<Connection> clients = new ArrayList<>();
        try {
            while (clients.size() < DEFAULT_POOL_SIZE) {
                Connection client = DriverManager.getConnection(url, database.user(), database.password());
                clients.add(client);
                client.setAutoCommit(false);
                client.createStatement().execute("SELECT 1");
            }
            try (Connection check = new PostgresDialect().connector().connect(options(url), site)) {
                assertThat(check.isClosed()).isFalse();
            }
        } finally {
            for (Connection client : clients) {
                client.close();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"MARIADB", "MYSQL"})
    void aSlowQueryInTheProcessListIsLeftAlone(TestDatabase.Kind kind) {
        database = TestDatabase.create(kind);

        assertThat(read(options(database.url()), "SELECT SLEEP(2) AS n")).containsExactly("0");
        assertThat(site.messages()).isNotEmpty().allMatch(message -> message.endsWith("is working on it."));
    }

    @Test
    void aServerThatTurnsLoginsAwayIsNotDead() throws SQLException {
        database = TestDatabase.postgresql();
        try (Database session = Database.connect(options(database.url()), site);
                TestDatabase other = TestDatabase.postgresql()) {
            other.execute("ALTER DATABASE " + database.name() + " ALLOW_CONNECTIONS false");

            assertThat(session.strings("SELECT 1 FROM pg_sleep(2)")).containsExactly("1");
        }
    }

    @Test
    void anExportMayWaitForItsInput() {
        database = TestDatabase.postgresql().execute("CREATE TABLE t (id int)");
        Exports exports = new Exports(site, options(database.url()));

        exports.run(
                new TestExport(exports.connection(), TargetTable.ofTable("t"), environment -> new SlowSupply(), false));

        assertThat(database.query("SELECT id FROM t")).containsExactly("1");
    }

    private String manyRows() {
        return database.kind() == TestDatabase.Kind.POSTGRESQL
                ? "SELECT repeat('x', 1000) AS v FROM generate_series(1, 100000)"
                : "SELECT REPEAT('x', 1000) AS v FROM (" + Fixtures.series(100_000) + ") numbers";
    }

    private List<String> read(ConnectionOptions options, String query) {
        return Fixtures.rows(options, TableReadOptions.ofQuery(query), site);
    }

    private ConnectionOptions unknownDialect(String url, String loginSeconds) {
        return Fixtures.withDriver(
                options(url.replace("jdbc:postgresql:", "jdbc:other:"), Map.of("ladle.connect.seconds", loginSeconds)),
                OtherDriver.class.getName());
    }

    private ConnectionOptions options(String url) {
        return options(url, Map.of());
    }

    private ConnectionOptions options(String url, Map<String, String> more) {
        Map<String, String> properties = new HashMap<>(more);
        properties.put("ladle.probe.seconds", "0.2");
        return new ConnectionOptions(
                url,
                Optional.of(database.user()),
                Optional.of(database.password()),
                Optional.empty(),
                properties,
                Optional.empty(),
                OptionalInt.empty(),
                false);
    }

    /** PostgreSQL's driver under a URL that no dialect serves. */
    public static final class OtherDriver extends TestDriver {
        @Override
        public Connection connect(String url, Properties properties) throws SQLException {
            return DriverManager.getConnection(url.replace("jdbc:other:", "jdbc:postgresql:"), properties);
        }
    }

    /** Has one record, and then takes many periods to find that there is no other. */
    private record SlowSupply() implements Source, Split {
        @Override
        public Identity identify(Destination.Traits destination) {
            return Identity.withoutCursor("slow");
        }

        @Override
        public Scan plan(Request request) {
            return Scan.ofRecords(this, () -> {});
        }

        @Override
        public RowReader open(Schema columns, TransferContext site) {
            return new RowReader() {
                private boolean delivered;

                @Override
                public boolean next(Row row) {
                    if (delivered) {
                        LockSupport.parkNanos(Duration.ofSeconds(2).toNanos());
                        return false;
                    }
                    row.clear();
                    row.add("1");
                    delivered = true;
                    return true;
                }

                @Override
                public String place() {
                    return "the only record";
                }

                @Override
                public void close() {}
            };
        }
    }
}
