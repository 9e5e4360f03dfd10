package dev.ladle.sqoop.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestDatabase.Kind;
import dev.ladle.transfer.cursor.UncertainDeliveryPolicy;
import dev.ladle.transfer.directory.ImportTargetDirectory.Mode;
import dev.ladle.transfer.format.FormatOptions;
import dev.ladle.transfer.pipeline.PrepareAction;
import dev.ladle.transfer.pipeline.TransferResult;
import dev.ladle.transfer.sqlsource.IncrementalOptions;
import dev.ladle.transfer.storage.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Imports that would start over in a directory that has rows. They go on or stop, and never repeat or lose any. */
class OccupiedDirectoryTest {
    private Rig rig;

    @BeforeEach
    void threeRows(@TempDir Path directory) {
        rig = new Rig(TestDatabase.create(Kind.H2), directory)
                .sql(
                        "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9))",
                        "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')");
    }

    @AfterEach
    void close() throws Exception {
        rig.close();
    }

    private void add(int id) {
        rig.sql("INSERT INTO t VALUES (" + id + ", 'x')");
    }

    private Pull inline() {
        return rig.pull().append("id").inline();
    }

    private Pull respelled(String how) {
        return switch (how) {
            case "condition" -> inline().where("id > 0");
            case "query" -> inline().query("SELECT * FROM t WHERE $CONDITIONS");
            default -> rig.pull().append("id");
        };
    }

    private void compact() throws IOException {
        String joined = String.join("\n", rig.lines()) + "\n";
        rig.wipe();
        rig.write(rig.out.child("part-m-00000"), joined);
    }

    @ParameterizedTest
    @ValueSource(strings = {"condition", "query", "job"})
    void anotherSpellingStopsAndThenGoesOnAsItIsTold(String how) throws Exception {
        inline().run();
        add(4);

        assertThatThrownBy(respelled(how)::run)
                .hasMessageContainingAll("already", "last value 3", "doubtful-rows=skip");

        rig.inDoubt(UncertainDeliveryPolicy.SKIP);
        respelled(how).run();
        rig.inDoubt(UncertainDeliveryPolicy.STOP);
        add(5);
        respelled(how).run();
        assertThat(rig.ids()).containsExactly(1L, 2L, 3L, 4L, 5L);
    }

    @Test
    void anotherTableWithTheSameKeysAndOtherRowsSharesTheDirectory() throws Exception {
        inline().run();
        try (Rig shard = new Rig(TestDatabase.create(Kind.H2), rig.root, rig.storage)) {
            shard.sql("CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9))", "INSERT INTO t VALUES (1, 'p'), (2, 'q')");

            shard.pull().append("id").inline().run();
        }

        assertThat(rig.ids()).containsExactly(1L, 1L, 2L, 2L, 3L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "1"})
    void aCompactionThatLosesTheRecordStopsAndThenGoesOn(String lastValue) throws Exception {
        inline().from(lastValue).run();
        compact();
        add(4);

        assertThatThrownBy(inline().from(lastValue)::run).hasMessageContaining("has lost the hidden record");

        rig.inDoubt(UncertainDeliveryPolicy.SKIP);
        assertThat(inline().from(lastValue).run().rows()).isEqualTo(1);
    }

    @Test
    void aStartFromTheBeginningFindsItsRowsInFilesThatHaveNoCursor() throws Exception {
        rig.pull().run();
        add(4);

        assertThatThrownBy(inline()::run).hasMessageContaining("already holds 3 of the 4 rows");

        inline().from("3").run();
        assertThat(rig.ids()).containsExactly(1L, 2L, 3L, 4L);
    }

    @Test
    void aBareImportReadsItsRowsAgainOnceAllFilesAreGoneAndAsksIfOnlySomeAre() throws Exception {
        Pull pull = rig.pull().append("id").bare().from("0");
        pull.run();
        rig.storage.delete(rig.out.child("part-m-00000"));
        assertThat(pull.run().rows()).isEqualTo(3);
        add(4);
        pull.from("3").run();
        rig.storage.delete(rig.out.child("part-m-00002"));

        assertThatThrownBy(pull::run).hasMessageContaining("no longer as it left them");

        rig.inDoubt(UncertainDeliveryPolicy.IMPORT);
        pull.run();
        assertThat(rig.ids()).containsExactly(1L, 2L, 3L, 4L);
    }

    private Pull emptying(Location directory) {
        return rig.pull().append("id").into(directory).prepare(new PrepareAction() {
            @Override
            public void run() {
                try {
                    rig.storage.delete(directory);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }

            @Override
            public boolean deletesFrom(Location asked) {
                return asked.equals(directory);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"day=1", "dt=2024-02-29/orders", "20240229", "orders_2024-02-29", "2024/02/29", "day1"})
    void aSecondRunOfAPeriodDoesNotCostItsRows(String name) throws Exception {
        Location period = rig.root.child(name);
        emptying(period).run(Rig.step("first"));

        assertThatThrownBy(() -> emptying(period).run(Rig.step("second")))
                .hasMessageContainingAll(
                        "3 rows", "<prepare> would delete", "'ladle rerun run-first'", "--last-value '0'");
        assertThat(rig.ids(period)).hasSize(3);

        emptying(period).overriding("0").run(Rig.step("third"));
        assertThat(rig.ids(period)).hasSize(3);
    }

    @Test
    void aPeriodIsKnownByTheDirectoryBeforeItAlsoWhenAnotherStepHasEmptiedIt() throws Exception {
        rig.pull().append("id").into(rig.root.child("load-7")).run();
        add(4);
        Pull second = rig.pull().append("id").into(rig.root.child("load-8"));
        second.run();
        rig.storage.delete(rig.root.child("load-8"));

        assertThatThrownBy(second::run).hasMessageContainingAll("which are gone", "--last-value '3'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"landing", "t1", "2024/orders/landing", "shard=1", "42/orders"})
    void aLandingDirectoryIsEmptiedByEachRun(String name) throws Exception {
        Location landing = rig.root.child(name);
        emptying(landing).run(Rig.step("monday"));
        add(4);

        emptying(landing).run(Rig.step("tuesday"));

        assertThat(rig.ids(landing)).containsExactly(4L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "avro", "parquet"})
    void aQuietRunLeavesAnEmptyFileOnlyWhereThereWouldBeNone(String format) throws Exception {
        Pull pull = rig.pull()
                .append("id")
                .mode(Mode.APPEND)
                .format(FormatOptions.defaults(ZoneOffset.UTC).withFormat(format));
        pull.run();
        assertThat(pull.run().count(TransferResult.FILES)).isZero();

        rig.wipe();

        assertThat(pull.run().count(TransferResult.FILES)).isEqualTo(1);
        assertThat(pull.run().count(TransferResult.FILES)).isZero();
        assertThat(pull.verify().destinationRows()).isZero();
    }

    @Test
    void aFormerSpellingDoesNotRepeatWhatItsSuccessorBrought() throws Exception {
        inline().run();
        add(4);
        rig.inDoubt(UncertainDeliveryPolicy.SKIP);
        respelled("condition").run();
        rig.inDoubt(UncertainDeliveryPolicy.STOP);

        assertThatThrownBy(inline()::run).hasMessageContaining("up to the last value 4");
    }

    @Test
    void aLastValueFromAnotherDirectoryDoesNotHideACompaction() throws Exception {
        inline().into(rig.root.child("initial")).run();
        add(4);
        inline().from("3").run();
        compact();

        assertThatThrownBy(inline().from("3")::run).hasMessageContaining("has lost the hidden record");
    }

    @Test
    void eachPipelineGetsItsOwnLateRows() throws Exception {
        add(5);
        Pull pull = rig.pull().append("id").bare();
        pull.into(rig.root.child("first/1")).run();
        add(4);
        pull.into(rig.root.child("second/1")).run();

        assertThat(pull.from("5").into(rig.root.child("first/2")).run().rows()).isEqualTo(1);
        assertThat(pull.into(rig.root.child("second/2")).run().rows()).isZero();
    }

    @Test
    void aLastValueThatOtherRunsHavePassedBringsNoLateRows() throws Exception {
        add(5);
        Pull pull = rig.pull().append("id").bare();
        pull.into(rig.root.child("1")).run();
        add(4);
        add(6);
        pull.from("3").into(rig.root.child("2")).run();

        pull.from("5").into(rig.root.child("3")).run();

        assertThat(rig.ids(rig.root.child("3"))).containsExactly(6L);
    }

    @ParameterizedTest
    @EnumSource(IncrementalOptions.Mode.class)
    void bareImportsIntoDatedDirectoriesTakeOnlyWholeDays(IncrementalOptions.Mode mode) throws Exception {
        rig.sql(
                "DROP TABLE t",
                "CREATE TABLE t (id INT, d DATE)",
                "INSERT INTO t VALUES (1, '2020-01-02'), (2, CURRENT_DATE)");
        Pull pull = mode == IncrementalOptions.Mode.APPEND
                ? rig.pull().append("d")
                : rig.pull().lastModified("d", Mode.CREATE);
        pull.bare().from("2020-01-01");

        for (String day : List.of("1", "2")) {
            pull.from(pull.into(rig.root.child(day)).run().lastValue().orElseThrow());
        }

        assertThat(rig.ids(rig.root)).containsExactly(1L);
    }

    @Test
    void aCursorThatIsSetOutranksTheLastValueThatAScriptPassesOn() throws Exception {
        Pull pull = rig.pull().append("id").bare();
        pull.from(pull.run().lastValue().orElseThrow());
        rig.sql("DELETE FROM t", "INSERT INTO t VALUES (1, 'new')");
        assertThatThrownBy(pull::run).hasMessageContaining("started over");

        rig.jobs().cursors().set(rig.jobs().cursors().names().get(0), "0");

        assertThat(pull.run().rows()).isEqualTo(1);
    }

    @Test
    void aBareReloadIsNotHiddenByTheEmptyFileOfAQuietRun() throws Exception {
        Pull pull = rig.pull()
                .append("id")
                .bare()
                .format(FormatOptions.defaults(ZoneOffset.UTC).withFormat("avro"));
        pull.run();
        rig.storage.delete(rig.out.child("part-m-00000.avro"));
        pull.from("3").run();

        assertThatThrownBy(pull.from("0")::run).hasMessageContaining("no longer as it left them");
    }

    @Test
    void anOlderPeriodIsNotToldToReadUpToThePresent() throws Exception {
        emptying(rig.root.child("day=1")).run(Rig.step("first"));
        add(4);
        emptying(rig.root.child("day=2")).run(Rig.step("second"));

        assertThatThrownBy(emptying(rig.root.child("day=1"))::run)
                .hasMessageContaining("'ladle rerun run-first'")
                .hasMessageNotContaining("--last-value");
    }

    @Test
    void aPeriodThatBroughtLateRowsIsNotToldToReadFromALastValue() throws Exception {
        add(5);
        emptying(rig.root.child("day=1")).run(Rig.step("first"));
        add(4);
        emptying(rig.root.child("day=2")).run(Rig.step("second"));

        assertThatThrownBy(emptying(rig.root.child("day=2"))::run)
                .hasMessageContaining("'ladle rerun run-second'")
                .hasMessageNotContaining("--last-value");
    }

    @Test
    void rowsWhoseOnlyColumnHasChangedAreNotTakenForAnotherShards() throws Exception {
        rig.sql("UPDATE t SET v = 'new'");
        inline().run();
        rig.sql("UPDATE t SET v = 'done'");

        assertThatThrownBy(respelled("condition")::run).hasMessageContaining("rows already");
    }
}
