package dev.ladle.hive.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables that someone else has defined. */
@Tag("servers")
class ExistingTableTest extends WithHive {
    @BeforeAll
    void fill() {
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, item text, price numeric(9,2))",
                "INSERT INTO t VALUES (1, 'a b', 1.50), (2, 'none', NULL), (3, NULL, 300)");
    }

    @Test
    void aTableThatLiesInAProtectedDirectoryIsNotOverwritten() throws IOException {
        Path kept = Files.writeString(
                Files.createDirectories(directory.resolve("home/lib")).resolve("a.jar"), "kept");
        hive.execute("CREATE EXTERNAL TABLE misplaced (id int, item string, price double) LOCATION 'file:"
                + kept.getParent() + "'");

        refused("import", "--table t -m 1 --hive-import --hive-table misplaced --hive-overwrite")
                .hasMessageContainingAll("refusing to delete", "Ladle's own files");

        assertThat(kept.getParent().toFile().list()).containsExactly("a.jar");
    }

    @Test
    void itsDelimiterEscapeNullMarkerAndOrderOfColumnsAreFollowed() {
        hive.execute("""
                CREATE TABLE own (price double, extra int, item varchar(4), id tinyint) ROW FORMAT DELIMITED
                FIELDS TERMINATED BY ' ' ESCAPED BY '^' NULL DEFINED AS 'none'""");

        sqoop("import", "--table t -m 1 --hive-import --hive-table own --fields-terminated-by , --as-parquetfile");

        assertThat(hive.query("SELECT id, item, price, extra FROM own"))
                .containsExactly("1|a b|1.5|NULL", "2|none|NULL|NULL", "3|NULL|300.0|NULL");
        assertThat(log).contains("--fields-terminated-by is set aside", "--as-parquetfile is set aside", "fills extra");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            narrow_parquet | STORED AS PARQUET TBLPROPERTIES ("parquet.compression"="GZIP")
            narrow_orc     | STORED AS ORC TBLPROPERTIES ("orc.compress"="SNAPPY", "orc.bloom.filter.columns"="item")
            """)
    void columnsOfOtherNamesAreMatchedByPositionAsSqoopMatchedThem(String table, String storage) {
        hive.execute("CREATE TABLE " + table + " (id smallint, item char(5), cost float) " + storage);

        sqoop("import", "--table t -m 1 --hive-import --hive-table " + hive.name() + "." + table);

        assertThat(hive.query("SELECT id, CAST(item AS STRING), cost FROM " + table))
                .containsExactly("1|a b|1.5", "2|none|NULL", "3|NULL|300.0");
        assertThat(log).contains("matched by position");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a | (id int, item varchar(3), price double)                                    | id = 2), column item: 'none' does not fit
            b | (id int, item string, price double) ROW FORMAT DELIMITED FIELDS TERMINATED BY " " | does not escape
            c | (id int, item string)                                                      | has no column price
            d | (item string, id int, cost double)                                         | has no column price
            e | (id int, item string, price double) STORED AS AVRO                         | writes delimited text, Parquet and ORC
            f | (id int, item string, price double) CLUSTERED BY (id) INTO 2 BUCKETS       | it is bucketed
            g | (id int, item string, price double) TBLPROPERTIES ("skip.header.line.count"="1") | skip.header.line.count
            h | (id int, item array<string>, price double)                                 | has the type array<string>
            i | (id int, item string, price double) PARTITIONED BY (day string)            | is partitioned by day
            """)
    void whatWouldBeMisreadIsRefused(String table, String definition, String message) {
        hive.execute("CREATE TABLE " + table + " " + definition);

        refused("import", "--table t -m 1 --hive-import --hive-table " + table).hasMessageContaining(message);

        assertThat(location(table)).isEmptyDirectory();
    }

    @Test
    void anOverwriteReplacesOthersFilesOnlyOnceItsOwnAreWhole() {
        hive.execute("CREATE TABLE kept (id int, item string, price tinyint)", "INSERT INTO kept VALUES (9, 'old', 9)");

        refused("import", "--table t --hive-import --hive-table kept --hive-overwrite")
                .hasMessageContaining("tinyint");
        assertThat(hive.query("SELECT id FROM kept")).containsExactly("9");

        sqoop("import", "--table t -m 1 --columns id,item --hive-import --hive-table kept --hive-overwrite");
        assertThat(hive.query("SELECT id FROM kept")).containsExactly("1", "2", "3");
        assertThat(hive.query("SELECT count(*), max(id) FROM kept")).containsExactly("3|3");
    }

    @Test
    void emptyingSqoopsStopoverEmptiesOnlyATableThatLiesThere() {
        String external = directory.resolve("external dir").toString();
        String flags = "--table t -m 1 --hive-import --hive-table outside --delete-target-dir --external-table-dir";

        sqoop("import", flags, external, "--target-dir", external);
        sqoop("import", flags, external, "--target-dir", external);
        assertThat(hive.query("SELECT id FROM outside")).containsExactly("1", "2", "3");

        sqoop(
                "import",
                flags,
                external,
                "--target-dir",
                directory.resolve("stopover").toString());
        assertThat(hive.query("SELECT id FROM outside")).hasSize(6);
        assertThat(directory.resolve("stopover")).doesNotExist();
    }

    @Test
    void theStopoverIsKnownUnderAnotherName() throws IOException {
        hive.execute("CREATE TABLE linked (id int, item string, price double)");
        Path link = Files.createSymbolicLink(directory.resolve("link"), location("linked"));
        String flags = "--table t -m 1 --hive-import --hive-table linked --delete-target-dir --target-dir";

        sqoop("import", flags, link.toString());
        sqoop("import", flags, link.toString());

        assertThat(hive.query("SELECT id FROM linked")).containsExactly("1", "2", "3");
    }

    /** Hive answers count(*) from statistics that it holds to be accurate. */
    @Test
    void statisticsOfTheTimeBeforeAreNoLongerTrusted() {
        hive.execute(
                "SET hive.stats.autogather=true",
                "CREATE TABLE counted (id int, item string, price double)",
                "CREATE TABLE counted_apart (id int, item string, price double) PARTITIONED BY (k string)",
                "INSERT INTO counted_apart PARTITION (k = 'a') VALUES (9, 'old', 9)",
                "SET hive.stats.autogather=false");
        List<String> both = List.of("counted", "counted_apart PARTITION (k = 'a')");
        assertThat(both).allMatch(this::hasAccurateStatistics);

        String flags = "--table t -m 1 --hive-import --hive-table ";
        sqoop("import", flags + "counted");
        sqoop("import", flags + "counted_apart --hive-partition-key k --hive-partition-value a");

        assertThat(both).noneMatch(this::hasAccurateStatistics);
    }

    @Test
    void aTableIsDroppedAndCreatedOnlyOnceItsSuccessorIsWhole() {
        String flags = "--table t -m 1 --hcatalog-table fresh --drop-and-create-hcatalog-table";
        sqoop("import", flags + " --columns id");

        refused("import", flags + " --map-column-hive price=int").hasMessageContaining("does not fit");
        assertThat(hive.query("SELECT * FROM fresh")).containsExactly("1", "2", "3");

        sqoop("import", flags, "--hcatalog-storage-stanza", "stored as parquet");
        assertThat(hive.query("SELECT * FROM fresh")).isEqualTo(inSource("SELECT * FROM t"));
        assertThat(hive.query("SHOW TABLES"))
                .filteredOn(table -> table.startsWith("fresh"))
                .containsExactly("fresh");
    }

    private boolean hasAccurateStatistics(String table) {
        return hive.query("DESCRIBE FORMATTED " + table).toString().contains("COLUMN_STATS_ACCURATE");
    }
}
