package dev.ladle.transfer.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.work.TestSite;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What every dialect must do. A subclass for each database runs it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SourceBehaviourTest {
    private static final List<String> NAMES = List.of("wren", "Robin", "heron", "NULL", "swift", "Coot", "a'b", "kite");

    TestSite site;
    ConnectionOptions connection;
    private int tables;

    abstract ConnectionOptions start(Path directory);

    abstract void stop();

    /** What follows a date in a database whose dates have a time of day. */
    String midnight() {
        return "";
    }

    @BeforeAll
    void createBirds(@TempDir Path directory) {
        site = new TestSite(directory);
        connection = start(directory);
        execute("CREATE TABLE birds (id int PRIMARY KEY, name varchar(30), seen date)");
        execute(IntStream.rangeClosed(1, 8)
                .mapToObj(id -> id == 4
                        ? "INSERT INTO birds (id) VALUES (4)"
                        : "INSERT INTO birds VALUES (" + id + ", '"
                                + NAMES.get(id - 1).replace("'", "''") + "', '2024-0" + id + "-05')")
                .toArray(String[]::new));
    }

    @AfterAll
    void dropBirds() {
        stop();
    }

    @Test
    void splitsOnThePrimaryKeyAsSqoopDoes() {
        assertThat(splits(ids(4)))
                .containsExactly(List.of("1", "2"), List.of("3", "4"), List.of("5", "6"), List.of("7", "8"));
        assertThat(splits(ids(12))).hasSize(8).allMatch(split -> split.size() == 1);
        assertThat(splits(ids(12).where("id = 3"))).containsExactly(List.of("3"));
        assertThat(splits(ids(4).where("id > 100"))).containsExactly(List.of());
        assertThat(splits(ids(2).where("id <= 3"))).hasSize(3);
        assertThat(splits(ids(2).limit(2))).hasSize(4);
        assertThat(splits(ids(0).where("id = 3").limit(2))).containsExactly(List.of("3"));
    }

    @Test
    void takesRowsWhoseKeyIsNullTextOrADate() {
        for (String key : List.of("name", "seen")) {
            List<List<String>> splits =
                    splits(Reads.table("birds", 3).columns("name").splitBy(key));
            assertThat(splits).hasSize(3).noneMatch(List::isEmpty);
            assertThat(splits.stream().flatMap(List::stream)).containsExactlyInAnyOrderElementsOf(NAMES);
        }
    }

    @Test
    void splitsRangesAtTheirExtremes() {
        String wide = table("k bigint PRIMARY KEY", "-9223372036854775807", "1", "9000000000000000000");
        assertThat(rows(Reads.table(wide, 4))).containsExactly("-9223372036854775807", "1", "9000000000000000000");
        String narrow = table("k decimal(10,0) PRIMARY KEY", "1", "2");
        assertThat(splits(Reads.table(narrow, 7))).containsExactly(List.of("1"), List.of("2"));
        assertThatThrownBy(() -> splits(Reads.table(wide, 2).limit(1000))).hasMessageContaining("Raise the limit");
    }

    @Test
    void readsATableWithoutAKeyInOneSplit() {
        assertThat(splits(Reads.table(table("k int", "1", "1", "NULL"), 4)))
                .singleElement()
                .satisfies(rows -> assertThat(rows).containsExactlyInAnyOrder("1", "1", "NULL"));
    }

    @Test
    void anOrInTheUsersSqlStaysThere() {
        assertThat(rows(ids(3).where("id = 1 OR id > 6 -- comment"))).containsExactlyInAnyOrder("1", "7", "8");
        assertThat(rows(Reads.query("SELECT b.id FROM birds b WHERE id = 1 OR id > 4 AND $CONDITIONS;", 4)
                        .splitBy("b.id")))
                .containsExactlyInAnyOrder("1", "5", "6", "7", "8");
    }

    @Test
    void aQueryInOneSplitKeepsItsOrder() {
        assertThat(rows(Reads.query("SELECT id, seen FROM birds WHERE id < 4 AND $CONDITIONS ORDER BY id DESC", 1)))
                .containsExactly("3|2024-03-05" + midnight(), "2|2024-02-05" + midnight(), "1|2024-01-05" + midnight());
    }

    @Test
    void aBoundaryQueryLimitsTheRows() {
        String bounds = "SELECT MIN(id) + 2 AS low, MAX(id) - 2 AS high FROM birds";
        assertThat(splits(ids(2).bounds(bounds))).containsExactly(List.of("3", "4"), List.of("5", "6"));
        assertThat(rows(ids(1).bounds(bounds))).containsExactlyInAnyOrder("3", "4", "5", "6");
        Reads hidden = Reads.query("SELECT name FROM birds b WHERE $CONDITIONS", 2)
                .splitBy("b.id")
                .bounds(bounds);
        assertThat(splits(hidden)).containsExactly(List.of("NULL", "heron"), List.of("Coot", "swift"));
        assertThatThrownBy(() -> splits(ids(2).bounds("SELECT MIN(id) AS low FROM birds")))
                .hasMessageContaining("--boundary-query must give one row");
    }

    @Test
    void aRangeNeverGoesWhereEveryPartWouldReturnTheRow() {
        String bounds = "SELECT MIN(id) AS low, MAX(id) AS high FROM birds";
        assertThat(rows(Reads.query("SELECT a.name FROM birds a LEFT JOIN birds b ON a.id = b.id AND $CONDITIONS", 3)
                        .splitBy("b.id")
                        .bounds(bounds)))
                .containsExactlyInAnyOrderElementsOf(NAMES);
        assertThat(rows(Reads.query("SELECT COUNT(*) AS n FROM birds b WHERE $CONDITIONS", 3)
                        .splitBy("b.id")
                        .bounds(bounds)))
                .containsExactly("8");
    }

    @Test
    void boundsHoldForTheColumnThatWasNamedAndNotItsNamesake() {
        Reads joined = Reads.query("SELECT a.id FROM birds a JOIN birds b ON a.id = b.id + 6 WHERE $CONDITIONS", 2)
                .splitBy("b.id")
                .bounds("SELECT MIN(id) AS low, MIN(id) + 1 AS high FROM birds");
        assertThat(splits(joined)).containsExactly(List.of("7"), List.of("8"));
    }

    @Test
    void splitsOnAnExpression() {
        assertThat(splits(ids(2).splitBy("0 - id")))
                .containsExactly(List.of("5", "6", "7", "8"), List.of("1", "2", "3", "4"));
    }

    @Test
    void answersQuestionsAboutAWindow() {
        SqlRowCondition window = SqlRowCondition.or(List.of(
                SqlRowCondition.above("id", "6"),
                SqlRowCondition.atLeast("id", "2").and(SqlRowCondition.below("id", "3")),
                SqlRowCondition.isNull("seen")));
        try (SourceSnapshotSession source = SourceSnapshotSession.open(
                connection, Reads.table("birds", 2).columns("name").options(), site)) {
            assertThat(source.primaryKey()).singleElement().asString().isEqualToIgnoringCase("id");
            assertThat(source.count(window)).isEqualTo(4);
            assertThat(source.min("id", window)).contains("2");
            assertThat(source.max("seen", window)).contains("2024-08-05" + midnight());
            assertThat(source.max("id", SqlRowCondition.above("id", "3000000000")))
                    .isEmpty();
            assertThat(source.now("seen")).matches(("2024-01-01" + midnight()).replaceAll("\\d", "\\\\d"));
            assertThat(source.splits(window, List.of("id")).stream()
                            .flatMap(split -> Fixtures.lines(split.open(site), split.columns()).stream()))
                    .containsExactlyInAnyOrder("Robin|2", "NULL|4", "a'b|7", "kite|8");
        }
    }

    @Test
    void quotesAwkwardNames() throws SQLException {
        try (Database database = Database.connect(connection, site)) {
            String table = database.quote("Nest Box");
            database.execute("CREATE TABLE " + table + " (" + database.quote("Id") + " int PRIMARY KEY, "
                    + database.quote("order") + " int, " + database.quote("why? \"so\"") + " int)");
            database.execute("INSERT INTO " + table + " VALUES (1, 2, 3)");
            database.execute("INSERT INTO " + table + " VALUES (2, NULL, 5)");
            assertThat(database.tables()).contains("Nest Box");
        }
        assertThat(splits(Reads.table("Nest Box", 2))).containsExactly(List.of("1|2|3"), List.of("2|NULL|5"));
        assertThat(rows(Reads.table("Nest Box", 2).columns("ID").splitBy("why? \"so\"")))
                .containsExactly("1", "2");
    }

    @Test
    void namesWhatIsMissing() {
        assertThatThrownBy(() -> rows(Reads.table("absent", 1)))
                .hasMessageStartingWith("Cannot open the table absent (");
        assertThatThrownBy(() -> rows(ids(1).columns("nmae")))
                .hasMessageMatching("(?i)There is no column 'nmae' in the table birds. It has: id, name, seen.");
        assertThatThrownBy(() -> rows(ids(2).splitBy("idd"))).hasMessageContaining("no column 'idd'");
        assertThatThrownBy(() -> rows(ids(1).where("id >>> (")))
                .hasMessageStartingWith("Cannot read the table birds (");
    }

    private static Reads ids(int mappers) {
        return Reads.table("birds", mappers).columns("id");
    }

    private String table(String column, String... values) {
        String name = "t" + tables++;
        execute("CREATE TABLE " + name + " (" + column + ")");
        execute(Stream.of(values)
                .map(value -> "INSERT INTO " + name + " VALUES (" + value + ")")
                .toArray(String[]::new));
        return name;
    }

    void execute(String... statements) {
        try (Database database = Database.connect(connection, site)) {
            for (String sql : statements) {
                database.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Each split's rows, sorted. */
    List<List<String>> splits(Reads reads) {
        return Fixtures.splits(connection, reads.options(), site).stream()
                .map(rows -> rows.stream().sorted().toList())
                .toList();
    }

    List<String> rows(Reads reads) {
        return Fixtures.rows(connection, reads.options(), site);
    }
}
