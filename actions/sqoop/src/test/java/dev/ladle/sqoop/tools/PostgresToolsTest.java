package dev.ladle.sqoop.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.sqoop.DataFiles;
import dev.ladle.sqoop.Shell;
import dev.ladle.testing.FreezingRelay;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestPool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The tools on PostgreSQL's table hierarchies, behind its pooler, and on a connection that freezes. */
@Tag("servers")
class PostgresToolsTest {
    @TempDir
    Path directory;

    private final TestDatabase database = TestDatabase.postgresql();
    private Shell shell;
    private int warehouses;

    @BeforeEach
    void open() {
        shell = new Shell(directory);
    }

    @AfterEach
    void close() {
        shell.close();
        database.close();
    }

    @Test
    void theRowsOfPartitionsArriveOnceWhicheverTablesAreExcluded() {
        database.execute(
                "CREATE SCHEMA other",
                "CREATE TABLE t (id int PRIMARY KEY) PARTITION BY RANGE (id)",
                "CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10) PARTITION BY RANGE (id)",
                "CREATE TABLE lowest PARTITION OF low DEFAULT",
                "CREATE TABLE high PARTITION OF t FOR VALUES FROM (10) TO (20)",
                "CREATE TABLE other.rest PARTITION OF t DEFAULT",
                "CREATE TABLE other.u (id int) PARTITION BY LIST (id)",
                "CREATE TABLE u7 PARTITION OF other.u DEFAULT",
                "INSERT INTO t VALUES (1), (11), (21)",
                "INSERT INTO other.u VALUES (7)");

        assertThat(importAll("")).containsExactly("t: 1", "t: 11", "t: 21", "u7: 7");
        assertThat(shell.log()).contains("The rows of high, low, lowest are imported with t");
        assertThat(importAll("low,u7")).containsExactly("t: 1", "t: 11", "t: 21");
        assertThat(shell.log()).contains("names low, whose rows are also rows of t");
        assertThat(importAll("t")).containsExactly("high: 11", "low: 1", "u7: 7");
        assertThat(importAll("t,low")).containsExactly("high: 11", "lowest: 1", "u7: 7");
    }

    @Test
    void theRowsOfChildTablesArriveOnceAndWithAllTheirColumns() {
        database.execute(
                "CREATE SCHEMA other",
                "CREATE TABLE a (id int)",
                "CREATE TABLE b (id int)",
                "CREATE TABLE shared () INHERITS (a, b)",
                "CREATE TABLE wide (name text) INHERITS (a)",
                "CREATE TABLE other.below_wide () INHERITS (wide)",
                "INSERT INTO a VALUES (1)",
                "INSERT INTO b VALUES (2)",
                "INSERT INTO shared VALUES (3)",
                "INSERT INTO wide VALUES (4, 'x')",
                "INSERT INTO other.below_wide VALUES (5, 'y')");

        assertThat(importAll("")).containsExactly("a: 1", "a: 3", "b: 2", "wide: 4,x", "wide: 5,y");
        assertThat(importAll("a")).containsExactly("b: 2", "b: 3", "wide: 4,x", "wide: 5,y");
        assertThat(importAll("wide,shared")).containsExactly("a: 1", "a: 3", "a: 4", "a: 5", "b: 2");
    }

    @Test
    void everyToolWorksRepeatedlyBehindPgBouncer() {
        database.execute("CREATE TABLE t (id serial PRIMARY KEY, at timestamptz DEFAULT now())");
        TestPool pool = new TestPool(database);
        List<String> login =
                List.of("--connect", pool.url(), "--username", database.user(), "--password", database.password());
        shell.sqoop(
                "job --create new -- import",
                login,
                "--table t --incremental append --check-column id --target-dir appended");

        for (int run = 1; run <= 3; run++) {
            shell.sqoop("eval", login, List.of("-e", "INSERT INTO t (at) SELECT now() FROM generate_series(1, 8)"));
            assertThat(shell.sqoop("eval", login, List.of("-e", "SELECT 'rows: ' || count(*) FROM t")))
                    .contains("rows: " + 8 * run);
            assertThat(shell.sqoop("list-tables", login)).isEqualTo("t\n");
            assertThat(shell.sqoop("list-databases", login)).contains(database.name());
            shell.sqoop("job --exec new --", List.of("--password", database.password()));
            shell.sqoop("import-all-tables", login, "--warehouse-dir all" + run);
            shell.sqoop(
                    "import",
                    login,
                    List.of("--query", "SELECT * FROM t WHERE $CONDITIONS"),
                    "--split-by id --delete-target-dir --target-dir queried");
            shell.sqoop("import", login, "--table t --incremental lastmodified --check-column at --target-dir m" + run);

            for (String target : List.of("appended", "all" + run + "/t", "queried", "m" + run)) {
                assertThat(DataFiles.lines(directory.resolve(target)))
                        .as(target)
                        .hasSize(8 * run);
            }
        }
        assertThat(pool.leftovers()).isEmpty();
    }

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void evalGivesUpOnAFrozenConnectionAndDoesNotCallAChangeFailed() throws IOException {
        database.execute("CREATE TABLE t (id int)");
        Files.writeString(directory.resolve("quick"), "ladle.probe.seconds=0.2");
        try (FreezingRelay relay = new FreezingRelay(
                database.url(), FreezingRelay.Outage.ONE_CONNECTION, FreezingRelay.afterText("INSERT"))) {
            List<String> login =
                    List.of("--connect", relay.url(), "--username", database.user(), "--password", database.password());

            assertThatThrownBy(() -> shell.sqoop(
                            "eval", login, "--connection-param-file quick", List.of("-e", "INSERT INTO t VALUES (1)")))
                    .hasMessageContainingAll("It is unknown whether the statement took effect", "stopped answering");
        }
        assertThat(database.query("SELECT id FROM t")).containsExactly("1");
    }

    /** Each imported row, after the name of its directory. */
    private List<String> importAll(String excluded) {
        String warehouse = "warehouse" + warehouses++;
        shell.sqoop(
                "import-all-tables",
                Shell.login(database),
                "--warehouse-dir " + warehouse + (excluded.isEmpty() ? "" : " --exclude-tables " + excluded));
        List<String> rows = new ArrayList<>();
        DataFiles.names(directory.resolve(warehouse)).stream()
                .map(file -> file.substring(0, file.indexOf('/')))
                .distinct()
                .forEach(table -> DataFiles.lines(directory.resolve(warehouse).resolve(table))
                        .forEach(line -> rows.add(table + ": " + line)));
        return rows.stream().sorted().toList();
    }
}
