package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestPool;
import dev.ladle.transfer.commit.TestCommits;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.FaultyDriver.Fault;
import dev.ladle.transfer.database.Signals;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Exports through PgBouncer in transaction mode. */
@Tag("servers")
class PooledPostgresExportTest extends ExportBehaviourTest {
    private TestDatabase database;
    private TestPool pool;

    @Override
    ConnectionOptions start() {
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
    void statementsThatRunOftenWorkInEveryRun() {
        String table = table("id int PRIMARY KEY, n int");
        exports.execute("CREATE PROCEDURE add_to(k int, more int) LANGUAGE sql AS 'UPDATE " + table
                + " SET n = n + more WHERE id = k'");
        String[] lines = IntStream.range(0, 6500).mapToObj(id -> id + ",1").toArray(String[]::new);
        for (int run = 0; run < 2; run++) {
            exports.run(Exports.updating(table, true, "id"), lines);
            exports.run(Exports.calling("add_to"), lines);
        }
        assertThat(database.query("SELECT count(*), sum(n) FROM " + table)).containsExactly("6500|13000");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLostReplyToCommitIsSettled(boolean remote) {
        String table = table("id int");
        TestExport plan = exports.plan(TargetTable.ofTable(table), "1", "2");
        Fault fault = Fault.atCommit(true, false);

        exports.run(
                new TestExport(fault.on(plan.connection()), plan.target(), plan.supply(), false),
                remote ? exports.remote() : exports.site(),
                new TestCommits());

        assertThat(fault.happened()).isTrue();
        assertThat(exports.rows(table)).containsExactly("1", "2");
    }

    /** It could commit, and pass to another client, between being found and being ended. */
    @Test
    void aPooledSessionIsNeverTerminated() throws SQLException {
        try (Database writer = Database.connect(exports.connection(), exports.site());
                Database settler = Database.connect(exports.connection(), exports.site())) {
            Signals signals = writer.dialect().writing().signals(writer).orElseThrow();
            signals.raise(writer, "writing");

            signals.evict(settler, "writing");

            writer.strings("SELECT pg_sleep(0.2)");
            assertThat(signals.isRaised(settler, "writing")).isTrue();
        }
    }
}
