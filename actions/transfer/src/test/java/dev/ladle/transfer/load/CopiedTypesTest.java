package dev.ladle.transfer.load;

import static dev.ladle.testing.TestDatabase.Kind.H2;
import static dev.ladle.testing.TestDatabase.Kind.MARIADB;
import static dev.ladle.testing.TestDatabase.Kind.MYSQL;
import static dev.ladle.testing.TestDatabase.Kind.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.action.Origin;
import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.commit.CommitLog;
import dev.ladle.transfer.commit.TestCommits;
import dev.ladle.transfer.cursor.CursorLimits;
import dev.ladle.transfer.cursor.UncertainDeliveryPolicy;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.database.TableName;
import dev.ladle.transfer.database.TypeSamples;
import dev.ladle.transfer.pipeline.PrepareAction;
import dev.ladle.transfer.pipeline.Transfer;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import dev.ladle.transfer.source.ReadThrottle;
import dev.ladle.transfer.source.SourceSnapshotSession;
import dev.ladle.transfer.source.TableReadOptions;
import dev.ladle.transfer.sqlsource.DatabaseTableSource;
import dev.ladle.transfer.sqlsource.DatabaseTableSourceSpec;
import dev.ladle.transfer.verify.TransferVerificationResult;
import dev.ladle.transfer.work.TestSite;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of types, names and keys in a copy between databases. */
class CopiedTypesTest {
    static final TableDestination.CopyOptions CREATING =
            new TableDestination.CopyOptions(true, false, false, UncertainDeliveryPolicy.STOP);

    private final List<TestDatabase> databases = new ArrayList<>();
    private final TestCommits commits = new TestCommits();
    private TestSite site;

    @BeforeEach
    void open(@TempDir Path directory) {
        site = new TestSite(directory);
    }

    @AfterEach
    void close() {
        commits.close();
        databases.forEach(TestDatabase::close);
    }

    @OnDatabases(
            h2 = true,
            with = {"POSTGRESQL", "MARIADB", "MYSQL", "H2"})
    void everySampleArrivesOrIsRefusedByName(TestDatabase.Kind sourceKind, String targetKind) throws IOException {
        TestDatabase from = create(sourceKind);
        TestDatabase to = create(TestDatabase.Kind.valueOf(targetKind));
        List<TypeSamples> samples = TypeSamples.of(from);
        List<Integer> held = IntStream.range(0, samples.size())
                .filter(column -> !isRefused(samples.get(column).type(), to.kind()))
                .boxed()
                .toList();
        int rows =
                samples.stream().mapToInt(type -> type.literals().size()).max().orElseThrow();
        List<String> statements = new ArrayList<>(List.of(IntStream.range(0, samples.size())
                .mapToObj(column -> ", c" + column + " " + samples.get(column).type())
                .collect(Collectors.joining("", "CREATE TABLE wide (id int PRIMARY KEY", ")"))));
        List<List<String>> expected = new ArrayList<>();
        for (int row = 0; row < rows; row++) {
            List<String> literals = new ArrayList<>(List.of("" + row));
            expected.add(new ArrayList<>(literals));
            for (int column = 0; column < samples.size(); column++) {
                TypeSamples type = samples.get(column);
                boolean present =
                        row < type.literals().size() && !isOdd(type.spellings().get(row), type, from, to);
                literals.add(present ? type.literals().get(row) : "NULL");
                if (held.contains(column)) {
                    expected.get(row).add(present ? comparable(type.spellings().get(row), type, from, to) : "NULL");
                }
            }
            statements.add("INSERT INTO wide VALUES (" + String.join(", ", literals) + ")");
        }
        TypeSamples.store(from, statements.stream());

        IntStream.range(0, samples.size())
                .filter(column -> !held.contains(column))
                .forEach(column -> assertThatThrownBy(() -> copy(from, to, "wide"))
                        .hasMessageMatching("(?is)Cannot create .*column c" + column + ": its type.*"));
        String[] copied = Stream.concat(Stream.of("id"), held.stream().map(column -> "c" + column))
                .toArray(String[]::new);
        copy(from, to, "wide", copied);
        assertThat(verify(from, to, "wide", copied).findings()).isEmpty();

        for (String line : rows(to, "wide")) {
            List<String> values = new ArrayList<>(List.of(line.split("\\|", -1)));
            for (int at = 1; at < values.size(); at++) {
                values.set(at, comparable(values.get(at), samples.get(held.get(at - 1)), from, to));
            }
            assertThat(values).isEqualTo(expected.set(Integer.parseInt(values.get(0)), null));
        }
        assertThat(expected).containsOnlyNulls();
        if (from.kind() == to.kind()) {
            assertThat(types(to, "wide"))
                    .isEqualTo(types(from, "wide").stream()
                            .map(type -> type.replaceAll("^(mood|pair)\\(.*", "text(0,0)"))
                            .toList());
        }
    }

    @OnDatabases(with = {"POSTGRESQL", "MARIADB", "MYSQL"})
    void aValueThatNoTypeOfTheTargetHasStopsTheCopyAtItsRow(TestDatabase.Kind sourceKind, String targetKind)
            throws IOException {
        TestDatabase from = create(sourceKind);
        TestDatabase to = create(TestDatabase.Kind.valueOf(targetKind));
        List<String> odd = sourceKind == POSTGRESQL
                ? List.of(
                        "date: 'infinity'",
                        "timestamp: '0044-03-15 12:00 BC'",
                        "date: '12345-01-01'",
                        "numeric(5,2): 'NaN'",
                        "real: 'NaN'")
                : List.of("date: '2024-03-00'", "timestamp NULL: 0", "text: CONCAT('a', CHAR(0))");

        for (String sample : odd) {
            String[] typeAndValue = sample.split(": ");
            TypeSamples.store(
                    from,
                    Stream.of(
                            "DROP TABLE IF EXISTS t",
                            "CREATE TABLE t (id int PRIMARY KEY, odd " + typeAndValue[0] + ")",
                            "INSERT INTO t VALUES (1, NULL), (2, " + typeAndValue[1] + "), (3, NULL)"));
            if (from.kind().speaksMySql() == to.kind().speaksMySql()) {
                copy(from, to, "t");
                assertThat(rows(to, "t")).isEqualTo(rows(from, "t"));
                to.execute("DROP TABLE t");
            } else {
                assertThatThrownBy(() -> copy(from, to, "t"))
                        .as(sample)
                        .hasMessageMatching("(?s)row \\d \\(id = 2\\).*column.*odd.*");
            }
        }
    }

    @OnDatabases(h2 = true)
    void distinctKeysStayDistinct(TestDatabase.Kind kind) throws IOException {
        TestDatabase from = create(POSTGRESQL)
                .execute(
                        "CREATE TABLE short (k varchar(9), n int, v int NOT NULL, PRIMARY KEY (k, n))",
                        "INSERT INTO short SELECT unnest(ARRAY['a', 'A', 'a ', 'ä']), 1, 2",
                        "CREATE TABLE long_keys (k text PRIMARY KEY)",
                        "INSERT INTO long_keys SELECT repeat('k', 900) || k FROM short");
        TestDatabase to = create(kind);

        copy(from, to, "short");
        copy(from, to, "long_keys");

        assertThat(rows(to, "short")).isEqualTo(rows(from, "short"));
        assertThat(to.query("SELECT COUNT(DISTINCT k) FROM long_keys")).containsExactly("4");
        assertThatThrownBy(() -> to.execute("INSERT INTO short VALUES ('a', 1, 3)"))
                .as("a key")
                .isNotNull();
        assertThatThrownBy(() -> to.execute("INSERT INTO short VALUES ('b', 1, NULL)"))
                .as("NOT NULL")
                .isNotNull();
    }

    @OnDatabases(postgresql = false)
    void aWideTableFitsTheLimitsOfARow(TestDatabase.Kind kind) throws IOException {
        TestDatabase from = create(POSTGRESQL);
        TestDatabase to = create(kind);
        for (int size : List.of(60, 5000)) {
            String name = "w" + size;
            from.execute(
                    IntStream.range(0, 50)
                            .mapToObj(column ->
                                    "c" + column + " varchar(" + size + ") DEFAULT repeat('😀', " + size + ")")
                            .collect(Collectors.joining(", ", "CREATE TABLE " + name + " (", ")")),
                    "INSERT INTO " + name + " DEFAULT VALUES");

            copy(from, to, name);

            assertThat(rows(to, name)).isEqualTo(rows(from, name));
        }
    }

    @Test
    @Tag("servers")
    void namesAndConstraintsAreKeptOnlyWhereTheyHold() throws IOException {
        String longName = "é".repeat(40);
        TestDatabase postgres = create(POSTGRESQL)
                .execute(
                        "CREATE TABLE cased (\"Id\" int, id int, \"a.b\" int, \"x\"\"`y\" int)",
                        "INSERT INTO cased VALUES (1, 2, 3, 4)",
                        "CREATE TABLE parent (id int PRIMARY KEY)",
                        "CREATE TABLE child () INHERITS (parent)",
                        "INSERT INTO parent VALUES (1)",
                        "INSERT INTO child VALUES (1)",
                        "CREATE TYPE mood AS ENUM ('sad', 'glad')",
                        "CREATE TYPE size AS ENUM ('s', 'm')",
                        "CREATE TABLE enums (a mood, b size[])");
        TestDatabase mysql = create(MYSQL).execute("CREATE TABLE named (`" + longName + "` int)");
        TestDatabase other =
                create(POSTGRESQL).execute("CREATE TYPE mood AS ENUM ('sad')", "CREATE TYPE size AS ENUM ('s', 'm')");

        assertThatThrownBy(() -> copy(postgres, mysql, "cased"))
                .hasMessageContaining("column Id: another column's name");
        assertThatThrownBy(() -> copy(mysql, postgres, "named"))
                .hasMessageContaining(longName + ": PostgreSQL would shorten");
        copy(postgres, mysql, "cased", "id", "a.b", "x\"`y");
        for (String table : List.of("cased", "parent", "enums")) {
            copy(postgres, other, table);
        }

        assertThat(mysql.query("SELECT `x\"``y`, `a.b`, id FROM cased")).containsExactly("4|3|2");
        assertThat(other.query("SELECT \"Id\", id FROM cased")).containsExactly("1|2");
        assertThat(rows(other, "parent")).containsExactly("1", "1");
        assertThat(types(other, "enums")).containsExactly("text(0,0)", "_size(0,0)");
    }

    @Test
    @Tag("servers")
    void anExistingTableTakesWhatConvertsExactly() throws IOException {
        TestDatabase from = create(MARIADB);
        TestDatabase to = create(POSTGRESQL);
        String cases = """
                decimal(6,3) | 1.000 | int | 1
                decimal(6,3) | 1.5 | int | column v: '1.500' is not a whole number
                bigint | 3000000000 | int | is outside the column's range
                bigint | 9007199254740993 | float8 | would become 9.007199254740992E15
                double | 0.1234567891 | real | would become 0.12345679
                float | 0.1 | numeric | 0.1
                tinyint(1) | 1 | boolean | true
                tinyint(1) | 4 | boolean | is neither true nor false
                tinyint(1) | 1 | text | 1
                time | '10:00' | timetz | is not a time with an offset
                timestamp | FROM_UNIXTIME(60) | timetz | is not a time with an offset
                varchar(30) | '10:00:00+02' | timetz | 10:00:00+02
                int | 0 | boolean | false
                varchar(9) | '' | boolean | is no value of the type bool
                varchar(9) | '' | int | is not a number
                varchar(30) | '2024-02-29 10:00:00+01:00' | timestamptz | 2024-02-29 09:00:00.0
                varchar(30) | '2024-02-29 10:00:00' | timestamptz | is not a time with an offset
                varchar(30) | '2024-02-29 10:00:00+00:00' | timestamp | has an offset
                datetime | '2024-02-29' | date | 2024-02-29
                datetime | '2024-02-29 10:00' | date | has a time of day
                datetime | '2024-02-29' | timestamptz | the source has no time zone
                timestamp | FROM_UNIXTIME(60) | timestamp | the target has no time zone
                timestamp | FROM_UNIXTIME(60) | text | 1970-01-01 00:01:00.0+00:00
                time | '25:00' | time | column v: '25:00:00' is not a time of day
                blob | x'c3a9' | text | é
                blob | x'e9' | text | is not UTF-8 text
                date | '2024-02-29' | int | is DATE in the source and int4 in the target
                """;

        for (String line : cases.lines().toList()) {
            String[] parts = line.split(" \\| ");
            from.execute("CREATE OR REPLACE TABLE t (V " + parts[0] + ")", "INSERT INTO t VALUES (" + parts[1] + ")");
            to.execute("DROP TABLE IF EXISTS t", "CREATE TABLE t (v " + parts[2] + ")");
            if (parts[3].matches(".*[a-z] [a-z].*")) {
                assertThatThrownBy(() -> copy(from, to, "t"))
                        .as(line)
                        .hasMessageContaining(parts[3].replace("column v", "column V"));
            } else {
                copy(from, to, "t");
                assertThat(rows(to, "t")).as(line).containsExactly(parts[3]);
            }
        }
        from.execute("ALTER TABLE t ADD extra int");
        assertThatThrownBy(() -> copy(from, to, "t"))
                .hasMessageContaining("The source's column extra has no place in t");
    }

    @Test
    @Tag("servers")
    void rowsBetweenEqualPostgresColumnsArriveUndecodedAndOthersAreChecked() throws IOException {
        String columns = " (id serial PRIMARY KEY, n numeric, at timestamptz, big text, cut varchar(%d))";
        TestDatabase from = create(POSTGRESQL)
                .execute(
                        "CREATE TABLE t" + columns.formatted(3),
                        "INSERT INTO t (n, at) SELECT n / 7.0, now() FROM generate_series(1, 50000) n",
                        "INSERT INTO t VALUES (0, 'NaN', '-infinity', repeat('é', 700000), 'a  ')");
        TestDatabase to = create(POSTGRESQL);
        String digest = "SELECT count(*), md5(string_agg(t::text, '' ORDER BY id)) FROM t";

        copy(from, to, "t");
        assertThat(to.query(digest)).isEqualTo(from.query(digest));

        to.execute("TRUNCATE t", "ALTER TABLE t ADD CHECK (id <> 77)");
        assertThatThrownBy(() -> copy(from, to, "t")).hasMessageContaining("(id = 77): t refused the record");
        // The server would drop the blanks without an error.
        to.execute("DROP TABLE t", "CREATE TABLE t" + columns.formatted(2));
        assertThatThrownBy(() -> copy(from, to, "t"))
                .hasMessageContaining("(id = 0), column cut: 'a  ' has 3 characters");
    }

    @OnDatabases(h2 = true)
    void onlyAnEmptyTableWithItsCommitsCommentIsDropped(TestDatabase.Kind kind) throws IOException, SQLException {
        TestDatabase from = create(H2).execute("CREATE TABLE t (id int)");
        TestDatabase to = create(kind);
        copy(from, to, "t");
        String comment = commentOf(to);

        assertThat(drops(to, TableCopyTargetPreparer.commentOf("another"))).isFalse();
        to.execute("INSERT INTO t VALUES (1)");
        assertThat(drops(to, comment)).isFalse();
        to.execute("DELETE FROM t");
        assertThat(drops(to, comment)).isTrue();
    }

    private String commentOf(TestDatabase to) throws SQLException {
        try (Database database = Database.connect(Fixtures.options(to), site)) {
            database.connection().setAutoCommit(false);
            return database.dialect()
                    .ddl()
                    .lockAndReadComment(database, tableIn(database))
                    .get(0);
        }
    }

    private boolean drops(TestDatabase to, String comment) throws SQLException {
        try (Database database = Database.connect(Fixtures.options(to), site)) {
            return database.dialect().ddl().dropIfUnused(database, tableIn(database), comment);
        }
    }

    private static TableName tableIn(Database database) throws SQLException {
        return database.dialect()
                .catalog()
                .qualified(database, database.lookup().existingOrNewName("t"));
    }

    private static boolean isRefused(String type, TestDatabase.Kind target) {
        return (type.equals("numeric") && target.speaksMySql()) || (type.matches("time.*\\(9\\)") && target != H2);
    }

    /** Whether no type of the target has the value. */
    private static boolean isOdd(String value, TypeSamples type, TestDatabase from, TestDatabase to) {
        if (from.kind() == to.kind() || (from.kind().speaksMySql() && to.kind().speaksMySql())) {
            return false;
        }
        return value.matches("-?infinity|0000-00-00.*|2024-03-00")
                || (to.kind().speaksMySql() && value.matches("NaN|-?Infinity|.* BC|\\d{5,}-\\d\\d-.*"))
                || (to.kind() == H2 && value.equals("24:00:00"))
                || (to.kind() == H2 && type.type().equals("numeric") && value.matches("NaN|-?Infinity"));
    }

    /** Removes what two databases spell differently for one value. */
    private static String comparable(String value, TypeSamples source, TestDatabase from, TestDatabase to) {
        if (value.equals("-0.0") && (to.kind() == MARIADB || to.kind() == H2)) {
            return "0.0";
        }
        if (source.type().equals("tinyint(1)")) {
            return value.replace("true", "1").replace("false", "0");
        }
        if (to.kind() == H2 && source.type().equals("numeric") && value.matches("[-.\\d]+")) {
            return new BigDecimal(value).stripTrailingZeros().toPlainString();
        }
        if (to.kind() == H2 && from.kind().speaksMySql() && source.type().matches("time(\\(6\\))?")) {
            return value.replaceAll("INTERVAL '(.*)' HOUR TO SECOND", "$1").replaceFirst("^(-?)0(\\d)", "$1$2");
        }
        return value;
    }

    private List<String> types(TestDatabase database, String table) {
        try (SourceSnapshotSession session =
                SourceSnapshotSession.open(Fixtures.options(database), Fixtures.tableOptions(table, 1), site)) {
            return session.schema().columns().stream()
                    .map(column -> column.typeName() + "(" + column.precision() + "," + column.scale() + ")")
                    .toList();
        }
    }

    private List<String> rows(TestDatabase database, String table) {
        return new Exports(site, Fixtures.options(database)).rows(table);
    }

    private TestDatabase create(TestDatabase.Kind kind) {
        databases.add(TestDatabase.create(kind));
        return databases.get(databases.size() - 1);
    }

    @OnDatabases
    void aRetryDoesNotRefillATableThatWasDrained(TestDatabase.Kind kind) throws IOException {
        TestDatabase from = create(TestDatabase.Kind.H2)
                .execute("CREATE TABLE queue (id int PRIMARY KEY)", "INSERT INTO queue VALUES (1)");
        TestDatabase to = create(kind);
        Origin step = new Origin("run", "node", "run/node", "run/node#1");
        copy(step, from, to, "queue");
        assertThat(to.query("SELECT id FROM queue")).containsExactly("1");
        to.execute("DELETE FROM queue");

        copy(step, from, to, "queue");

        assertThat(to.query("SELECT id FROM queue")).isEmpty();
    }

    private void copy(TestDatabase from, TestDatabase to, String table, String... columns) throws IOException {
        copy(CommitLog.commandOrigin(), from, to, table, columns);
    }

    private void copy(Origin origin, TestDatabase from, TestDatabase to, String table, String... columns)
            throws IOException {
        TransferEnvironment environment = commits.as(origin).environment(site, site);
        Transfer.run(
                environment,
                source(environment, from, table, columns),
                new TableDestination(
                        environment,
                        Fixtures.options(to),
                        TargetTable.ofTable(table),
                        true,
                        false,
                        Optional.of(CREATING)),
                PrepareAction.NONE);
    }

    private TransferVerificationResult verify(TestDatabase from, TestDatabase to, String table, String... columns)
            throws IOException {
        TransferEnvironment environment = commits.environment(site, site);
        return new TableCopyVerifier(environment, Fixtures.options(to), TargetTable.ofTable(table), false, CREATING)
                .verify(source(environment, from, table, columns), 9);
    }

    static DatabaseTableSource source(
            TransferEnvironment environment, TestDatabase from, String table, String... columns) {
        Optional<String> none = Optional.empty();
        TableReadOptions rows = new TableReadOptions(
                Optional.of(table),
                none,
                List.of(columns),
                none,
                none,
                none,
                2,
                OptionalLong.empty(),
                Map.of(),
                ReadThrottle.NONE);
        return new DatabaseTableSource(
                environment,
                new DatabaseTableSourceSpec(Fixtures.options(from), rows, Optional.empty(), ZoneOffset.UTC, true),
                CursorLimits.DEFAULT);
    }
}
