package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.work.TestSite;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The binary format in both directions, against plain JDBC. */
@Tag("servers")
class BinaryCopyTest {
    private static final String COLUMNS = "(id int, a smallint, b bigint, c real, d float8, e numeric, f numeric(20,5),"
            + " g boolean, h date, i timestamp, j timestamptz, k text, l char(3), m bytea)";

    private final TestDatabase database = TestDatabase.postgresql();
    private Exports bulk;
    private Exports plain;

    @BeforeEach
    void makeTables(@TempDir Path directory) {
        bulk = new Exports(new TestSite(directory), Fixtures.options(database));
        plain = new Exports(bulk.site(), Fixtures.options(database, Fixtures.PLAIN_JDBC));
        bulk.execute(
                "CREATE TABLE copied " + COLUMNS,
                "CREATE TABLE inserted " + COLUMNS,
                "CREATE TABLE formats (is_binary boolean)",
                "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS"
                        + " 'BEGIN INSERT INTO formats VALUES (current_query() LIKE ''%binary%''); RETURN NULL; END'",
                "CREATE TRIGGER noted AFTER INSERT ON copied EXECUTE FUNCTION note()");
    }

    @AfterEach
    void dropDatabase() {
        database.close();
    }

    @Test
    void ordinaryValuesArriveAsByInserts() {
        Random random = new Random(7);
        assertSameRows(IntStream.range(0, 2000).mapToObj(id -> line(id, random)).toArray(String[]::new));
        assertThat(plain.rows("formats")).containsExactly("true");
    }

    @ParameterizedTest
    @CsvSource({"5,NaN", "5,-Infinity", "8,infinity", "8,0044-03-15 BC", "9,12000-01-01 00:00:00", "10,-infinity"})
    void theRestOfABatchGoesAsTextAfterAnUnusualValue(int column, String value) {
        Random random = new Random(11);
        String[] lines = IntStream.range(0, 5).mapToObj(id -> line(id, random)).toArray(String[]::new);
        String[] fields = lines[2].split(",", -1);
        fields[column] = value;
        lines[2] = String.join(",", fields);
        assertSameRows(lines);
        assertThat(plain.rows("formats")).containsExactlyInAnyOrder("true", "false");
    }

    @Test
    void domainsKeepTheirChecksAndPartitionsGetTheirRows() {
        bulk.execute(
                "CREATE DOMAIN positive AS int NOT NULL CHECK (VALUE > 0)",
                "CREATE TABLE checked (n positive, m positive)",
                "CREATE TABLE parted (n int, x float8) PARTITION BY RANGE (n)",
                "CREATE TABLE reversed (x float8, n int)",
                "ALTER TABLE parted ATTACH PARTITION reversed FOR VALUES FROM (0) TO (9)");
        bulk.run("checked", "1,2");
        bulk.run("parted", "3,0.5");
        assertThatThrownBy(() -> bulk.run("checked", "3,4", "5,-6")).hasMessageContainingAll("data:2", "positive");
        assertThat(plain.rows("checked")).containsExactly("1|2");
        assertThat(plain.rows("reversed")).containsExactly("0.5|3");
    }

    @Test
    void aDateMayBeStagedAsATimestampButNotTheReverse() {
        bulk.execute("CREATE TABLE days (seen date)", "CREATE TABLE times (seen timestamp)");
        assertThatThrownBy(() -> bulk.run(Exports.staged("times", "days", false), "2024-02-29 13:14:15"))
                .hasMessageContainingAll("seen is date in the staging table", "timestamp in the target");
        bulk.run(Exports.staged("days", "times", false), "2024-02-29");
        assertThat(plain.rows("days")).containsExactly("2024-02-29");
    }

    private void assertSameRows(String[] lines) {
        assertThat(bulk.run("copied", lines)).isEqualTo(lines.length);
        plain.run("inserted", lines);
        List<String> expected = plain.rows("inserted").stream().sorted().toList();
        assertThat(plain.rows("copied").stream().sorted()).containsExactlyElementsOf(expected);
        assertThat(bulk.rows("copied").stream().sorted()).containsExactlyElementsOf(expected);
    }

    private static String line(int id, Random random) {
        LocalDateTime time = LocalDate.ofEpochDay(random.nextInt(-719_162, 2_932_896))
                .atStartOfDay()
                .plus(random.nextInt(86_400), ChronoUnit.SECONDS)
                .plus(random.nextBoolean() ? 0 : random.nextInt(1_000_000), ChronoUnit.MICROS);
        Stream<Object> values = Stream.of(
                (short) random.nextInt(),
                random.nextLong() >> random.nextInt(64),
                random.nextInt(100_000) / 100f,
                Math.scalb(random.nextDouble() - 0.5, random.nextInt(-200, 200)),
                decimal(random, 120, random.nextInt(30)),
                decimal(random, 45, random.nextInt(6)),
                random.nextBoolean(),
                time.toLocalDate(),
                time.toString().replace('T', ' '),
                time + "Z",
                "é\\\t".repeat(random.nextInt(9)),
                "ab",
                "00 ff 5c");
        return values.map(value -> random.nextInt(10) == 0 ? "null" : value.toString())
                .collect(Collectors.joining(",", id + ",", ""));
    }

    /** Powers of ten give it groups of zeros. */
    private static String decimal(Random random, int mostBits, int scale) {
        BigInteger digits = random.nextInt(4) == 0
                ? BigInteger.TEN.pow(random.nextInt(mostBits / 4))
                : new BigInteger(random.nextInt(mostBits), random);
        return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), scale).toPlainString();
    }
}
