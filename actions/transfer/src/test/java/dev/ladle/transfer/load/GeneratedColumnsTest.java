package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.work.TestSite;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An import holds the values of generated columns, and a table of the same definition must take it. */
@Tag("servers")
class GeneratedColumnsTest {
    @TempDir
    Path directory;

    private TestDatabase database;
    private Exports exports;

    private void start(TestDatabase.Kind kind) {
        database = TestDatabase.create(kind);
        exports = new Exports(new TestSite(directory), Fixtures.options(database));
    }

    private void create(String table) {
        database.execute("CREATE TABLE " + table + " (id int PRIMARY KEY, twice int GENERATED ALWAYS AS (id * 2)"
                + (database.kind() == TestDatabase.Kind.H2 ? "" : " STORED") + ", name varchar(9) DEFAULT 'none')");
    }

    @AfterEach
    void drop() {
        database.close();
    }

    @ParameterizedTest
    @EnumSource
    void everyModeLeavesThemToTheDatabase(TestDatabase.Kind kind) {
        start(kind);
        create("t");
        create("stage");

        exports.run("t", "1,2,wren", "2,4,coot", "3,6,kite");
        exports.run(Exports.staged("t", "stage", false), "4,8,swift");
        exports.run(Exports.columns("t", "twice", "id"), "10,5");
        exports.run(Exports.updating("t", false, "id"), "1,2,robin");
        exports.run(Exports.updating("t", true, "id"), "2,4,heron", "6,12,owl");
        exports.run(Exports.updating("t", true, "twice"), "3,6,crow", "7,14,jay");

        assertThat(exports.rows("t"))
                .containsExactly(
                        "1|2|robin", "2|4|heron", "3|6|crow", "4|8|swift", "5|10|none", "6|12|owl", "7|14|jay");
        assertThat(exports.site().messages()).anyMatch(message -> message.matches("(?i).*computes twice.*"));
        assertThatThrownBy(() -> exports.run(Exports.columns("t", "twice"), "2"))
                .hasMessageContaining("nothing to export");
    }

    @ParameterizedTest
    @EnumSource
    void aTableOfASimilarNameOrInAnotherSchemaKeepsItsValues(TestDatabase.Kind kind) {
        start(kind);
        String schema = database.name() + "_other";
        String plain = " (id int, twice int, name varchar(9))";
        create("a1b");
        TestDatabase server = database.asAdministrator();
        Exports anywhere = new Exports(exports.site(), Fixtures.options(server));
        server.execute(
                "CREATE TABLE a_b" + plain, "CREATE SCHEMA " + schema, "CREATE TABLE " + schema + ".a1b" + plain);
        try {
            for (String table : new String[] {"a_b", schema + ".a1b"}) {
                anywhere.run(table, "1,7,wren");
                assertThat(anywhere.rows(table)).containsExactly("1|7|wren");
            }
        } finally {
            server.execute("DROP TABLE " + schema + ".a1b", "DROP SCHEMA " + schema);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aColumnWithAComputedDefaultKeepsItsValue(TestDatabase.Kind kind) {
        start(kind);
        database.execute("CREATE TABLE t (id int, n int DEFAULT (1 + 1), seen timestamp DEFAULT CURRENT_TIMESTAMP)");

        exports.run("t", "1,7,2024-02-03 04:05:06");

        assertThat(database.query("SELECT n, EXTRACT(YEAR FROM seen) FROM t")).containsExactly("7|2024");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "H2"})
    void anIdentityKeepsItsNumbers(TestDatabase.Kind kind) {
        start(kind);
        String columns = " (id int GENERATED ALWAYS AS IDENTITY, name varchar(9))";
        database.execute("CREATE TABLE t" + columns, "CREATE TABLE stage" + columns);

        exports.run("t", "5,wren");
        exports.run(Exports.staged("t", "stage", false), "7,coot");
        exports.run(Exports.updating("t", true, "id"), "5,robin", "9,kite");

        assertThat(exports.rows("t")).containsExactly("5|robin", "7|coot", "9|kite");
    }
}
