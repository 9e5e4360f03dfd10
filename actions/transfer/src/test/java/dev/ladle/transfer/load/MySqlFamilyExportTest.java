package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.commit.TestCommits;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Fixtures;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What exports must do on both MySQL and MariaDB. */
@Tag("servers")
abstract class MySqlFamilyExportTest extends ExportBehaviourTest {
    TestDatabase database;

    abstract TestDatabase.Kind kind();

    @Override
    ConnectionOptions start() {
        database = TestDatabase.create(kind());
        return Fixtures.options(database, sessionSettings());
    }

    Map<String, String> sessionSettings() {
        return Map.of();
    }

    @Override
    void stop() {
        database.close();
    }

    @Test
    void refusesWhatTheServerWouldChange() {
        assertRefused("""
                decimal(6,2) | 1.005 | without rounding
                decimal(6,2) | NaN | no value of the type DECIMAL
                decimal(6,2) unsigned | -1 | Out of range
                tinyint unsigned | 256 | 0 to 255
                tinyint(1) | 300 | -128 to 127
                bit(3) | 8 | 0 to 7
                year | 24 | 1901 to 2155
                double | Infinity | not a number that this database can store
                double(8,3) | 0.0005 | 3 digits after the point
                varchar(3) | "ab    " | has 6 characters
                varchar(9) character set latin1 | 雪 | Incorrect string value
                binary(4) | 00 ff | exactly 4
                enum('lo','hi') | 2 | not among the members
                enum('lo','hi') | "" | not among the members
                date | 2023-02-30 | not a date of the calendar
                set('p','q') | r | not among the members
                datetime | 2024-01-01 00:00:00.5 | whole seconds
                time | 900:00:00 | Incorrect time value
                timestamp NULL | 1969-01-01 00:00:00 | starts in 1970
                """);
    }

    @Test
    void keepsAZeroKeyAndRefusesNullForTheClock() {
        String table = table("id int AUTO_INCREMENT PRIMARY KEY, at timestamp NOT NULL");
        exports.run(table, "0,2024-01-01 00:00:00", "null,2024-01-01 00:00:00");
        assertThat(exports.rows(table)).containsExactly("0|2024-01-01 00:00:00.0", "1|2024-01-01 00:00:00.0");
        assertThatThrownBy(() -> exports.run(table, "5,null"))
                .hasMessageEndingWith("data:1, column at: it cannot be NULL.");
    }

    @Test
    void anInstantSurvivesTheSessionsZone() {
        String table = table("at timestamp(6) NULL");
        new Exports(
                        exports.site(),
                        Fixtures.options(
                                database, Map.of("sessionVariables", "time_zone='+09:00'", "preserveInstants", "true")))
                .run(table, "2023-11-14 22:13:20.000001");
        assertThat(database.query("SELECT UNIX_TIMESTAMP(at) FROM " + table)).containsExactly("1700000000.000001");
    }

    @Test
    void allowInsertComparesKeysAsTheTableDoes() {
        String table = table("k varchar(5) COLLATE utf8mb4_general_ci, n int");
        exports.run(Exports.updating(table, true, "k"), "a,1", "A,2");
        assertThat(exports.rows(table)).containsExactly("a|2");
    }

    @Test
    void aNumberColumnTakesWhatAnImportMadeOfATinyint() {
        String table = table("a tinyint, b bigint unsigned, c decimal(3,1), d bit(4)");

        exports.run(table, "true,true,true,true", "false,false,false,false", "4,4,4,4");

        assertThat(exports.rows(table)).containsExactly("0|0|0.0|0", "1|1|1.0|1", "4|4|4.0|4");
    }

    @Test
    void callsAProcedure() {
        exports.execute(
                "CREATE TABLE called (id int, price decimal(5,2))",
                "CREATE PROCEDURE put_bird(a int, b decimal(5,2)) INSERT INTO called VALUES (a * 10, b)");
        exports.run(Exports.calling("put_bird"), "1,2.5", "2,null");
        assertThatThrownBy(() -> exports.run(Exports.calling("put_bird"), "3,1", "4,2.555"))
                .hasMessageContaining("data:2, column b");
        assertThat(exports.rows("called")).containsExactly("10|2.50", "20|NULL");
    }

    @Test
    void aTableThatCannotRollBackIsLoadedOnlyOnceAllIsChecked() {
        exports.execute("CREATE TABLE isam (id int PRIMARY KEY, name varchar(4) NOT NULL) ENGINE MyISAM");
        exports.run("isam", "1,wren");
        assertThatThrownBy(() -> exports.run("isam", "2,coot", "3,heron")).hasMessageContaining("data:2, column name");
        assertThatThrownBy(() -> exports.run("isam", "2,coot", "1,rook"))
                .hasMessageContaining("data:2")
                .hasMessageContaining("Duplicate entry");
        assertThat(exports.rows("isam")).containsExactly("1|wren");
    }

    @Test
    void needsOnlyTheRightToInsert() {
        String table = table("id int");
        exports.execute("CREATE TABLE bare (id int PRIMARY KEY) ENGINE MyISAM");
        String user = database.name() + "_writer";
        database.asAdministrator()
                .execute(
                        "CREATE USER " + user + " IDENTIFIED BY 'writer-password'",
                        "GRANT INSERT ON " + table + " TO " + user,
                        "GRANT INSERT ON bare TO " + user);
        try {
            Exports writer = new Exports(exports.site(), ConnectionOptions.of(database.url(), user, "writer-password"));
            writer.run(table, "1");
            writer.run(writer.plan(TargetTable.ofTable(table), "2"), writer.remote(), new TestCommits());
            assertThat(exports.rows(table)).containsExactly("1", "2");

            assertThatThrownBy(() -> writer.run("bare", "1", "null"))
                    .hasMessageContaining("data:2, column id: it cannot be NULL");
            assertThat(exports.rows("bare")).isEmpty();
            // Without a scratch copy, only the load itself meets a repeated key.
            assertThatThrownBy(() -> writer.run("bare", "1", "1"))
                    .hasMessageContaining("Duplicate entry")
                    .hasMessageContaining("may hold a part of it");
        } finally {
            database.asAdministrator().execute("DROP USER " + user);
        }
    }

    @Test
    void fillsAnInvisibleColumnOnlyIfItIsNamed() {
        String table = table("id int, hidden int DEFAULT 7 INVISIBLE");
        exports.run(table, "1");
        exports.run(Exports.columns(table, "id", "hidden"), "2,9");
        assertThat(database.query("SELECT id, hidden FROM " + table + " ORDER BY id"))
                .containsExactly("1|7", "2|9");
    }
}
