package dev.ladle.hive.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values that Hive is apt to change, read back through Hive and exported again. */
@Tag("servers")
class AwkwardValuesTest extends WithHive {
    private static final String IN_HIVE = """
            SELECT id, hex(`class`), CAST(price AS STRING), CAST(wide AS STRING), big, CAST(ratio AS STRING), flag,
              hex(raw), CAST(day AS STRING), CAST(stamp AS STRING) FROM\s""";

    private static final String IN_SOURCE = """
            SELECT id, upper(encode(convert_to(class, 'UTF8'), 'hex')), price, wide, big, spelled_ratio, flag::text,
              upper(encode(raw, 'hex')), day::text, stamp::text FROM awkward JOIN ratios USING (id)""";

    @BeforeAll
    void fill() {
        source.execute("""
                CREATE TABLE awkward (class text, id int PRIMARY KEY, price numeric(9,2), wide numeric(38,10), big bigint,
                  ratio float8, flag boolean, raw bytea, day date, stamp timestamp)""", """
                INSERT INTO awkward VALUES
                  (U&'\\FEFFfirst', 0, 0.00, 0, 0, 0.1, true, '', '1970-01-01', '1969-12-31 23:59:58.5'),
                  (E'two\\nlines\\r\\n', 1, 1234567.89, 9999999999999999999999999999.9999999999, 9223372036854775807, 'NaN',
                    false, '\\x000a015cff', '0001-01-01', '0001-01-01 00:00:00'),
                  (E'\\x01,\\t"''\\\\', 2, -0.01, -0.0000000001, -9223372036854775808, 'Infinity', NULL, '\\x5c4e',
                    '1582-10-10', '1582-10-10 12:00:00.000001'),
                  (E'\\\\N', 3, NULL, NULL, NULL, '-Infinity', NULL, NULL, '9999-12-31', '9999-12-31 23:59:59.999999'),
                  (NULL, 4, 1, 1, 1, NULL, true, NULL, NULL, NULL),
                  ('', 5, 1, 1, 1, 4.9E-324, true, NULL, '2024-02-29', '2024-03-10 02:30:00'),
                  (E'null \\\\n Zoë 😀 ', 6, 1, 1, 1, 1.7976931348623157E308, true, NULL, '1900-01-01', '2024-11-03 01:30:00.12')""", """
                CREATE TABLE ratios (id, spelled_ratio) AS VALUES (0, '0.1'), (1, 'NaN'), (2, 'Infinity'), (3, '-Infinity'),
                  (4, NULL), (5, '4.9E-324'), (6, '1.7976931348623157E308')""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plain   | --hive-import --hive-table plain --logical-types
            commas  | --hive-import --hive-table commas --logical-types --fields-terminated-by , -z
            columns | --hive-import --hive-table columns --as-parquetfile
            stripes | --hcatalog-table stripes --create-hcatalog-table --logical-types
            """)
    void aNewTableHoldsEveryValue(String table, String flags) {
        sqoop("import", "--table awkward -m 2 " + flags);

        assertThat(hive.query(IN_HIVE + table)).isEqualTo(inSource(IN_SOURCE));
        assertThat(hive.query("DESCRIBE " + table))
                .contains("price|decimal(9,2)|", "wide|decimal(38,10)|", "stamp|timestamp|");

        source.execute("CREATE TABLE " + table + " (LIKE awkward)");
        sqoop("export", "--table " + table + " --hcatalog-table " + table);

        assertThat(inSource("SELECT * FROM " + table)).isEqualTo(inSource("SELECT * FROM awkward"));
    }

    /** A job reads files with other code than a plain SELECT does. */
    @Test
    void aJobReadsTheSame() {
        sqoop("import", "--table awkward -m 1 --hive-import --hive-table job_text --logical-types");
        sqoop("import", "--table awkward -m 1 --hive-import --hive-table job_parquet --as-parquetfile");
        sqoop("import", "--table awkward -m 1 --hcatalog-table job_orc --create-hcatalog-table --logical-types");
        List<String> thrice = inSource(String.join(" UNION ALL ", IN_SOURCE, IN_SOURCE, IN_SOURCE));

        assertThat(hive.query(
                        String.join(" UNION ALL ", IN_HIVE + "job_text", IN_HIVE + "job_parquet", IN_HIVE + "job_orc")))
                .isEqualTo(thrice);
    }

    @Test
    void timesAreSqoopsTextUnlessAskedOtherwise() {
        source.execute(
                "CREATE TABLE times (day date, stamp timestamp, clock time, free numeric, note text)",
                "INSERT INTO times VALUES ('infinity', '2024-02-29 13:14:15', '07:08:09', 1.5, E'a\\nb\\x01c')");

        sqoop("import", "--table times --hive-import --hive-delims-replacement _ --null-string NA");

        assertThat(hive.query("SELECT * FROM times"))
                .containsExactly("infinity|2024-02-29 13:14:15.0|07:08:09|1.500000000000000000|a_b_c");
        assertThat(log).contains("--null-string is set aside");
    }

    @Test
    void anOddNameIsKeptWhereHiveCanReadIt() {
        source.execute("CREATE TABLE odd (\"Unit `Price`\" int)", "INSERT INTO odd VALUES (5)");

        refused("import", "--table odd --hive-import --as-parquetfile")
                .hasMessageContaining("cannot read a Parquet column");
        sqoop("import", "--table odd --hcatalog-table odd --create-hcatalog-table");

        assertThat(hive.query("SELECT `unit ``price``` FROM odd")).containsExactly("5");
    }

    @Test
    void aValueThatDoesNotFitLeavesNoTableInTheWayOfABetterOne() {
        source.execute("CREATE TABLE fine (id int PRIMARY KEY, n numeric)", "INSERT INTO fine VALUES (7, 1E-20)");

        refused("import", "--table fine --hive-import --create-hive-table")
                .hasMessageContainingAll("id = 7", "column n", "decimal(38,18)", "--map-column-hive n=STRING");
        sqoop("import", "--table fine --hive-import --create-hive-table --map-column-hive n=DECIMAL(21,20)");

        assertThat(hive.query("SELECT CAST(n AS STRING) FROM fine")).containsExactly("0.00000000000000000001");
        refused("import", "--table fine --hive-import --create-hive-table").hasMessageContaining("already exists");
    }
}
