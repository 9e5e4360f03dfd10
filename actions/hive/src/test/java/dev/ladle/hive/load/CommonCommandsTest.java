package dev.ladle.hive.load;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Command lines as they stand in scripts that were written for Sqoop. */
@Tag("servers")
class CommonCommandsTest extends WithHive {

    @BeforeAll
    void fill() {
        source.execute(
                "CREATE TABLE t (id int PRIMARY KEY, item text)",
                "INSERT INTO t VALUES (1, E'a\\tb;c'), (2, NULL), (3, '')");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tabs   | --fields-terminated-by \\t --lines-terminated-by \\n --null-string \\\\N --null-non-string \\\\N
            direct | --direct --fields-terminated-by ; --hive-drop-import-delims --hive-home /opt/hive --as-textfile
            snappy | --compress --compression-codec org.apache.hadoop.io.compress.SnappyCodec
            bzip   | --compression-codec bzip2 --fields-terminated-by \\001
            packed | --as-parquetfile -z --map-column-java id=Long --validate
            """)
    void aTableIsOverwrittenThroughAStopover(String table, String flags) {
        String line = "--table t -m 2 --hive-import --hive-overwrite --delete-target-dir --hive-table " + hive.name()
                + "." + table + " " + flags + " --target-dir";

        sqoop("import", line, directory.resolve(table).toString());
        sqoop("import", line, directory.resolve(table).toString());

        assertThat(hive.query("SELECT * FROM " + table)).containsExactly("1|a\tb;c", "2|NULL", "3|");
        assertThat(log).doesNotContain("set aside");
    }

    @Test
    void eachOfHivesTypesIsExportedToTheColumnsThatTakeIt() {
        hive.execute("""
                CREATE VIEW typed AS SELECT CAST(-128 AS tinyint) tiny, 1S truth, true bit, CAST(0.1 AS float) single,
                  1.0E10D large, 3.0D whole, CAST(7 AS decimal(5,2)) round_sum, CAST('a' AS char(3)) padded,
                  CAST('null' AS varchar(4)) word, DATE '2024-02-29' midnight, 5L digits""");
        source.execute("""
                CREATE TABLE typed (tiny smallint, truth boolean, bit int, single real, large numeric, whole int,
                  round_sum bigint, padded text, word text, midnight timestamp, digits text)""");

        sqoop("export", "--table typed --hcatalog-table typed --input-null-string null --input-fields-terminated-by ,");

        assertThat(source.query("""
                        SELECT tiny, truth::text, bit, single::text, large, whole, round_sum, padded, word,
                          midnight::text, digits FROM typed""")).containsExactly("-128|true|1|0.1|10000000000|3|7|a|null|2024-02-29 00:00:00|5");
    }
}
