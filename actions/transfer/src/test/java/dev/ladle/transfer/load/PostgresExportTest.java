package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.commit.TestCommits;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Fixtures;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class PostgresExportTest extends ExportBehaviourTest {
    private TestDatabase database;

    @Override
    ConnectionOptions start() {
        database = TestDatabase.postgresql();
        return Fixtures.options(database);
    }

    @Override
    void stop() {
        database.close();
    }

    @Test
    void refusesWhatTheServerWouldChange() {
        assertRefused("""
                numeric(6,2) | 1.005 | '1.005' does not fit 6 digits, 2 of them after the point
                numeric(2,-3) | 12500 | without rounding
                money | 1.005 | without rounding
                smallint | 32768 | -32768 to 32767
                oid | -1 | 0 to 4294967295
                varchar(3) | "ab    " | has 6 characters
                "char" | ab | one byte
                timestamp(3) | 2024-01-01 00:00:00.1234 | 3 digits after the point
                timestamptz | 2024-01-01 00:00:00.1234567 | 6 digits after the point
                time(0) | 01:02:03.5 | whole seconds
                interval(1) | 00:00:01.25 | 1 digits after the point
                numeric(4,1)[] | {1.25} | 1 digits after the point
                uuid | nonsense | invalid input syntax for type uuid
                int CHECK (v > 0) | -1 | check constraint
                """);
    }

    @Test
    void findsARefusedRecordEarlyInALongCopy() {
        String table = table("id int CHECK (id <> 5), filler text");
        String[] lines = IntStream.rangeClosed(1, 20_000)
                .mapToObj(line -> line + "," + "x".repeat(200))
                .toArray(String[]::new);
        assertThatThrownBy(() -> exports.run(table, lines)).hasMessageContaining("/data:5: ");
    }

    @Test
    void aDeferredConstraintIsAnOrdinaryFailure() {
        String table = table("id int UNIQUE DEFERRABLE INITIALLY DEFERRED");
        assertThatThrownBy(() -> exports.run(table, "1", "1"))
                .hasMessageContaining("(id)=(1)")
                .hasMessageNotContaining("unknown");
        assertThat(exports.rows(table)).isEmpty();
    }

    @Test
    void callsFunctionsAndProcedures() {
        exports.execute(
                "CREATE TABLE called (id int, name text)",
                "CREATE FUNCTION add_bird(a int, b text) RETURNS int LANGUAGE sql AS 'INSERT INTO called VALUES (a * 10, upper(b)) RETURNING id'",
                "CREATE PROCEDURE put_bird(int, varchar) LANGUAGE sql AS 'INSERT INTO called VALUES (100 / $1, $2)'");
        exports.run(Exports.calling("add_bird"), "1,wren", "2,null");
        exports.run(Exports.calling("PUT_BIRD"), "2,coot");
        assertThatThrownBy(() -> exports.run(Exports.calling("put_bird"), "1,lost", "0,bad"))
                .hasMessageContaining("data:2")
                .hasMessageContaining("division by zero");
        assertThat(exports.rows("called")).containsExactly("10|WREN", "20|NULL", "50|coot");
        assertThatThrownBy(() -> exports.run(Exports.calling("absent"), "1"))
                .hasMessageStartingWith("Cannot open the procedure absent");
    }

    @Test
    void obeysRulesAndGoesThroughViews() {
        exports.execute(
                "CREATE TABLE ruled (id int)",
                "CREATE TABLE elsewhere (id int)",
                "CREATE VIEW seen AS SELECT * FROM elsewhere",
                "CREATE RULE away AS ON INSERT TO ruled DO INSTEAD INSERT INTO elsewhere VALUES (NEW.id)");
        exports.run("ruled", "1");
        exports.run("seen", "2");
        assertThat(exports.rows("elsewhere")).containsExactly("1", "2");
    }

    @Test
    void needsOnlyTheRightToInsert() {
        exports.execute(
                "CREATE FUNCTION guarded() RETURNS int LANGUAGE plpgsql AS 'BEGIN RETURN 0; END'",
                "REVOKE EXECUTE ON FUNCTION guarded FROM PUBLIC");
        String table = table("id int, n int DEFAULT guarded()");
        String user = database.name() + "_writer";
        exports.execute(
                "CREATE USER " + user + " PASSWORD 'writer-password'", "GRANT INSERT ON " + table + " TO " + user);
        try {
            Exports writer = new Exports(exports.site(), ConnectionOptions.of(database.url(), user, "writer-password"));
            writer.run(table, "1,5");
            writer.run(writer.plan(TargetTable.ofTable(table), "2,6"), writer.remote(), new TestCommits());
            assertThat(exports.rows(table)).containsExactly("1|5", "2|6");
        } finally {
            exports.execute("DROP OWNED BY " + user, "DROP USER " + user);
        }
    }
}
