package dev.ladle.cassandra.connector;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("servers")
class CqlExportTest extends WithCassandra {
    @BeforeAll
    void fill() {
        mariadb.execute(
                "CREATE TABLE readings (site INT, day INT, n INT, v INT, PRIMARY KEY (site, day, n))",
                "INSERT INTO readings SELECT seq % 100, seq % 7, seq, seq % 10 FROM seq_1_to_2000",
                "CREATE TABLE back LIKE readings");
        keyspace.execute("CREATE TABLE readings (site int, day int, n int, v int, PRIMARY KEY ((site, day), n))");
        sqoop("cql-import --table readings", between(mariadb, "readings"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    1  | ''                      | true
                    13 | ''                      | true
                    4  | v = 3 allow filtering;  | v = 3
                    4  | v = 3 -- odd            | v = 3
                    4  | site = 5                | site = 5
                    4  | site = 5 AND day IN (5, 0) | site = 5 AND day IN (5, 0)
                    """)
    void readsEachRowOnceHoweverItIsDivided(int mappers, String cql, String sql) {
        mariadb.execute("DELETE FROM back");

        sqoop(
                "cql-export --table back --cassandra-page-size 37 -m " + mappers,
                List.of("--cassandra-where-clause", cql),
                between(mariadb, "readings"));

        assertThat(mariadb.query("SELECT * FROM back ORDER BY n"))
                .isNotEmpty()
                .isEqualTo(mariadb.query("SELECT * FROM readings WHERE " + sql + " ORDER BY n"));
    }

    @Test
    void namesTheRowThatTheDatabaseRefusesAndLoadsNothing() {
        postgresql.execute("CREATE TABLE picky (site INT, day INT, n INT CHECK (n <> 1234), v INT)");

        refused("cql-export --table picky --cassandra-page-size 50", between(postgresql, "readings"))
                .hasMessageContaining(".readings (site = 34, day = 2, n = 1234): picky refused the record");

        assertThat(postgresql.query("SELECT count(*) FROM picky")).containsExactly("0");
    }

    @Test
    void spreadsCollectionsOverRowsOrColumns() {
        keyspace.execute(
                "CREATE TABLE people (id int PRIMARY KEY, l list<text>, s set<int>, m map<text, int>)",
                "INSERT INTO people (id, l, s, m) VALUES (1, ['b', 'a'], {2, 1}, {'home': 10, 'work': 20, 'other': 0})",
                "INSERT INTO people (id, l) VALUES (2, ['c'])");
        mariadb.execute(
                "CREATE TABLE wide (pid INT, a TEXT, b TEXT, h INT, work INT)",
                "CREATE TABLE tall (id INT, member INT)");
        List<String> flags = between(mariadb, "people");
        String wide = "cql-export --table wide --cassandra-column-mapping";
        String tall = "cql-export --table tall --cassandra-select-columns id --cql-column-mapping";

        refused(wide, "id:pid,l:[a]", flags).hasMessageContaining("(id = 1): l has 2 elements");
        refused(wide, "id:pid,l:a,s:h", flags).hasMessageContaining("Only one collection");
        refused(wide, "id:pid,m:h", flags).hasMessageContaining("must give its keys");
        refused(wide, "id:nope", flags).hasMessageContaining("no column 'nope'");
        refused("cql-export --table wide", flags).hasMessageContaining("l is a collection");
        refused(tall, "l:member --cassandra-where-clause id=1", flags)
                .hasMessageContainingAll("(id = 1), column member", "'b' is not a number");

        sqoop(wide, "id:pid,l:[a,b],m:[home:h,work]", flags);
        assertThat(mariadb.query("SELECT * FROM wide ORDER BY pid"))
                .containsExactly("1|b|a|10|20", "2|c|NULL|NULL|NULL");
        assertThat(sqoop(tall, "s:member", flags)).contains("1 rows of", "have no element in s", "Exported 2 records");
        assertThat(mariadb.query("SELECT * FROM tall ORDER BY member")).containsExactly("1|1", "1|2");
    }

    @Test
    void findsADecimalKeyOfAMapHoweverItIsSpelled() {
        keyspace.execute(
                "CREATE TABLE rates (id int PRIMARY KEY, m map<decimal, text>)",
                "INSERT INTO rates (id, m) VALUES (1, {1.50: 'low'})");
        mariadb.execute("CREATE TABLE rates (id INT, a TEXT, b TEXT)");

        sqoop("cql-export --table rates --cassandra-column-mapping id,m:[1.5:a,2:b]", between(mariadb, "rates"));

        assertThat(mariadb.query("SELECT * FROM rates")).containsExactly("1|low|NULL");
    }

    @Test
    void updatesByKeyAndReadsCounters() {
        keyspace.execute(
                "CREATE TABLE hits (page text PRIMARY KEY, n counter)",
                "UPDATE hits SET n = n + 5 WHERE page = 'a'",
                "UPDATE hits SET n = n + 300 WHERE page = 'b'");
        mariadb.execute("CREATE TABLE hits (page CHAR(1) PRIMARY KEY, n TINYINT)", "INSERT INTO hits VALUES ('a', 1)");
        String upsert = "cql-export --table hits --update-key page --update-mode allowinsert";

        refused(upsert, between(mariadb, "hits")).hasMessageContainingAll("(page = 'b'), column n", "'300' is outside");
        assertThat(mariadb.query("SELECT * FROM hits")).containsExactly("a|1");

        mariadb.execute("ALTER TABLE hits MODIFY n INT");
        sqoop(upsert, between(mariadb, "hits"));
        assertThat(mariadb.query("SELECT * FROM hits ORDER BY page")).containsExactly("a|5", "b|300");
    }

    @Test
    void refusesAConditionThatRangesWouldChange() {
        String command = "cql-export --table back --cassandra-where-clause";
        List<String> flags = between(mariadb, "readings");

        refused(command, List.of("v = 3 LIMIT 5"), flags).hasMessageContaining("Cassandra did not accept");
        refused(command, List.of("v = ?"), flags).hasMessageContaining("bind marker");
        refused(command, List.of("nope = 1"), flags).hasMessageContaining("Undefined column name nope");
    }
}
