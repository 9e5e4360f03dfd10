package dev.ladle.cassandra.connector;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class CqlImportTest extends WithCassandra {
    @Test
    void everyScalarTypeGoesInAndComesBack() {
        String columns = "id BIGINT PRIMARY KEY, a TEXT, t TEXT, b BYTEA, flag BOOLEAN, tiny SMALLINT, small SMALLINT,"
                + " i INT, big NUMERIC, d NUMERIC, f REAL, wide FLOAT8, day DATE, clock TIME, wall TIMESTAMP,"
                + " instant TIMESTAMPTZ, span TEXT, u UUID, tu UUID, ip INET";
        postgresql.execute(
                "CREATE TABLE types (" + columns + ")",
                "CREATE TABLE types_back (" + columns + ")",
                """
                INSERT INTO types VALUES
                (9223372036854775807, 'it''s', 'töpfe 🍲', '\\x00ff', true, -128, 32767, -2147483648,
                 123456789012345678901234567890, 1.50, 0.1, 1e-300, '2024-02-29', '23:59:59.999999',
                 '2024-03-31 02:30:00.123', '2024-10-27 02:30:00+02', '1mo2d3h', '123e4567-e89b-42d3-a456-426614174000',
                 '50554d6e-29bb-11e5-b345-feff819cdc9f', '10.0.0.1'),
                (1, '', '', '', false, 0, 0, 0, 0, -0.001, 'NaN', '-Infinity', '0044-03-15 BC', '00:00',
                 '1500-01-01', '1969-12-31 23:59:59.999Z', '0s', NULL, NULL, '2001:db8::1')""",
                "INSERT INTO types (id) VALUES (2)");
        keyspace.execute(
                "CREATE TABLE types (id bigint PRIMARY KEY, a ascii, t text, b blob, flag boolean, tiny tinyint,"
                        + " small smallint, i int, big varint, d decimal, f float, wide double, day date, clock time,"
                        + " wall timestamp, instant timestamp, span duration, u uuid, tu timeuuid, ip inet)");

        assertThat(sqoop("cql-import --table types", between(postgresql, "types")))
                .contains("Retrieved 3 records.");
        assertThat(keyspace.rows("SELECT toJson(a), t, b, flag, tiny, small, i, big, d, f, wide, day, clock,"
                        + " toJson(wall), toJson(instant), span, u, tu, ip FROM types WHERE id = 9223372036854775807"))
                .containsExactly("'\"it''s\"'|'töpfe 🍲'|0x00ff|true|-128|32767|-2147483648"
                        + "|123456789012345678901234567890|1.50|0.1|1.0E-300|'2024-02-29'|'23:59:59.999999000'"
                        + "|'\"2024-03-31 02:30:00.123Z\"'|'\"2024-10-27 00:30:00.000Z\"'|1mo2d3h"
                        + "|123e4567-e89b-42d3-a456-426614174000|50554d6e-29bb-11e5-b345-feff819cdc9f|'10.0.0.1'");

        sqoop("cql-export --table types_back", between(postgresql, "types"));
        assertThat(postgresql.query("SELECT t::text FROM types_back t ORDER BY id"))
                .isEqualTo(postgresql.query("SELECT t::text FROM types t ORDER BY id"));
    }

    @Test
    void gathersCollectionsAndReplacesThemWhenRunAgain() {
        mariadb.execute(
                "CREATE TABLE people (pid INT PRIMARY KEY, a TEXT, b TEXT, home INT, work INT, unmapped BLOB)",
                "INSERT INTO people VALUES (1, 'y', 'x', 10, 20, ''), (2, NULL, 'z', NULL, 30, ''),"
                        + " (3, NULL, NULL, NULL, NULL, '')");
        keyspace.execute("CREATE TABLE \"People\" (id int PRIMARY KEY, l list<text>, \"Set\" set<text>,"
                + " phones map<text, bigint>, kept text)");
        keyspace.execute("INSERT INTO \"People\" (id, kept, l) VALUES (3, 'mine', ['old'])");
        String command = "cql-import --table people --cassandra-consistency-level quorum"
                + " --cassandra-column-mapping id:pid,l:[a,b,a],Set:[a,b,a],phones:[it's:home,work]";

        sqoop(command, between(mariadb, "People"));
        sqoop(command, between(mariadb, "People"));

        assertThat(keyspace.rows("SELECT id, l, \"Set\", phones, kept FROM \"People\""))
                .containsExactly(
                        "1|['y','x','y']|{'x','y'}|{'it''s':10,'work':20}|NULL",
                        "2|['z']|{'z'}|{'work':30}|NULL",
                        "3|NULL|NULL|NULL|'mine'");
    }

    @Test
    void refusesNumericKeysThatSpellTheSameTime() {
        mariadb.execute(
                "CREATE TABLE days (id BIGINT PRIMARY KEY)", "INSERT INTO days VALUES (20240229), (20240229000000)");
        keyspace.execute("CREATE TABLE days (id timestamp PRIMARY KEY)");

        refused("cql-import --table days", between(mariadb, "days")).hasMessageContaining("would become one row");
        assertThat(keyspace.rows("SELECT * FROM days")).isEmpty();
    }

    @Test
    void refusesRowsThatWouldOverwriteEachOther() {
        mariadb.execute(
                "CREATE TABLE visits (id INT PRIMARY KEY, who VARCHAR(9), page TEXT)",
                "INSERT INTO visits VALUES (1, 'ann', 'z'), (2, 'ANN', 'b'), (3, 'ann', 'a'), (4, NULL, 'd')");
        keyspace.execute("CREATE TABLE visits (who text PRIMARY KEY, page text)");
        String command = "cql-import --table visits --columns who,page --where";
        List<String> flags = between(mariadb, "visits");

        refused(command, "id>0", flags).hasMessageContainingAll("(id = 4), column who: it is NULL", "key column who");
        refused(command, "id<4", flags)
                .hasMessageContainingAll("(id = 1) and row 3 (id = 3) would become one row", "who = 'ann'");
        assertThat(keyspace.rows("SELECT * FROM visits")).isEmpty();

        sqoop(command, "id<3", flags);
        assertThat(keyspace.rows("SELECT * FROM visits")).containsExactly("'ANN'|'b'", "'ann'|'z'");
        sqoop(
                "cql-import --cassandra-overwrite-duplicates --query",
                List.of("SELECT who, page FROM visits WHERE id < 4 AND $CONDITIONS ORDER BY id"),
                flags);
        assertThat(keyspace.rows("SELECT * FROM visits")).containsExactly("'ANN'|'b'", "'ann'|'a'");
    }

    @Test
    void refusesTextKeysThatSpellOneNumber() {
        mariadb.execute("CREATE TABLE codes (code VARCHAR(5) PRIMARY KEY)", "INSERT INTO codes VALUES ('7'), ('007')");
        keyspace.execute("CREATE TABLE codes (code int PRIMARY KEY)");

        refused("cql-import --table codes", between(mariadb, "codes"))
                .hasMessageContainingAll("would become one row", "code = 7");
    }

    @Test
    void explainsWhatDoesNotPair() {
        mariadb.execute("CREATE TABLE odd (id INT PRIMARY KEY, n INT, raw BLOB)", "INSERT INTO odd VALUES (1, 1, '')");
        keyspace.execute(
                "CREATE TABLE odd (id int, n int, s int STATIC, l list<int>, pair tuple<int, int>, t text,"
                        + " PRIMARY KEY (id, n))",
                "CREATE TABLE counts (id int PRIMARY KEY, n counter)");
        String mapped = "cql-import --table odd --cassandra-column-mapping";
        List<String> flags = between(mariadb, "odd");

        refused(mapped, "id,n,nope:n", flags).hasMessageContaining("no column 'nope' in the Cassandra table");
        refused(mapped, "id,n:nope", flags).hasMessageContainingAll("no column 'nope' in", "It has: id, n, raw");
        refused(mapped, "id", flags).hasMessageContaining("No source column goes to n, which is in the primary key");
        refused(mapped, "id,n,l:n", flags).hasMessageContaining("l:[column,column]");
        refused(mapped, "id,n,pair:n", flags).hasMessageContaining("tuple<int, int>");
        refused(mapped, "id,n,t:raw", flags).hasMessageContaining("cannot hold the bytes of raw");
        refused(mapped, "id,n,s:n", flags).hasMessageContaining("s is static");
        refused("cql-import --table odd", flags).hasMessageContainingAll("no column 'raw'", "--columns");
        refused(mapped, "id,n", between(mariadb, "counts")).hasMessageContaining("a retry would count twice");
        refused(mapped, "id,n", between(mariadb, "gone")).hasMessageContaining("no table gone in the keyspace");
        assertThat(keyspace.rows("SELECT id FROM odd")).isEmpty();
    }

    @Test
    void refusesByNameWhatIsNotImplemented() {
        List<String> flags = between(mariadb, "t");

        refused("thrift-import").hasMessageContaining("does not support the thrift-import tool");
        refused("cql-import --table t --cassandra-enable-kerberos", flags)
                .hasMessageContaining("does not support --cassandra-enable-kerberos");
        refused("import --cassandra-column-family f")
                .hasMessageContaining("does not support --cassandra-column-family");
        refused("cql-import --table t --cassandra-consistency-level SERIAL", flags)
                .hasMessageContainingAll("LOCAL_QUORUM", "not 'SERIAL'");
        refused("cql-import --table t --cassandra-keyspace a'b", flags).hasMessageContaining("takes one name");
    }
}
