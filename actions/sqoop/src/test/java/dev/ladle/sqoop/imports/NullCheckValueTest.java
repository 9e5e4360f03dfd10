package dev.ladle.sqoop.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestDatabase.Kind;
import dev.ladle.transfer.directory.ImportTargetDirectory.Mode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows whose check column is NULL arrive once, in whichever run first finds them. */
class NullCheckValueTest {
    private static final long SEED = Long.getLong("seed", 20240229);

    @TempDir
    Path directory;

    private Rig rig(Kind kind, String columns) {
        return new Rig(TestDatabase.create(kind), directory).sql("CREATE TABLE t (" + columns + ")");
    }

    @OnDatabases(h2 = true)
    void anAppendDeliversEachRowOnceWhetherItGetsItsValueEarlyLateOrNever(Kind kind) throws Exception {
        try (Rig rig = rig(kind, "id INT PRIMARY KEY, n INT")) {
            Random random = new Random(SEED);
            Pull pull = rig.pull().append("n").mappers(2);
            int rows = 0;
            for (int round = 1; round <= 8; round++) {
                for (int more = 0; more < 3; more++) {
                    rig.sql("INSERT INTO t VALUES (" + ++rows + ", " + (random.nextInt(3) == 0 ? round / 2 : null)
                            + ")");
                }
                rig.sql("UPDATE t SET n = " + (round / 2) + " WHERE n IS NULL AND MOD(id, 3) = " + random.nextInt(4));
                pull.run();
                assertThat(rig.ids())
                        .as("seed %d, round %d", SEED, round)
                        .isEqualTo(LongStream.rangeClosed(1, rows).boxed().toList());
            }
            assertThat(pull.run().rows()).isZero();
        }
    }

    @Test
    void equalRowsWithNoKeyAreCounted() throws Exception {
        try (Rig rig = rig(Kind.H2, "id INT, n INT")) {
            for (int round = 1; round <= 3; round++) {
                rig.sql("INSERT INTO t VALUES (7, NULL)");
                rig.pull().append("n").run();
                assertThat(rig.ids()).hasSize(round);
            }
        }
    }

    @Test
    void lastModifiedDeliversEachVersion() throws Exception {
        try (Rig rig = rig(Kind.H2, "id INT PRIMARY KEY, v INT, stamp TIMESTAMP")) {
            for (String change : List.of(
                    "INSERT INTO t VALUES (1, 0, NULL)",
                    "INSERT INTO t VALUES (2, 0, NULL)",
                    "UPDATE t SET v = 1 WHERE id = 1",
                    "UPDATE t SET stamp = '2020-01-01' WHERE id = 2",
                    "SELECT 1")) {
                rig.sql(change).pull().lastModified("stamp", Mode.APPEND).run();
            }
            assertThat(rig.lines()).containsExactly("1,0,null", "1,1,null", "2,0,null", "2,0,2020-01-01 00:00:00.0");
        }
    }

    @Test
    void aRerunReadsJustItsOwn() throws Exception {
        try (Rig rig = rig(Kind.H2, "id INT PRIMARY KEY, n INT")) {
            Pull pull = rig.pull().append("n").prepare(rig::wipe);
            rig.sql("INSERT INTO t VALUES (1, NULL), (2, NULL)");
            pull.run(Rig.step("monday"));
            rig.sql("INSERT INTO t VALUES (3, NULL), (4, 1)", "UPDATE t SET n = 1 WHERE id = 2");
            pull.run(Rig.step("tuesday"));
            rig.sql("INSERT INTO t VALUES (5, NULL)");

            List<List<Long>> batches = new ArrayList<>();
            for (String day : List.of("monday", "tuesday")) {
                pull.run(Rig.rerun(day));
                batches.add(rig.ids());
            }
            assertThat(batches).containsExactly(List.of(1L, 2L), List.of(3L, 4L));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "5"})
    void aJobThatStartsFromALastValueTakesThoseThatComeLater(String seed) throws Exception {
        try (Rig rig = rig(Kind.H2, "id INT PRIMARY KEY, n INT").sql("INSERT INTO t VALUES (1, NULL)")) {
            rig.pull().append("n").from(seed).run();
            rig.sql("INSERT INTO t VALUES (2, NULL)")
                    .pull()
                    .append("n")
                    .from(seed)
                    .run();

            assertThat(rig.ids()).isEqualTo(seed.equals("0") ? List.of(1L, 2L) : List.of(2L));
            assertThat(rig.pull().append("n").from(seed).verify().faultless()).isTrue();
        }
    }

    @Test
    void aBareImportKnowsThemFromItsDirectoryOrStops() throws Exception {
        try (Rig rig = rig(Kind.H2, "id INT PRIMARY KEY, n INT").sql("INSERT INTO t VALUES (1, NULL), (2, 5)")) {
            rig.pull().append("n").bare().run();
            rig.sql("INSERT INTO t VALUES (3, NULL)");
            Pull next = rig.pull().append("n").bare().from("5");
            next.run();

            assertThat(rig.ids()).containsExactly(1L, 2L, 3L);
            assertThatThrownBy(next.from("4").into(rig.root.child("other"))::run)
                    .hasMessageContainingAll("2 rows have a NULL N", "--where 'N IS NOT NULL'");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"APPEND", "MERGE"})
    void moreThanARunComparesMayComeAndGo(Mode mode) throws Exception {
        try (Rig rig = rig(Kind.H2, "id INT PRIMARY KEY, n INT")) {
            rig.compareOnly(4);
            rig.sql("INSERT INTO t SELECT x, NULL FROM SYSTEM_RANGE(1, 7)");
            Pull pull = rig.pull().append("n").mode(mode).mappers(2);
            assertThat(pull.run().rows()).isEqualTo(7);
            assertThat(pull.run().rows()).isZero();

            rig.sql("DELETE FROM t WHERE id = 1", "INSERT INTO t VALUES (8, NULL)");

            assertThat(pull.run().rows()).isEqualTo(1);
            assertThat(rig.ids()).hasSize(8).doesNotHaveDuplicates();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"n = 1", "n = 1, status = 'shipped'"})
    void aRowWithNoKeyIsNotRepeatedWhenItGetsItsValue(String change) throws Exception {
        try (Rig rig = rig(Kind.H2, "v INT, status VARCHAR(9), n INT")) {
            rig.sql("INSERT INTO t VALUES (1, 'open', NULL), (2, 'open', NULL), (3, 'shipped', 0)");
            rig.pull().append("n").run();

            rig.sql("UPDATE t SET " + change + " WHERE v = 1", "INSERT INTO t VALUES (4, 'shipped', 1)");
            rig.pull().append("n").run();
            rig.pull().append("n").run();

            assertThat(rig.ids()).containsExactly(1L, 2L, 3L, 4L);
        }
    }
}
