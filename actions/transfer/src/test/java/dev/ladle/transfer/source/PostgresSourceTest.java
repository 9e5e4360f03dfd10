package dev.ladle.transfer.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.database.Surroundings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class PostgresSourceTest extends SourceBehaviourTest {
    private TestDatabase database;

    @Override
    ConnectionOptions start(Path directory) {
        database = TestDatabase.postgresql();
        return Fixtures.options(database);
    }

    @Override
    void stop() {
        database.close();
    }

    @Test
    void aQueryThatCanDifferEachTimeIsRunOnce() {
        String numbered = "SELECT id, row_number() OVER (ORDER BY random()) AS n FROM birds WHERE $CONDITIONS";
        assertThat(splits(Reads.query(numbered, 4).splitBy("n")))
                .singleElement()
                .satisfies(rows -> assertThat(rows)
                        .extracting(row -> row.substring(0, 1))
                        .containsExactly("1", "2", "3", "4", "5", "6", "7", "8"));
        assertThat(splits(Reads.query("SELECT id FROM birds WHERE $CONDITIONS LIMIT 5", 4)
                        .splitBy("id")))
                .singleElement()
                .satisfies(rows -> assertThat(rows).hasSize(5));
        assertThat(splits(Reads.query("SELECT id FROM birds WHERE name <> E'\\'' AND $CONDITIONS LIMIT 5", 4)
                        .splitBy("id")))
                .hasSize(1);
        assertThat(splits(Reads.query("SELECT id, 'limit' AS top FROM birds WHERE $CONDITIONS", 4)
                        .splitBy("id")))
                .hasSize(4);
    }

    @Test
    void takesTheNullKeysOfAViewThatClaimsToHaveNone() {
        execute(
                "CREATE DOMAIN ring AS int NOT NULL",
                "CREATE TABLE rings (id int, number ring)",
                "INSERT INTO rings VALUES (1, 10), (2, 20)",
                "CREATE VIEW ringed AS SELECT id, number FROM birds LEFT JOIN rings USING (id) WHERE id < 4");
        assertThat(rows(Reads.table("ringed", 2).splitBy("number")))
                .containsExactlyInAnyOrder("1|10", "2|20", "3|NULL");
    }

    @Test
    void fourReadersSeeOneSnapshotWhileBalancesAndKeysMove() {
        execute("CREATE TABLE accounts AS SELECT id, id AS place, 100 AS balance FROM generate_series(1, 200) id");
        Random random = new Random(7);
        List<String> rows = new ArrayList<>();
        try (SourceSnapshotSession source = SourceSnapshotSession.open(
                connection,
                Reads.table("accounts", 4)
                        .columns("id", "balance")
                        .splitBy("place")
                        .options(),
                site)) {
            for (KeyRangeSplit split : source.splits(SqlRowCondition.ALL, List.of())) {
                execute(IntStream.range(0, 20)
                        .mapToObj(move ->
                                "UPDATE accounts SET place = 201 - place, balance = balance + CASE WHEN id <= 100 THEN 7 ELSE -7 END"
                                        + " WHERE id IN (" + (1 + random.nextInt(100)) + ", "
                                        + (101 + random.nextInt(100)) + ")")
                        .toArray(String[]::new));
                rows.addAll(Fixtures.lines(split.open(site), split.columns()));
            }
            assertThat(rows)
                    .containsExactlyInAnyOrderElementsOf(IntStream.rangeClosed(1, 200)
                            .mapToObj(id -> id + "|100")
                            .toList());
            assertThat(source.max("balance", SqlRowCondition.ALL)).contains("100");
            assertThat(database.query("SELECT id FROM accounts WHERE balance > 100"))
                    .isNotEmpty();
        }
    }

    @Test
    void aTableCannotBeEmptiedUnderTheSnapshot() {
        execute("CREATE TABLE kept AS SELECT 1 AS id", "CREATE MATERIALIZED VIEW unlockable AS SELECT 1 AS id");
        try (SourceSnapshotSession source =
                SourceSnapshotSession.open(connection, Fixtures.tableOptions("kept", 1), site)) {
            assertThatThrownBy(() -> execute("SET lock_timeout = 50", "TRUNCATE kept"))
                    .hasMessageContaining("lock timeout");
            assertThat(source.count(SqlRowCondition.ALL)).isOne();
        }
        assertThat(rows(Reads.table("unlockable", 1))).containsExactly("1");
    }

    @Test
    void aReaderInAnotherZoneGivesTheUsersSqlThePlannersMeaning() {
        execute("CREATE TABLE stamps AS SELECT timestamptz '2024-01-01 03:00+00' AS at");
        TableReadOptions options =
                Reads.table("stamps", 1).where("at < '2024-01-01'").options();
        SourceSnapshotSession source;
        try (Surroundings newYork = new Surroundings()) {
            source = SourceSnapshotSession.open(connection, options, site);
        }
        try (source) {
            assertThat(Fixtures.splits(source, SqlRowCondition.ALL, site))
                    .containsExactly(List.of("2024-01-01 03:00:00.0"));
        }
    }

    @Test
    void sharesSkewedKeysOutEvenly() {
        execute(
                "CREATE TABLE skewed AS SELECT id::bigint FROM generate_series(1, 20000) id UNION ALL SELECT 1e18::bigint",
                "ANALYZE skewed");
        assertThat(splits(Reads.table("skewed", 4).splitBy("id")))
                .hasSize(4)
                .allSatisfy(rows -> assertThat(rows).hasSizeBetween(4000, 6000));
    }

    @Test
    void findsTablesInOtherSchemas() {
        execute(
                "CREATE SCHEMA zoo",
                "CREATE TABLE zoo.birds (id int PRIMARY KEY)",
                "INSERT INTO zoo.birds VALUES (1), (2)",
                "CREATE TABLE \"a.b\" AS SELECT 5 AS n");
        assertThat(splits(Reads.table("zoo.birds", 2))).hasSize(2);
        assertThat(rows(Reads.table("ZOO.\"birds\"", 1))).containsExactly("1", "2");
        assertThat(rows(Reads.table("a.b", 1))).containsExactly("5");
    }

    @Test
    void boundsMayHaveNoNames() {
        assertThat(rows(Reads.table("birds", 2)
                        .columns("id")
                        .splitBy("seen")
                        .bounds("SELECT date '2024-02-01', date '2024-03-31'")))
                .containsExactlyInAnyOrder("2", "3", "4");
    }

    @Test
    void aKeyThatChangesWithEachReadingIsNotSplit() {
        assertThat(splits(Reads.table("birds", 4).splitBy("(random() * 100)::int")))
                .singleElement()
                .satisfies(rows -> assertThat(rows).hasSize(8));
        assertThat(site.messages()).anyMatch(message -> message.contains("another value each time"));
    }

    @Test
    void aBoundStaysTextInsideCopy() {
        try (SourceSnapshotSession source = SourceSnapshotSession.open(
                connection, Reads.table("birds", 1).columns("id").options(), site)) {
            SqlRowCondition odd = equalTo("name", "\\' OR true --{fn ?}").or(equalTo("name", "a'b"));
            assertThat(Fixtures.splits(source, odd, site)).containsExactly(List.of("7"));
        }
    }

    @Test
    void aColumnThatChangesAfterPlanningStopsTheReader() {
        execute("CREATE TABLE drifting (id int)");
        KeyRangeSplit planned;
        try (SourceSnapshotSession source =
                SourceSnapshotSession.open(connection, Fixtures.tableOptions("drifting", 1), site)) {
            planned = source.splits(SqlRowCondition.ALL, List.of()).get(0);
        }
        execute("ALTER TABLE drifting ALTER id TYPE text");
        KeyRangeSplit late = new KeyRangeSplit(
                connection,
                planned.source(),
                planned.table(),
                planned.columns(),
                SqlRowCondition.ALL,
                Optional.empty(),
                SqlRowCondition.ALL,
                Optional.empty());
        assertThatThrownBy(() -> late.open(site)).hasMessageContaining("changed during the import");
    }

    private static SqlRowCondition equalTo(String column, String value) {
        return SqlRowCondition.atLeast(column, value).and(SqlRowCondition.atMost(column, value));
    }
}
