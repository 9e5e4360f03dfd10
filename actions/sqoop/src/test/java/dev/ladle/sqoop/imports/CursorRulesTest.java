package dev.ladle.sqoop.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.destinations.Faults;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.directory.ImportTargetDirectory.Mode;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.storage.Location;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CursorRulesTest {
    private Rig rig;

    @BeforeEach
    void fiveRows(@TempDir Path directory) {
        rig = new Rig(TestDatabase.h2(), directory)
                .sql(
                        "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9))",
                        "INSERT INTO t SELECT x, 'a' FROM SYSTEM_RANGE(1, 5)");
    }

    @AfterEach
    void close() throws Exception {
        rig.close();
    }

    private void add(int id) {
        rig.sql("INSERT INTO t VALUES (" + id + ", 'a')");
    }

    @Test
    void aSavedJobOwnsItsCursorWhereverItWrites() throws Exception {
        assertThat(rig.pull().append("id").from("2").run().lastValue()).contains("5");
        add(6);
        Location other = rig.root.child("other");
        rig.pull().append("id").from("2").into(other).run();
        assertThat(rig.pull().append("id").from("2").run().count(TransferResult.FILES))
                .isZero();
        assertThat(rig.ids()).containsExactly(3L, 4L, 5L);
        assertThat(rig.ids(other)).containsExactly(6L);
    }

    @Test
    void aCursorStaysWhenTheHighestRowsAreDeleted() throws Exception {
        rig.pull().append("id").run();
        rig.sql("DELETE FROM t WHERE id > 2");
        assertThat(rig.pull().append("id").run().lastValue()).contains("5");
    }

    @Test
    void anOverrideNeverLowersTheCursorNorRepeatsRowsInTheJobsDirectory() throws Exception {
        rig.pull().append("id").from("3").run();
        rig.sql("DELETE FROM t WHERE id = 5");
        rig.pull().append("id").overriding("1").run();
        assertThat(rig.ids()).containsExactly(2L, 3L, 4L, 5L);
        Location other = rig.root.child("other");
        rig.pull().append("id").overriding("2").into(other).run();
        assertThat(rig.ids(other)).containsExactly(3L, 4L);
        rig.pull().append("id").overriding("1000").run();
        assertThat(rig.lastValue()).contains("5");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPersonCanLowerACursor(boolean inline) throws Exception {
        Pull pull = (inline ? rig.pull().inline() : rig.pull()).append("id").from("3");
        pull.run();
        rig.jobs().cursors().set(rig.jobs().cursors().all().get(0).name(), "4");
        pull.run();
        pull.run();
        assertThat(rig.ids()).containsExactly(4L, 5L, 5L);
    }

    @Test
    void aBareImportGoesOnFromItsDirectory() throws Exception {
        Pull pull = rig.pull().append("id").from("3").bare();
        assertThat(pull.run().lastValue()).contains("5");
        add(6);

        pull.run();

        assertThat(rig.ids()).containsExactly(4L, 5L, 6L);
    }

    @Test
    void anInlineCursorHoldsOnlyWhileItsDirectoryDoes() throws Exception {
        Pull pull = rig.pull().append("id").from("3").inline();
        pull.run();
        add(6);
        assertThat(pull.run().rows()).isEqualTo(1);
        pull.prepare(rig::wipe).run();
        assertThat(rig.ids()).containsExactly(4L, 5L, 6L);
    }

    @Test
    void inlineImportsWithDifferentConditionsShareADirectoryButNoCursor() throws Exception {
        for (int night = 0; night < 2; night++) {
            rig.pull().append("id").where("MOD(id, 2) = 0").inline().run();
            rig.pull().append("id").where("MOD(id, 2) = 1").inline().run();
        }
        assertThat(rig.ids()).containsExactly(1L, 2L, 3L, 4L, 5L);
    }

    @Test
    void aChangedLastValueIsHonouredLessTheWindowsAlreadyThere() throws Exception {
        rig.pull().append("id").from("4").inline().run();
        rig.pull().append("id").from("2").inline().run();
        assertThat(rig.ids()).containsExactly(3L, 4L, 5L);
        IntStream.of(6, 7, 8).forEach(this::add);
        rig.pull().append("id").from("7").inline().run();
        assertThat(rig.ids()).containsExactly(3L, 4L, 5L, 8L);
        rig.pull().append("id").from("0").inline().run();
        assertThat(rig.ids()).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L);
    }

    @ParameterizedTest
    @EnumSource(names = {"APPEND", "MERGE"})
    void aMetastoreFromABackupNoticesTheHiddenRecord(Mode mode) throws Exception {
        Pull pull = rig.pull().append("id").mode(mode);
        pull.run();
        Runnable restore = rig.metastore.backUp();
        add(7);
        pull.run();
        add(8);
        pull.run();
        restore.run();
        add(6);
        assertThat(pull.run().rows()).isEqualTo(1);
        assertThat(rig.ids()).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L);
        assertThat(rig.messages).anyMatch(message -> message.contains("restored from a backup"));
    }

    @Test
    void theHiddenRecordIsReadBeforePrepareDeletesIt() throws Exception {
        Runnable restore = rig.metastore.backUp();
        Pull pull = rig.pull().append("id").prepare(rig::wipe);
        pull.run();
        restore.run();
        add(6);
        pull.run();
        assertThat(rig.ids()).containsExactly(6L);
    }

    @Test
    void aHalfPublishedCommitThatTheMetastoreHasForgottenIsFinished() throws Exception {
        Pull pull = rig.pull().append("id").mappers(2);
        pull.run();
        Runnable restore = rig.metastore.backUp();
        IntStream.of(6, 7).forEach(this::add);
        Faults crash = Faults.crashAt("rename.*/new/part-m-00003, ");
        assertThatThrownBy(() ->
                        pull.run(CommitLog.commandOrigin(), crash.around(rig.storage), crash.around(rig.metastore)))
                .hasMessageContaining("injected");
        restore.run();
        assertThat(pull.run().rows()).isZero();
        assertThat(rig.ids()).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L);
    }

    @Test
    void theCheckColumnNeedNotBeImportedAndKeepsItsTypeWhenMapped() throws Exception {
        rig.pull().append("id").columns("v").run();
        add(7);
        Location other = rig.root.child("other");
        rig.pull().append("id").map("id", "Double").into(other).run();
        add(6);
        rig.pull().append("id").map("id", "Double").into(other).run();
        assertThat(rig.lines()).hasSize(5).containsOnly("a");
        assertThat(rig.lines(other)).containsExactly("6.0,a", "7.0,a");
    }

    @Test
    void aBadCheckColumnOrLastValueIsNamed() throws Exception {
        assertThatThrownBy(rig.pull().append("v")::run).hasMessageMatching("--check-column [vV] is of type .*");
        assertThatThrownBy(rig.pull().lastModified("id", Mode.APPEND)::run).hasMessageContaining("date or timestamp");
        assertThatThrownBy(rig.pull().append("id").from("1 OR 1=1")::run).hasMessageContaining("'1 OR 1=1'");
        assertThat(rig.names(rig.root)).isEmpty();
    }

    @Test
    void aCheckColumnThatChangesItsTypeStopsTheJob() throws Exception {
        rig.pull().append("id").columns("v").run();
        rig.sql("DROP TABLE t", "CREATE TABLE t (id DATE, v VARCHAR(9))");
        assertThatThrownBy(rig.pull().append("id").columns("v")::run).hasMessageContaining("from integer to date");
    }
}
