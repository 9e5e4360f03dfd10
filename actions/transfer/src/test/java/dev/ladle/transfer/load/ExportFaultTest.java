package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.task.TaskJob;
import dev.ladle.engine.task.TaskRunner;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitState;
import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.commit.TestCommits;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.FaultyDriver.Fault;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.database.Transactions;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.pipeline.Load;
import dev.ladle.transfer.work.PortableTask;
import dev.ladle.transfer.work.TestSite;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mockito.AdditionalAnswers;
import org.mockito.Mockito;

/** The table has no key, so a record that is applied twice shows. */
class ExportFaultTest {
    private static final List<String> ONCE = List.of("1", "2");

    @TempDir
    Path directory;

    private final TestCommits journal = new TestCommits();
    private TestDatabase database;
    private Exports exports;

    private TestExport start(TestDatabase.Kind kind) {
        database = TestDatabase.create(kind).execute("CREATE TABLE t (id int)");
        exports = new Exports(new TestSite(directory), Fixtures.options(database));
        return exports.plan(TargetTable.ofTable("t"), "1", "2");
    }

    @AfterEach
    void leavesNothingPrepared() {
        try (TestDatabase closing = database) {
            if (closing.kind().speaksMySql()) {
                assertThat(closing.asAdministrator().query("XA RECOVER"))
                        .noneMatch(line -> journal.commits().stream().anyMatch(commit -> line.contains(commit.id())));
            }
        }
    }

    @OnDatabases(with = {"before its effect, lasting", "after its effect, lasting", "after its effect"})
    void aConnectionCutAtAnyCallLeavesAllOrNothingAndARetryAppliesItOnce(TestDatabase.Kind kind, String cut) {
        boolean afterEffect = cut.startsWith("after");
        boolean lasting = cut.endsWith("lasting");
        TestExport plan = start(kind);
        int call = 0;
        Fault fault;
        do {
            fault = Fault.atCall(++call, afterEffect, lasting);
            TestCommits pass = journal.as(CommitLog.commandOrigin());
            database.execute("DELETE FROM t");
            try {
                exports.run(with(fault, plan), exports.site(), pass);
                assertThat(rows()).as("success at call %d", call).isEqualTo(ONCE);
            } catch (TransferException e) {
                assertThat(rows())
                        .as("failure at call %d", call)
                        .isIn(List.of(), e.getMessage().contains("unknown") ? ONCE : List.of());
            }
            assertThat(exports.run(plan, exports.site(), pass)).isEqualTo(2);
            assertThat(rows()).as("retry after call %d", call).isEqualTo(ONCE);
            assertThat(journal.environment(exports.site(), exports.site()).log().pendingBelow(""))
                    .isEmpty();
        } while (fault.happened());
        assertThat(call).isGreaterThan(5);
    }

    @OnDatabases(with = {"false", "true"})
    void aLostReplyToCommitIsResolvedAtOnce(TestDatabase.Kind kind, boolean remote) {
        TestExport plan = start(kind);
        Fault fault = Fault.atCommit(true, false);
        assertThat(exports.run(with(fault, plan), remote ? exports.remote() : exports.site(), journal))
                .isEqualTo(2);
        assertThat(fault.happened()).isTrue();
        assertThat(rows()).isEqualTo(ONCE);
        assertThat(journal.commits()).extracting(CommitRecord::state).containsExactly(CommitState.DONE);
    }

    @OnDatabases
    void aCutDuringRecoveryOnlyPutsItOff(TestDatabase.Kind kind) {
        TestExport plan = start(kind);
        assertThatThrownBy(() -> exports.run(with(Fault.atCommit(true, true), plan), exports.site(), journal))
                .hasMessageContaining("It is unknown whether commit");
        Fault fault;
        int call = 0;
        do {
            fault = Fault.atCall(++call, true, true);
            TestExport faulty = with(fault, plan);
            Throwable failure = Assertions.catchThrowable(() -> exports.run(faulty, exports.site(), journal));
            assertThat(failure == null).isEqualTo(!fault.happened());
            assertThat(rows()).isEqualTo(ONCE);
        } while (fault.happened());
        assertThat(journal.commits()).extracting(CommitRecord::state).containsExactly(CommitState.DONE);
    }

    @OnDatabases(postgresql = false)
    void aPreparedTransactionThatWasRolledBackByHandIsNotTakenForCommitted(TestDatabase.Kind kind) {
        TestExport plan = start(kind);
        assertThatThrownBy(() -> exports.run(with(Fault.atCommit(false, true), plan), exports.site(), journal))
                .hasMessageContaining("It is unknown whether commit");
        CommitRecord doubtful = journal.commits().get(0);
        database.query(
                "SELECT GET_LOCK('ladle-" + doubtful.id() + "', 60), RELEASE_LOCK('ladle-" + doubtful.id() + "')");
        database.execute("XA ROLLBACK 'ladle-" + doubtful.id() + "'");

        assertThatThrownBy(() -> exports.run(plan, exports.site(), journal)).hasMessageContaining("ladle resolve");
        assertThat(rows()).isEmpty();

        journal.store().resolve(doubtful.id(), false);
        exports.run(plan, exports.site(), journal);
        assertThat(rows()).isEqualTo(ONCE);
    }

    @Test
    @Tag("servers")
    void aTransactionNumberFromBeforeTheServersCrashProvesNoCommit() throws SQLException {
        TestExport plan = start(TestDatabase.Kind.POSTGRESQL);
        long otherLife = 1L << 50;
        try (Database session = Database.connect(plan.connection(), exports.site())) {
            Transactions transactions = session.dialect().writing().transactions(session);
            transactions.begin(session, "a");
            long committed = transactions.ready(session, "a").orElseThrow();
            transactions.commit(session, "a");
            long aborted = transactions.ready(session, "b").orElseThrow();
            transactions.rollBack(session, "b");

            assertThat(transactions.complete(session, "a", committed)).contains(true);
            assertThat(transactions.complete(session, "a", committed ^ otherLife))
                    .isEmpty();
            assertThat(transactions.complete(session, "b", aborted ^ otherLife)).contains(false);
        }
    }

    @Test
    void aTaskThatCannotConnectLeavesNoDoubt() {
        TestExport plan = start(TestDatabase.Kind.H2);
        TaskRunner refused = Mockito.mock(TaskRunner.class);
        Mockito.when(refused.remote()).thenReturn(true);
        Mockito.when(refused.run(Mockito.any())).thenAnswer(call -> {
            String input = call.<TaskJob>getArgument(0).inputs().get(0).replace("jdbc:h2:", "jdbc:nodriver:");
            return List.of(PortableTask.EntryPoint.run(input, exports.site()));
        });

        assertThatThrownBy(() -> exports.run(plan, refused, journal)).hasMessageContaining("nodriver");

        assertThat(journal.commits()).extracting(CommitRecord::state).containsExactly(CommitState.FAILED);
    }

    @Test
    void whereTheDatabaseCannotTellItWaitsForAPerson() {
        TestExport plan = start(TestDatabase.Kind.H2);
        assertThatThrownBy(() -> exports.run(with(Fault.atCommit(true, false), plan), exports.site(), journal))
                .hasMessageContaining("ladle resolve");
        assertThatThrownBy(() -> exports.run(plan, exports.site(), journal.as(CommitLog.commandOrigin())))
                .hasMessageContaining("ladle resolve");
        CommitRecord doubtful = journal.commits().get(0);
        assertThat(doubtful.state()).isEqualTo(CommitState.UNKNOWN);

        journal.store().resolve(doubtful.id(), true);
        exports.run(plan, exports.site(), journal);
        assertThat(rows()).isEqualTo(ONCE);
    }

    @OnDatabases(with = {"false", "true"})
    void aWriterThatCannotRecordItsIntentDoesNotCommit(TestDatabase.Kind kind, boolean remote) {
        TestExport plan = start(kind);
        UnaryOperator<Load> fenced = before("prepare", () -> {
            throw new TransferException("The lease was taken over.");
        });
        assertThatThrownBy(() -> plan.run(exports.site(), remote ? exports.remote() : exports.site(), journal, fenced))
                .hasMessage("The lease was taken over.");
        assertThat(rows()).isEmpty();
    }

    @OnDatabases
    void aWriterThatSleepsBetweenIntentAndCommitIsOvertakenAndAddsNothing(TestDatabase.Kind kind) {
        TestExport plan = start(kind);
        UnaryOperator<Load> sleepy = before("commit", () -> {
            journal.metastore().expireLeases();
            exports.run(plan, exports.site(), journal);
        });
        Assertions.catchThrowable(() -> plan.run(exports.site(), exports.site(), journal, sleepy));
        assertThat(rows()).isEqualTo(ONCE);
        assertThat(journal.commits())
                .filteredOn(commit -> commit.state() == CommitState.DONE)
                .hasSize(1);
    }

    /** Has something happen before a step of the load. The intent is stored between prepare and commit. */
    private static UnaryOperator<Load> before(String step, Runnable event) {
        return real -> Mockito.mock(Load.class, call -> {
            if (call.getMethod().getName().equals(step)) {
                event.run();
            }
            return AdditionalAnswers.delegatesTo(real).answer(call);
        });
    }

    private static TestExport with(Fault fault, TestExport plan) {
        return new TestExport(fault.on(plan.connection()), plan.target(), plan.supply(), false);
    }

    private List<String> rows() {
        return database.query("SELECT id FROM t ORDER BY id");
    }
}
