package dev.ladle.app.hive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.app.Bin;
import dev.ladle.testing.Eventually;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestHadoop;
import dev.ladle.testing.TestHive;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Imports into the real HiveServer2 through {@code bin/}. */
class HiveImportIT {
    private static final Path EXAMPLE = Bin.PROJECT.resolve("examples/workflows/hive-totals");

    private final TestDatabase shop = TestDatabase.mariadb();
    private final TestHive hive = new TestHive();

    @TempDir
    Path directory;

    @AfterEach
    void close() throws SQLException {
        try (shop) {
            hive.close();
        }
    }

    @Test
    void theExampleGivesTheRightTotalsAtFirstAfterMoreOrdersAndAfterAKillDuringTheLoad() throws Exception {
        Bin bin = new Bin(directory);
        try (Tripwire wire = new Tripwire(hive.url())) {
            List<Object> run = List.of(
                    "run",
                    EXAMPLE,
                    "--json",
                    "-DhiveUrl=" + wire.url(),
                    "-DjdbcUrl=" + shop.url(),
                    "-DdbUser=" + shop.user(),
                    "-DdbPassword=" + shop.password());

            bin.ladle(run).succeeded();
            assertThat(shop.query("SELECT * FROM totals ORDER BY region"))
                    .containsExactly("north|2|20.00", "south|1|5.00");

            shop.execute(
                    "INSERT INTO orders VALUES (4, 'north', 123456789012345.67), (5, CONCAT('a,\\\\N', CHAR(1, 13, 10), 'ë'), NULL)");
            assertThat(bin.ladle(run).succeeded().step("import").get("rows").asInt())
                    .isEqualTo(2);
            assertTotalsAreTheOrders();

            shop.execute("INSERT INTO orders VALUES (6, 'south', 0.10), (7, '\\\\N', 7)");
            wire.holdBack("UPDATE STATISTICS");
            Bin.Started doomed = bin.start("ladle", run);
            Eventually.holds(
                    "the load tells Hive of its files",
                    () -> wire.tripped() || !doomed.process().isAlive());
            doomed.process().destroyForcibly().waitFor();
            assertThat(wire.tripped()).as(doomed.errSoFar()).isTrue();
            assertThat(bin.ladle("cursors", "--json").json().findValuesAsText("lastValue"))
                    .containsExactly("5");

            shop.execute("INSERT INTO orders VALUES (8, 'south', 8)");
            Bin.Result next = bin.ladle(run).succeeded();
            assertThat(next.err()).contains("Finished the commit");
            assertThat(next.step("import").get("rows").asInt()).isOne();
            assertTotalsAreTheOrders();
            assertThat(hive.query("SELECT id, hex(region), amount FROM shop_orders"))
                    .isEqualTo(shop.query("SELECT id, hex(region), amount FROM orders ORDER BY id"));
        }
    }

    @Test
    void tasksOnYarnWriteThePartitionsOfATableInHdfs() throws Exception {
        shop.execute(
                "CREATE TABLE orders (id int PRIMARY KEY, amount decimal(5,2), region varchar(9))",
                "INSERT INTO orders VALUES (1, 1.25, 'north'), (2, NULL, 'a/b: ë')");
        hive.execute(
                "CREATE EXTERNAL TABLE orders (id int, amount decimal(5,2)) PARTITIONED BY (region string) STORED AS ORC"
                        + " LOCATION '" + TestHadoop.newDirectory() + "/orders'");

        Bin.Result result = new Bin(directory)
                .with("HADOOP_CONF_DIR", TestHadoop.siteFiles())
                .sqoop(
                        "import",
                        "--connect",
                        shop.url(),
                        "--username",
                        shop.user(),
                        "--password",
                        shop.password(),
                        "--table",
                        "orders",
                        "-m",
                        "1",
                        "--hcatalog-table",
                        "orders",
                        "--hs2-url",
                        hive.url())
                .succeeded();

        assertThat(result.err()).contains("application_");
        assertThat(hive.query("SELECT * FROM orders")).isEqualTo(shop.query("SELECT * FROM orders ORDER BY id"));
    }

    private void assertTotalsAreTheOrders() {
        assertThat(shop.query("SELECT * FROM totals ORDER BY region"))
                .isEqualTo(
                        shop.query("SELECT region, count(*), sum(amount) FROM orders GROUP BY region ORDER BY region"));
    }
}
