package dev.ladle.transfer.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.database.RowCursor;
import dev.ladle.transfer.database.Surroundings;
import dev.ladle.transfer.database.Table;
import dev.ladle.transfer.database.TypeSamples;
import dev.ladle.transfer.database.column.ColumnType;
import dev.ladle.transfer.database.sql.Sql;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.work.TestSite;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("servers")
class ColumnTypesTest {
    @TempDir
    Path directory;

    @OnDatabases(h2 = true)
    void everyTypeKeepsItsValuesOnBothPathsAndAsASplitKey(TestDatabase.Kind kind) {
        TestSite site = new TestSite(directory);
        SoftAssertions softly = new SoftAssertions();
        try (TestDatabase database = TestDatabase.create(kind);
                Surroundings surroundings = new Surroundings()) {
            List<TypeSamples> types = TypeSamples.of(database);
            TypeSamples.store(
                    database,
                    IntStream.range(0, types.size())
                            .boxed()
                            .flatMap(at -> types.get(at).table("t" + at)));
            for (int at = 0; at < types.size(); at++) {
                TypeSamples samples = types.get(at);
                TableReadOptions options = Reads.table("t" + at, 2).splitBy("v").options();
                try (SourceSnapshotSession source =
                        SourceSnapshotSession.open(Fixtures.options(database), options, site)) {
                    softly.assertThat(Fixtures.lines(
                                    source.read(List.of("v", "id"), SqlRowCondition.ALL),
                                    source.schema().columns()))
                            .as("%s through JDBC", samples.type())
                            .containsExactlyInAnyOrderElementsOf(samples.lines());
                    softly.assertThat(Fixtures.splits(source, SqlRowCondition.ALL, site).stream()
                                    .flatMap(List::stream))
                            .as("%s in splits", samples.type())
                            .containsExactlyInAnyOrderElementsOf(samples.lines());
                    checkEachValueFindsItself(source, samples, softly);
                } catch (TransferException e) {
                    softly.fail(samples.type() + ": " + e.getMessage());
                }
            }
        }
        softly.assertAll();
    }

    /** What a cursor relies on: a value that was read, given back as a bound, is the same value. */
    private static void checkEachValueFindsItself(
            SourceSnapshotSession source, TypeSamples samples, SoftAssertions softly) {
        if (samples.type().matches("json|xml|point|vector.*|pair|.*\\[]|clob|blob|enum\\('lo', 'hi'\\)")) {
            return;
        }
        for (String value : samples.spellings().subList(0, samples.spellings().size() - 1)) {
            softly.assertThat(source.count(SqlRowCondition.atLeast("v", value).and(SqlRowCondition.atMost("v", value))))
                    .as("%s equal to %s", samples.type(), value)
                    .isEqualTo(1);
        }
        String highest = source.max("v", SqlRowCondition.ALL).orElseThrow();
        softly.assertThat(samples.spellings())
                .as("the highest %s", samples.type())
                .contains(highest);
        if (!samples.type().matches("(enum|set)\\(.*")) {
            softly.assertThat(source.count(SqlRowCondition.above("v", highest)))
                    .as("%s above the highest", samples.type())
                    .isZero();
        }
    }

    @OnDatabases(postgresql = false)
    void theTypesOfAQueryAreThoseOfItsTable(TestDatabase.Kind kind) {
        TestSite site = new TestSite(directory);
        SoftAssertions softly = new SoftAssertions();
        try (TestDatabase database = TestDatabase.create(kind)) {
            for (TypeSamples samples : TypeSamples.of(database)) {
                TypeSamples.store(database, Stream.concat(Stream.of("DROP TABLE IF EXISTS t"), samples.table("t")));
                softly.assertThat(Fixtures.rows(
                                Fixtures.options(database),
                                TableReadOptions.ofQuery("SELECT * FROM t ORDER BY id DESC"),
                                site))
                        .as(samples.type())
                        .containsExactlyElementsOf(
                                IntStream.range(0, samples.lines().size())
                                        .mapToObj(at -> samples.lines()
                                                .get(samples.lines().size() - 1 - at))
                                        .toList());
            }
        }
        softly.assertAll();
    }

    /** Were a fast path to fall back unnoticed, the comparisons here would compare JDBC with itself. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    void theFastPathsAreThere(TestDatabase.Kind kind) throws SQLException {
        try (TestDatabase server = TestDatabase.create(kind).execute("CREATE TABLE t (id int)");
                Database database = Database.connect(Fixtures.options(server), new TestSite(directory))) {
            Table table = database.table("t");
            List<ColumnType> types =
                    List.of(database.dialect().columnType(table.columns().get(0), database));
            assertThat(database.dialect().writing().bulk(database, table.name(), types))
                    .isPresent();
            try (RowCursor cursor = database.dialect()
                    .reading()
                    .bulk(database, types, List.of("id"), expressions -> Sql.of("SELECT id FROM t"))
                    .orElseThrow()) {
                assertThat(cursor.next(new Row(1))).isFalse();
            }
        }
    }

    @Test
    void copyAndJdbcAgreeOnRandomNumbersAndTimes() {
        try (TestDatabase database = TestDatabase.postgresql()) {
            database.execute("SELECT setseed(0.42)", """
                    CREATE TABLE t AS SELECT id,
                        round(((random() - 0.5) * 10 ^ (random() * 60 - 30))::numeric, (random() * 35)::int) AS n,
                        ((random() - 0.5) * 2 ^ (random() * 63))::bigint AS i,
                        (random() - 0.5) * 10 ^ (random() * 600 - 300) AS d,
                        ((random() - 0.5) * 10 ^ (random() * 60 - 30))::real AS f,
                        date '2000-01-01' + ((random() - 0.5) * 4000000)::int AS day,
                        timestamp '2000-01-01' + (random() - 0.5) * interval '6000 years' AS at,
                        timestamptz '2000-01-01' + round((random() - 0.5) * 1e8) * interval '1 min' AS instant,
                        time '00:00' + random() * interval '24 hours' AS clock
                    FROM generate_series(1, 3000) id""");
            TestSite site = new TestSite(directory);
            TableReadOptions all = Fixtures.tableOptions("t", 1);
            assertThat(Fixtures.rows(Fixtures.options(database), all, site))
                    .hasSize(3000)
                    .isEqualTo(Fixtures.rows(Fixtures.options(database, Fixtures.PLAIN_JDBC), all, site));
        }
    }

    @Test
    void mappedColumnsAreConvertedExactlyOrRefused() {
        try (TestDatabase database = TestDatabase.postgresql()) {
            database.execute(
                    "CREATE TABLE t (id int PRIMARY KEY, n int, flag boolean, at timestamp, amount numeric(6,2))",
                    "INSERT INTO t VALUES (1, 5, true, '2024-01-02 03:04:05', 2.50), (2, NULL, NULL, NULL, NULL)");
            TestSite site = new TestSite(directory);
            ConnectionOptions connection = Fixtures.options(database);
            Reads table = Reads.table("t", 1);
            Map<String, String> types = Map.of("n", "Double", "flag", "String", "at", "String", "amount", "Double");
            assertThat(Fixtures.rows(connection, table.mapped(types).options(), site))
                    .containsExactly("1|5.0|t|2024-01-02 03:04:05|2.5", "2|NULL|NULL|NULL|NULL");
            assertThatThrownBy(() -> Fixtures.rows(
                            connection,
                            table.mapped(Map.of("amount", "Integer")).options(),
                            site))
                    .hasMessage(
                            "row 1 (id = 1), column amount: --map-column-java asks for Integer, which cannot hold 2.50 exactly.");
            assertThatThrownBy(() -> Fixtures.rows(
                            connection, table.mapped(Map.of("n", "Int")).options(), site))
                    .hasMessageContaining("maps n to Int, which is none of String, Integer");
        }
    }

    @OnDatabases(postgresql = false)
    void connectorJsOptionsForTypesAreHonoured(TestDatabase.Kind kind) {
        try (TestDatabase database = TestDatabase.create(kind)) {
            database.execute(
                    "SET sql_mode = ''",
                    "CREATE TABLE t (a tinyint(1), b datetime NOT NULL, c timestamp NULL, d date, e varbinary(9), f datetime)",
                    "INSERT INTO t VALUES (1, 0, 0, '2024-01-02', 'é', '2024-01-02')");
            for (String bulk : List.of("true", "false")) {
                Map<String, String> properties =
                        Map.of("tinyInt1isBit", "false", "zeroDateTimeBehavior", "convertToNull", "ladle.bulk", bulk);
                assertThat(Fixtures.rows(
                                Fixtures.options(database, properties),
                                Reads.table("t", 1).options(),
                                new TestSite(directory)))
                        .containsExactly("1|NULL|NULL|2024-01-02|c3a9|2024-01-02 00:00:00.0");
            }
            assertThat(Fixtures.rows(
                            Fixtures.options(database),
                            Reads.table("t", 1)
                                    .columns("a", "e", "f")
                                    .mapped(Map.of("a", "Integer", "e", "String", "f", "String"))
                                    .options(),
                            new TestSite(directory)))
                    .containsExactly("1|é|2024-01-02 00:00:00");
        }
    }
}
