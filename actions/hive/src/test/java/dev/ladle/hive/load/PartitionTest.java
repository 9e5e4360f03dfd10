package dev.ladle.hive.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.hive.session.Relay;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class PartitionTest extends WithHive {
    private static final String HOSTILE = "x'); DROP TABLE t; -- ${env:HOME} \\ ../é%41=\"`";

    @BeforeAll
    void fill() {
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, region text, day date)",
                "INSERT INTO t VALUES (1, 'north', '2024-02-29'), (2, 'a/b ''c''', '2024-02-29'), (3, 'north', '2024-03-01')");
    }

    @Test
    void aValueStaysAValueAndAnOverwriteKeepsToItsPartition() {
        String flags =
                "--table t -m 1 --hive-import --hive-table fixed --hive-partition-key Batch --hive-partition-value";

        sqoop("import", flags, HOSTILE);
        sqoop("import", flags, "other");
        sqoop("import", flags, HOSTILE, "--hive-overwrite", "--where", "id = 2");

        assertThat(hive.query("SELECT id, batch FROM fixed"))
                .containsExactly("1|other", "2|other", "2|" + HOSTILE, "3|other");

        source.execute("CREATE TABLE back (batch text, id int)");
        sqoop(
                "export",
                "--table back --hcatalog-table fixed --hive-partition-key batch --hive-partition-value",
                HOSTILE);
        assertThat(source.query("SELECT id, batch FROM back")).containsExactly("2|" + HOSTILE);
    }

    @Test
    void rowsChooseThePartitionsThatTheCommandLeavesOpen() {
        hive.execute(
                "CREATE TABLE mixed (id bigint) PARTITIONED BY (batch int, region string, day date) STORED AS ORC");
        String flags =
                "--table t -m 2 --hcatalog-table mixed --hcatalog-partition-keys batch --hcatalog-partition-values 007";

        sqoop("import", flags);
        sqoop("import", flags, "--where", "id = 3");

        assertThat(hive.query("SELECT id, batch, region, CAST(day AS STRING) FROM mixed"))
                .containsExactly(
                        "1|7|north|2024-02-29",
                        "2|7|a/b 'c'|2024-02-29",
                        "3|7|north|2024-03-01",
                        "3|7|north|2024-03-01");
        assertThat(hive.query("SHOW PARTITIONS mixed")).hasSize(3);
    }

    @Test
    void aSessionThatIsLostWhileRowsAreReadIsOpenedAgain() throws IOException {
        hive.execute("CREATE TABLE late (id int) PARTITIONED BY (day date)");

        try (Relay relay = new Relay(hive.url(), "SHOW PARTITIONS")) {
            List<String> words = words("import", "--table t --columns id,day -m 1 --hcatalog-table late");
            Collections.replaceAll(words, hive.url(), relay.url());
            sqoop(words);
        }

        assertThat(log).contains("Connecting to HiveServer2 again");
        assertThat(hive.query("SELECT id, CAST(day AS STRING) FROM late"))
                .containsExactly("1|2024-02-29", "2|2024-02-29", "3|2024-03-01");
    }

    @Test
    void whatCannotNameAPartitionIsRefused() {
        hive.execute("CREATE TABLE picky (id int) PARTITIONED BY (region string)");
        String flags = "--hcatalog-table picky -m 1 --query";

        refused("import", flags, "SELECT id, NULL::text AS region FROM t WHERE $CONDITIONS")
                .hasMessageContaining("NULL cannot name a partition");
        refused("import", flags, "SELECT id, '' AS region FROM t WHERE $CONDITIONS")
                .hasMessageContaining("would take it for NULL");
        refused("import", flags, "SELECT id, region::char(9) AS region FROM t WHERE $CONDITIONS")
                .hasMessageContaining("it ends in a blank");
        refused(
                        "import",
                        "--table t --columns id,region -m 1 --hcatalog-table picky --hive-partition-key region --hive-partition-value north")
                .hasMessageContainingAll("id = 2", "is not 'north'");

        assertThat(hive.query("SHOW PARTITIONS picky")).isEmpty();
    }

    @Test
    void aPartitionThatDiffersFromItsTableIsRefused() {
        hive.execute(
                "CREATE TABLE drifted (id int) PARTITIONED BY (k string)",
                "ALTER TABLE drifted ADD PARTITION (k = 'old')",
                "ALTER TABLE drifted ADD COLUMNS (region string)",
                "ALTER TABLE drifted ADD PARTITION (k = 'away') LOCATION 'file:" + directory.resolve("away") + "'");
        String flags =
                "--table t --columns id,region --hive-import --hive-table drifted --hive-partition-key k --hive-partition-value";

        refused("import", flags, "old").hasMessageContaining("other columns or another format");
        refused("import", flags, "away").hasMessageContaining("writes only below the table's own");
    }
}
