package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.database.Fixtures;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("each-mysql-driver")
class MySqlExportTest extends MySqlFamilyExportTest {
    @Override
    TestDatabase.Kind kind() {
        return TestDatabase.Kind.MYSQL;
    }

    @Test
    void refusesWhatMySqlCannotHold() {
        assertRefused("""
                timestamp NULL | 2200-01-01 00:00:00 | Incorrect datetime value
                json | {no | Invalid JSON text
                """);
    }

    @Test
    void allowInsertWorksOnATableThatCannotRollBack() {
        exports.execute("CREATE TABLE upserted (id int PRIMARY KEY, name varchar(4)) ENGINE MyISAM");
        exports.run("upserted", "1,wren");
        exports.run(Exports.updating("upserted", true, "id"), "1,rook", "2,coot", "2,kite");
        assertThat(exports.rows("upserted")).containsExactly("1|rook", "2|kite");
    }

    @Test
    void aProcedureMayUseATemporaryTable() {
        exports.execute("CREATE TABLE doubled (n int)", """
                CREATE PROCEDURE put_twice(a int) BEGIN
                    CREATE TEMPORARY TABLE IF NOT EXISTS work (n int);
                    DELETE FROM work;
                    INSERT INTO work VALUES (a), (a);
                    INSERT INTO doubled SELECT SUM(n) FROM work;
                END""");
        assertThat(exports.run(Exports.calling("put_twice"), "1", "2")).isEqualTo(2);
        assertThatThrownBy(() -> exports.run(Exports.calling("put_twice"), "3", "2000000000"))
                .hasMessageContaining("data:2");
        assertThat(exports.rows("doubled")).containsExactly("2", "4");
    }

    @Test
    void sendsManyRecordsInOneStatement() {
        String table = table("id int PRIMARY KEY, name varchar(40)");
        String inserts =
                "SELECT COALESCE(SUM(count_star), 0) FROM performance_schema.events_statements_summary_by_user_by_event_name"
                        + " WHERE event_name LIKE 'statement/sql/insert%' AND user = '" + database.user() + "'";
        long before = Long.parseLong(database.asAdministrator().query(inserts).get(0));
        exports.run(
                table,
                IntStream.range(0, 20_000)
                        .mapToObj(id -> id + ",a bird of some length")
                        .toArray(String[]::new));
        assertThat(database.query("SELECT COUNT(*), SUM(id) FROM " + table)).containsExactly("20000|199990000");
        assertThat(Long.parseLong(database.asAdministrator().query(inserts).get(0)) - before)
                .isBetween(2L, 20L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"~", "~ ", " ", "a ", " a", "", "a\"b", "?", "é", "7e"})
    void aValueThatLooksLikePaddingOrTheMarkOfNullIsKept(String value) {
        String table = table("id int, name varchar(9) CHARACTER SET utf16");

        exports.run(table, "1," + value, "2,null", "10,longest");

        assertThat(database.query("SELECT CONCAT('<', name, '>') FROM " + table + " WHERE id <> 2 ORDER BY id"))
                .containsExactly("<" + value + ">", "<longest>");
        assertThat(database.query("SELECT id FROM " + table + " WHERE name IS NULL"))
                .containsExactly("2");
    }

    @Test
    void rowsArriveInOrderAndTheServerNumbersThemWithoutGaps() {
        exports.execute("CREATE TABLE chain (id int PRIMARY KEY, next int, FOREIGN KEY (next) REFERENCES chain (id))");
        String numbered = table("id int AUTO_INCREMENT PRIMARY KEY, n int");

        exports.run(
                "chain",
                IntStream.range(0, 30_000)
                        .mapToObj(n -> -n + "," + (n == 0 ? "null" : 1 - n))
                        .toArray(String[]::new));
        exports.run(
                numbered, IntStream.range(0, 30_000).mapToObj(n -> "null," + n).toArray(String[]::new));

        assertThat(database.query("SELECT COUNT(*) FROM chain")).containsExactly("30000");
        assertThat(database.query("SELECT COUNT(*), MAX(id) FROM " + numbered)).containsExactly("30000|30000");
    }

    @Test
    void textStaysTextInAnyMode() {
        List<String> texts = List.of(
                "a'); DROP TABLE x; -- ", "\\", "\\'", "?", "{fn now()}", "/* ? */ #", "NULL", "1-1", "雪\0", "");
        for (String mode : List.of("''", "'ANSI,NO_BACKSLASH_ESCAPES'")) {
            String table = table("id int, name varchar(40)");
            new Exports(exports.site(), Fixtures.options(database, Map.of("sessionVariables", "sql_mode=" + mode)))
                    .run(
                            table,
                            IntStream.range(0, texts.size())
                                    .mapToObj(id -> id + "," + texts.get(id))
                                    .toArray(String[]::new));
            assertThat(database.query("SELECT name FROM " + table + " ORDER BY id"))
                    .isEqualTo(texts);
        }
    }
}
