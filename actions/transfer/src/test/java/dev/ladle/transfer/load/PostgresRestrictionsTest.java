package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.commit.TestCommits;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.FaultyDriver.Fault;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.database.Transactions;
import dev.ladle.transfer.source.TableReadOptions;
import dev.ladle.transfer.work.TestSite;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Imports and exports by an ordinary role, under the settings and policies that an administrator may give it. */
@Tag("servers")
class PostgresRestrictionsTest {
    private static final String PASSWORD = "ordinary-password";

    private final TestDatabase database = TestDatabase.postgresql();
    private final String role = database.name() + "_etl";
    private TestSite site;

    @BeforeEach
    void createRole(@TempDir Path directory) {
        site = new TestSite(directory);
        database.execute(
                "CREATE USER " + role + " PASSWORD '" + PASSWORD + "'",
                "ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO " + role,
                "CREATE TABLE t (id int PRIMARY KEY)");
    }

    @AfterEach
    void dropRole() {
        try (database) {
            database.execute("DROP OWNED BY " + role, "DROP USER " + role);
        }
    }

    @Test
    void anImportOutlastsTheRolesTimeouts() {
        limitTime();
        database.execute("CREATE VIEW slow AS SELECT id, pg_sleep(0.01)::text FROM generate_series(1, 150) id");

        assertThat(rows(login(), "slow")).hasSize(150);
    }

    @Test
    void anExportOutlastsTheRolesTimeouts() {
        limitTime();
        database.execute(
                "CREATE FUNCTION dawdle() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.6); RETURN NEW; END'",
                "CREATE TRIGGER dawdle BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION dawdle()");
        Exports exports = new Exports(site, login());

        exports.run("t", "1", "2");
        exports.run(exports.plan(TargetTable.ofTable("t"), "3", "4"), exports.remote(), new TestCommits());

        assertThat(database.query("SELECT id FROM t")).hasSize(4);
    }

    @Test
    void anExportsTransactionMayIdleWhileItsInputIsRead() throws SQLException, InterruptedException {
        limitTime();
        try (Database session = Database.connect(login(), site)) {
            Transactions transactions = session.dialect().writing().transactions(session);
            transactions.begin(session, "idle");
            session.execute("INSERT INTO t VALUES (1)");
            Thread.sleep(1300);
            transactions.commit(session, "idle");
        }
        assertThat(database.query("SELECT id FROM t")).containsExactly("1");
    }

    @Test
    void theRolesStatementTimeoutStillEndsAWaitForALock() throws SQLException {
        limitTime();
        database.execute("INSERT INTO t VALUES (1)");
        try (Connection other = database.connect();
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("SELECT * FROM t FOR UPDATE");

            assertThatThrownBy(() -> new Exports(site, login()).run(Exports.updating("t", false, "id"), "1"))
                    .hasMessageContaining("timeout");
        }
    }

    @Test
    void aTimeoutThatTheUserAsksForHolds() {
        database.execute("CREATE VIEW slow AS SELECT pg_sleep(60)::text");

        assertThatThrownBy(() -> rows(login(Map.of("options", "-c statement_timeout=1s")), "slow"))
                .hasMessageContaining("statement timeout");
    }

    @Test
    void floatsKeepTheirDigitsWhateverTheRoleSays() {
        database.execute(
                "ALTER ROLE " + role + " SET extra_float_digits = 0",
                "CREATE TABLE floats AS SELECT 0.1::float8 + 0.2 AS x, '{1234.5677}'::real[] AS many");

        assertThat(rows(login(), "floats")).containsExactly("0.30000000000000004|{1234.5677}");
        assertThat(rows(login(Fixtures.PLAIN_JDBC), "floats")).containsExactly("0.30000000000000004|{1234.5677}");
    }

    @Test
    void rowSecurityIsToldInTheLogWhereverItApplies() {
        database.execute(
                "INSERT INTO t VALUES (1), (2)",
                "ALTER TABLE t ENABLE ROW LEVEL SECURITY",
                "CREATE POLICY first ON t USING (id = 1)",
                "CREATE VIEW own AS TABLE t",
                "ALTER VIEW own OWNER TO " + role,
                "CREATE VIEW whole AS TABLE t");

        assertThat(rows(Fixtures.options(database), "t")).hasSize(2);
        assertThat(rows(login(), "whole")).hasSize(2);
        assertThat(site.messages()).isEmpty();

        assertThat(rows(login(), "t")).containsExactly("1");
        assertThat(rows(login(), "own")).containsExactly("1");
        assertThat(Fixtures.rows(login(), TableReadOptions.ofQuery("SELECT id + 1 FROM t"), site))
                .containsExactly("2");
        assertThat(site.messages()).hasSize(3).allMatch(message -> message.matches("Row-level security .*\"t\".*"));
    }

    @Test
    void aLookAlikeDatabaseGetsOnlyOrdinarySql() {
        database.execute("REVOKE EXECUTE ON FUNCTION pg_export_snapshot, txid_current, pg_backend_pid,"
                + " pg_advisory_xact_lock(bigint) FROM PUBLIC");
        Fault unsupported = new Fault(call -> call.matches("(?s).*(LOCK TABLE|SET LOCAL|SHOW ).*"), false, false);
        Exports exports = new Exports(site, unsupported.on(login(Map.of("ladle.postgresql.native", "false"))));

        exports.run("t", "1", "2");
        exports.run(exports.plan(Exports.updating("t", true, "id"), "2", "3"), exports.remote(), new TestCommits());

        assertThat(Fixtures.rows(exports.connection(), Fixtures.tableOptions("t", 2), site))
                .containsExactlyInAnyOrder("1", "2", "3");
        assertThat(unsupported.happened()).isFalse();
    }

    /** The server that took over may be a logical replica, which has the rows under other numbers. */
    @Test
    void aTransactionNumberThatTheServerHasNotReachedProvesNothing() throws SQLException {
        try (Database session = Database.connect(login(), site)) {
            Transactions transactions = session.dialect().writing().transactions(session);
            transactions.begin(session, "a");
            long evidence = transactions.ready(session, "a").orElseThrow();

            assertThat(transactions.complete(session, "a", evidence + 1_000_000_000))
                    .isEmpty();
        }
    }

    /** The last of these settings came with PostgreSQL 17. */
    private void limitTime() {
        database.query("SELECT name FROM pg_settings WHERE name IN"
                        + " ('statement_timeout', 'idle_in_transaction_session_timeout', 'transaction_timeout')")
                .forEach(name -> database.execute("ALTER ROLE " + role + " SET " + name + " = '1s'"));
    }

    private List<String> rows(ConnectionOptions login, String table) {
        return Fixtures.rows(login, Fixtures.tableOptions(table, 1), site);
    }

    private ConnectionOptions login() {
        return login(Map.of());
    }

    private ConnectionOptions login(Map<String, String> properties) {
        return new ConnectionOptions(
                database.url(),
                Optional.of(role),
                Optional.of(PASSWORD),
                Optional.empty(),
                properties,
                Optional.empty(),
                OptionalInt.empty(),
                false);
    }
}
