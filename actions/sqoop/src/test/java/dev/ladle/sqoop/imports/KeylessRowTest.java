package dev.ladle.sqoop.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestDatabase.Kind;
import dev.ladle.transfer.cursor.UncertainDeliveryPolicy;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sources without a primary key, whose rows are deleted, changed and added under one check value. */
class KeylessRowTest {
    @TempDir
    Path directory;

    private Rig rig(Kind kind, String columns) {
        return new Rig(TestDatabase.create(kind), directory).sql("CREATE TABLE t (" + columns + ")");
    }

    @OnDatabases(h2 = true)
    void aRowThatTakesADeletedOnesPlaceArrives(Kind kind) throws Exception {
        try (Rig rig = rig(kind, "d DATE, v VARCHAR(9)")) {
            rig.sql("INSERT INTO t VALUES ('2020-01-01', 'a'), ('2020-01-01', 'b')");
            rig.pull().append("d").run();

            rig.sql("DELETE FROM t WHERE v = 'a'", "INSERT INTO t VALUES ('2020-01-01', 'new')");
            rig.pull().append("d").run();

            assertThat(rig.lines()).containsExactly("2020-01-01,a", "2020-01-01,b", "2020-01-01,new");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"id, d, status", "id AS number, d, RAND() AS r", "id, status, d, NOW() AS loaded"})
    void aQuerysChangingColumnsRepeatNoRowWhileItsDayFills(String columns) throws Exception {
        try (Rig rig = rig(Kind.H2, "id INT, d DATE, status VARCHAR(9)")) {
            rig.sql("INSERT INTO t SELECT x, '2020-01-01', 'new' FROM SYSTEM_RANGE(1, 100)");
            Pull pull = rig.pull()
                    .query("SELECT " + columns + " FROM t WHERE $CONDITIONS")
                    .append("d");
            pull.run();

            rig.sql("UPDATE t SET status = 'paid' WHERE id <= 30", "INSERT INTO t VALUES (101, '2020-01-01', 'new')");
            pull.run();

            assertThat(rig.ids()).hasSize(101).doesNotHaveDuplicates();
        }
    }

    @Test
    void aQuerysFirstColumnMayChangeWhereItsCheckColumnIsUnique() throws Exception {
        try (Rig rig = rig(Kind.H2, "name VARCHAR(9), number INT").sql("INSERT INTO t VALUES ('a', 1), ('b', 2)")) {
            Pull pull = rig.pull().query("SELECT * FROM t WHERE $CONDITIONS").append("number");
            pull.run();

            rig.sql("UPDATE t SET name = 'c' WHERE number = 2");

            assertThat(pull.run().rows()).isZero();
        }
    }

    @Test
    void aRowThatLeavesAConditionAndComesBackChangedIsNotRepeated() throws Exception {
        try (Rig rig = rig(Kind.H2, "n INT, d DATE, v INT").sql("INSERT INTO t VALUES (1, '2020-01-01', 1)")) {
            for (int v : List.of(1, 0, 2)) {
                rig.sql("UPDATE t SET v = " + v)
                        .pull()
                        .where("v > 0")
                        .append("d")
                        .run();
            }

            assertThat(rig.lines()).containsExactly("1,2020-01-01,1");
        }
    }

    @ParameterizedTest
    @CsvSource({"SKIP, 2", "IMPORT, 3"})
    void rowsThatCannotBeToldApartStopTheImportUntilAPersonDecides(UncertainDeliveryPolicy answer, int rows)
            throws Exception {
        try (Rig rig = rig(Kind.H2, "region INT, d DATE, v VARCHAR(9)")) {
            rig.sql("INSERT INTO t VALUES (1, '2020-01-01', 'a'), (1, '2020-01-01', 'b')");
            Pull pull = rig.pull().append("d");
            pull.run();
            rig.sql("UPDATE t SET v = 'c' WHERE v = 'a'");

            assertThatThrownBy(pull::run).hasMessageContainingAll("D = 2020-01-01", "1 are gone", "doubtful-rows=skip");

            rig.inDoubt(answer);
            pull.run();
            rig.inDoubt(UncertainDeliveryPolicy.STOP);
            pull.run();
            assertThat(rig.lines()).hasSize(rows);
        }
    }

    @Test
    void aQueryWithNoColumnThatLastsStopsInsteadOfRepeatingItsRows() throws Exception {
        try (Rig rig = rig(Kind.H2, "d DATE").sql("INSERT INTO t VALUES ('2020-01-01'), ('2020-01-01')")) {
            Pull pull = rig.pull()
                    .query("SELECT CAST(RANDOM_UUID() AS VARCHAR) AS u, d FROM t WHERE $CONDITIONS")
                    .append("d");
            pull.run();

            assertThatThrownBy(pull::run).hasMessageContaining("cannot tell changed rows from new ones");
        }
    }

    @Test
    void aTableThatIsEmptiedAfterEachImportIsOrdinary() throws Exception {
        try (Rig rig = rig(Kind.H2, "n INT, d DATE")) {
            for (int round = 0; round < 3; round++) {
                rig.sql(
                        "DELETE FROM t",
                        "INSERT INTO t SELECT %d + x, '2020-01-01' FROM SYSTEM_RANGE(1, 5)".formatted(5 * round));
                rig.pull().append("d").run();
            }

            assertThat(rig.ids()).hasSize(15).doesNotHaveDuplicates();
        }
    }

    @Test
    void aTableThatWasSeenEmptyAndIsLoadedAgainRepeatsNoRow() throws Exception {
        try (Rig rig = rig(Kind.H2, "n INT, d DATE")) {
            String load = "INSERT INTO t VALUES (1, '2020-01-01')";
            rig.sql(load).pull().append("d").run();
            rig.sql("DELETE FROM t").pull().append("d").run();

            assertThatThrownBy(rig.sql(load).pull().append("d")::run).hasMessageContaining("imported and deleted");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT d, SUM(v) AS total FROM t WHERE $CONDITIONS GROUP BY d",
                "SELECT v, d FROM t WHERE $CONDITIONS"
            })
    void aDaysOnlyRowMayChangeInAnyColumnOfAQuery(String query) throws Exception {
        try (Rig rig = rig(Kind.H2, "d DATE, v INT").sql("INSERT INTO t VALUES ('2020-01-01', 1), ('2020-01-02', 2)")) {
            rig.pull().query(query).append("d").run();

            assertThat(rig.sql("UPDATE t SET v = v + 10")
                            .pull()
                            .query(query)
                            .append("d")
                            .run()
                            .rows())
                    .isZero();
        }
    }

    @Test
    void aFirstColumnThatManyRowsShareIsNotTakenForAKey() throws Exception {
        try (Rig rig = rig(Kind.H2, "stamp TIMESTAMP, status VARCHAR(9)")) {
            rig.sql("INSERT INTO t VALUES ('2020-01-01', 'open'), ('2020-01-02', 'open'), ('2020-01-02', 'held')");
            Pull pull = rig.pull().append("stamp");
            pull.run();
            rig.sql("UPDATE t SET status = 'paid' WHERE stamp = '2020-01-01'");
            assertThat(pull.run().rows()).isZero();

            rig.sql("INSERT INTO t VALUES ('2020-01-03', 'open')");
            pull.run();
            rig.sql("UPDATE t SET status = 'paid' WHERE status = 'held'");

            assertThatThrownBy(pull::run).hasMessageContaining("cannot tell changed rows from new ones");
        }
    }

    @Test
    void aRowThatGetsItsValueIsToldFromAnotherWithItsFirstColumn() throws Exception {
        try (Rig rig = rig(Kind.H2, "country VARCHAR(2), d DATE, amount INT")) {
            rig.sql("INSERT INTO t VALUES ('DE', NULL, 1)").pull().append("d").run();
            rig.sql("DELETE FROM t", "INSERT INTO t VALUES ('DE', '2020-01-01', 2)");
            assertThatThrownBy(rig.pull().append("d")::run).hasMessageContaining("D = NULL");

            rig.sql("INSERT INTO t VALUES ('DE', '2020-01-01', 1)")
                    .pull()
                    .append("d")
                    .run();

            assertThat(rig.lines()).containsExactly("DE,null,1", "DE,2020-01-01,2");
        }
    }

    @Test
    void aQuerysRowWhoseValueIsCorrectedDownwardsIsNotRepeatedButAnotherWithItsIdArrives() throws Exception {
        try (Rig rig =
                rig(Kind.H2, "id INT, d DATE").sql("INSERT INTO t VALUES (1, '2020-01-09'), (2, '2020-01-09')")) {
            Pull pull = rig.pull().query("SELECT * FROM t WHERE $CONDITIONS").append("d");
            pull.run();

            rig.sql("UPDATE t SET d = '2020-01-01' WHERE id = 1", "INSERT INTO t VALUES (2, '2020-01-02')");
            pull.run();

            assertThat(rig.lines()).containsExactly("1,2020-01-09", "2,2020-01-02", "2,2020-01-09");
        }
    }

    @OnDatabases(h2 = true)
    void aRowMayLeaveAViewAndComeBack(Kind kind) throws Exception {
        try (Rig rig = new Rig(TestDatabase.create(kind), directory)) {
            rig.sql(
                    "CREATE TABLE base (n INT, d DATE, shown INT)",
                    "CREATE VIEW t AS SELECT n, d FROM base WHERE shown = 1",
                    "INSERT INTO base VALUES (1, '2020-01-01', 1)");
            for (int shown : List.of(1, 0, 1)) {
                rig.sql("UPDATE base SET shown = " + shown).pull().append("d").run();
            }

            assertThat(rig.ids()).containsExactly(1L);
        }
    }

    @Test
    void aTableWithAConditionGetsTheRowThatReplacesItsOnlyOne() throws Exception {
        try (Rig rig = rig(Kind.H2, "d DATE, v VARCHAR(9)").sql("INSERT INTO t VALUES ('2020-01-01', 'a')")) {
            Pull pull = rig.pull().where("v <> ''").append("d");
            pull.run();

            rig.sql("DELETE FROM t", "INSERT INTO t VALUES ('2020-01-01', 'new')");

            assertThat(pull.run().rows()).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"amount = 30 WHERE amount = 20", "store = 2 WHERE amount = 5"})
    void aTableWhoseFirstColumnNamesNoRowStopsWhenARowIsReplaced(String change) throws Exception {
        try (Rig rig = rig(Kind.H2, "store INT, d DATE, amount INT")) {
            rig.sql("INSERT INTO t VALUES (1, '2020-01-01', 10), (1, '2020-01-01', 20), (1, '2020-01-09', 5)");
            rig.pull().append("d").run();

            rig.sql("UPDATE t SET " + change);

            assertThatThrownBy(rig.pull().append("d")::run).hasMessageContaining("cannot tell changed rows from new");
        }
    }

    @Test
    void neitherACorrectedValueNorARepairRepeatsARow() throws Exception {
        try (Rig rig = rig(Kind.H2, "number INT, d DATE, status VARCHAR(9)")) {
            rig.sql("INSERT INTO t VALUES (1, '2020-01-09', 'new'), (2, '2020-01-09', 'new')");
            rig.pull().append("d").run();

            rig.sql("UPDATE t SET d = '2020-01-01' WHERE number = 1", "UPDATE t SET status = 'paid' WHERE number = 2");

            assertThat(rig.pull().append("d").repair()).isZero();
        }
    }
}
