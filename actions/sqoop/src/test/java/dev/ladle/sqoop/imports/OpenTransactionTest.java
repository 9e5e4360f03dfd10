package dev.ladle.sqoop.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.directory.ImportTargetDirectory.Mode;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Imports beside open transactions, by a user who may only SELECT and cannot see when those began. */
@Tag("servers")
class OpenTransactionTest {
    private Rig rig;
    private String reader;

    @TempDir
    Path directory;

    private void postgresql() {
        rig = new Rig(TestDatabase.postgresql(), directory);
        rig.sql("CREATE TABLE t (id BIGSERIAL PRIMARY KEY, stamp TIMESTAMPTZ DEFAULT now())");
        reader = rig.reader();
    }

    @AfterEach
    void close() throws Exception {
        rig.close();
    }

    private void insert(int rows) {
        rig.sql("INSERT INTO t (stamp) SELECT now() FROM generate_series(1, " + rows + ")");
    }

    private void assertAllRowsOnce() throws IOException {
        assertThat(rig.ids()).map(String::valueOf).isEqualTo(rig.database.query("SELECT id FROM t ORDER BY id"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTransactionThatHasOnlyReadSoFarHoldsNoRowBack(boolean bare) throws Exception {
        postgresql();
        Pull pull = (bare ? rig.pull().bare() : rig.pull().inline())
                .user(reader)
                .lastModified("stamp", Mode.APPEND)
                .from("2020-01-01");
        try (Connection idle = rig.open("SELECT 1");
                Statement statement = idle.createStatement()) {
            insert(10);
            assertThat(pull.run().rows()).isEqualTo(10);
            statement.execute("SAVEPOINT s; INSERT INTO t DEFAULT VALUES");
            idle.commit();
        }

        pull.run();

        assertAllRowsOnce();
    }

    @Test
    void rowsFlowPastAnOpenTransactionAndItsOwnFollow() throws Exception {
        postgresql();
        Pull pull = rig.pull().user(reader).lastModified("stamp", Mode.APPEND);
        try (Connection slow = rig.open("INSERT INTO t DEFAULT VALUES")) {
            for (int round = 0; round < 2; round++) {
                insert(2);
                assertThat(pull.run().rows()).isEqualTo(2);
            }
            slow.commit();
        }
        pull.run();
        assertAllRowsOnce();
    }

    @Test
    void aKeyThatIsOnlyDrawnArrivesOnceItIsWritten() throws Exception {
        postgresql();
        rig.sql("ALTER SEQUENCE t_id_seq INCREMENT 10");
        Pull pull = rig.pull().user(reader).append("id");
        insert(3);
        pull.run();
        try (Connection slow = rig.open("SELECT nextval('t_id_seq')");
                Statement statement = slow.createStatement()) {
            insert(10);
            assertThat(pull.run().rows()).isEqualTo(10);
            statement.execute("INSERT INTO t VALUES (currval('t_id_seq'))");
            slow.commit();
        }
        pull.run();
        assertAllRowsOnce();
    }

    @Test
    void denseKeysFlowPastARollbackAWriterAndAnIdleSession() throws Exception {
        postgresql();
        rig.open("INSERT INTO t DEFAULT VALUES").close();
        try (Connection idle = rig.open("SELECT 1");
                Connection slow = rig.open("INSERT INTO t DEFAULT VALUES")) {
            insert(50);
            assertThat(rig.pull().user(reader).append("id").run().rows()).isEqualTo(50);
            slow.commit();
            rig.pull().user(reader).append("id").run();
            idle.rollback();
        }
        assertAllRowsOnce();
    }

    @Test
    void transactionsThatAlwaysOverlapDelayOnlyTheirOwnRows() throws Exception {
        postgresql();
        Pull pull = rig.pull().user(reader).lastModified("stamp", Mode.APPEND);
        for (int run = 0; run < 3; run++) {
            try (Connection slow = rig.open("INSERT INTO t DEFAULT VALUES")) {
                insert(10);
                assertThat(pull.run().rows()).isEqualTo(run == 0 ? 10 : 11);
                slow.commit();
            }
        }
        pull.run();
        assertAllRowsOnce();
    }

    @Test
    void aLateRowOutlivesALastValueThatMovesOn() throws Exception {
        postgresql();
        Pull pull = rig.pull().user(reader).inline().lastModified("stamp", Mode.APPEND);
        try (Connection slow = rig.open("INSERT INTO t DEFAULT VALUES")) {
            insert(10);
            pull.from("2020-01-01").run();
            slow.commit();
        }

        pull.from(rig.database.query("SELECT now()").get(0)).run();

        assertAllRowsOnce();
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "stamp"})
    void aLateRowArrivesInTheDirectoryOfTheRunThatIsGivenThePrintedValueAlsoOnItsSecondTry(String check)
            throws Exception {
        postgresql();
        Pull pull = rig.pull().user(reader).bare();
        pull = check.equals("id") ? pull.append("id") : pull.lastModified("stamp", Mode.CREATE);
        try (Connection slow = rig.open("INSERT INTO t DEFAULT VALUES")) {
            insert(2);
            pull.from(pull.into(rig.root.child("monday")).run().lastValue().orElseThrow());
            slow.commit();
        }
        insert(1);

        for (int attempt = 0; attempt < 2; attempt++) {
            rig.wipe();
            pull.into(rig.out).run();
            assertThat(rig.ids()).containsExactly(1L, 4L);
        }
    }

    @Test
    void aBareImportPrintsALastValueThatLeavesNoRowBehind() throws Exception {
        postgresql();
        insert(2);
        Pull pull = rig.pull().user(reader).append("id").bare();
        pull.from(pull.run().lastValue().orElseThrow());
        try (Connection slow = rig.open("INSERT INTO t DEFAULT VALUES")) {
            insert(2);
            pull.from(pull.run().lastValue().orElseThrow());
            slow.commit();
        }
        pull.run();
        assertAllRowsOnce();
    }

    @Test
    void aReadThatIsCutOffPublishesNothingAndIsRepeatedWhole() throws Exception {
        postgresql();
        insert(100);
        String cut = "CREATE FUNCTION cut(id BIGINT) RETURNS BOOLEAN SECURITY DEFINER LANGUAGE sql AS 'SELECT ";
        rig.sql(cut + "CASE id WHEN 51 THEN pg_terminate_backend(pg_backend_pid()) AND pg_sleep(9) IS NULL END'");
        Pull pull =
                rig.pull().query("SELECT id, cut(id) FROM t WHERE $CONDITIONS").append("id");
        assertThatThrownBy(pull::run).hasMessageContaining("terminating connection");
        assertThat(rig.names(rig.root)).isEmpty();
        rig.sql(cut.replace("CREATE", "CREATE OR REPLACE") + "TRUE'");
        pull.run();
        assertAllRowsOnce();
    }

    @Test
    void onMariaDbALateStampNeedsNoPrivilege() throws Exception {
        rig = new Rig(TestDatabase.mariadb(), directory);
        rig.sql("CREATE TABLE t (id SERIAL, stamp TIMESTAMP DEFAULT CURRENT_TIMESTAMP)");
        reader = rig.reader();
        Pull pull = rig.pull().user(reader).lastModified("stamp", Mode.APPEND);
        try (Connection slow = rig.open("INSERT INTO t () VALUES ()")) {
            rig.sql("INSERT INTO t () VALUES (), ()");
            assertThat(pull.run().rows()).isEqualTo(2);
            slow.commit();
        }
        pull.run();
        assertAllRowsOnce();
    }
}
