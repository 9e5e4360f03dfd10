package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.work.TestSite;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** On MySQL and MariaDB, {@code allowinsert} matches records on the table's unique keys, as Sqoop did. */
class UniqueKeyUpsertTest {
    @TempDir
    Path directory;

    private TestDatabase database;
    private Exports exports;

    private void create(TestDatabase.Kind kind, String definition) {
        database = TestDatabase.create(kind).execute("CREATE TABLE t " + definition);
        exports = new Exports(new TestSite(directory), Fixtures.options(database));
    }

    @AfterEach
    void drop() {
        database.close();
    }

    @OnDatabases(
            postgresql = false,
            with = {"day", "n", "no_such_column"})
    void theUpdateKeyDoesNotMatter(TestDatabase.Kind kind, String updateKey) {
        create(kind, "(day date, shop varchar(9) COLLATE utf8mb4_general_ci, n int, PRIMARY KEY (day, shop))");
        TargetTable target = Exports.updating("t", true, updateKey);

        assertThat(exports.counts(target, "2020-01-01,a,1", "2020-01-01,b,1"))
                .isEqualTo(new TableLoadRowCounts(2, 0, 0));
        assertThat(exports.counts(target, "2020-01-01,A,5", "2020-01-01,b,1", "2020-01-01,c,1", "2020-01-01,C,2"))
                .isEqualTo(new TableLoadRowCounts(1, 2, 1));
        assertThat(exports.rows("t")).containsExactly("2020-01-01|A|5", "2020-01-01|C|2", "2020-01-01|b|1");
    }

    @OnDatabases(postgresql = false)
    void anyUniqueKeyMatchesAndNullNeverDoes(TestDatabase.Kind kind) {
        create(kind, "(id int UNIQUE, mail varchar(9) UNIQUE, n int)");
        TargetTable target = Exports.updating("t", true, "id");
        exports.run("t", "1,a,0", "2,b,0");

        assertThat(exports.counts(target, "7,a,1", "2,c,1", "8,c,2", "null,null,1", "null,null,1"))
                .isEqualTo(new TableLoadRowCounts(2, 2, 1));
        assertThatThrownBy(() -> exports.run(target, "9,z,9", "7,c,9"))
                .hasMessageContaining("data:2")
                .hasMessageContaining("Duplicate entry");
        assertThat(exports.rows("t")).containsExactly("7|a|1", "8|c|2", "NULL|NULL|1", "NULL|NULL|1");
    }

    @OnDatabases(postgresql = false)
    void aKeyIsRecognisedUnderAnotherSpellingInALaterBatch(TestDatabase.Kind kind) {
        create(kind, "(k varchar(9) COLLATE utf8mb4_general_ci PRIMARY KEY)");
        String[] lines = Stream.concat(IntStream.range(0, 1200).mapToObj(n -> "e" + n), Stream.of("É0"))
                .toArray(String[]::new);

        assertThat(exports.counts(Exports.updating("t", true, "k"), lines))
                .isEqualTo(new TableLoadRowCounts(1200, 0, 1));
    }

    @OnDatabases(postgresql = false)
    void aNumberThatIsNotExportedMatchesNothing(TestDatabase.Kind kind) {
        create(kind, "(id int AUTO_INCREMENT PRIMARY KEY, code char(1), n int)");
        TargetTable target = Exports.updating("t", true, "id").withColumns(List.of("code", "n"));

        assertThat(exports.counts(target, "a,1", "b,1")).isEqualTo(new TableLoadRowCounts(2, 0, 0));
        assertThat(exports.site().messages()).anyMatch(message -> message.contains("every record is inserted"));

        database.execute("ALTER TABLE t ADD UNIQUE (code)");
        assertThat(exports.counts(target, "b,2")).isEqualTo(new TableLoadRowCounts(0, 1, 0));
        assertThat(exports.rows("t")).containsExactly("1|a|1", "2|b|2");
    }

    @OnDatabases(
            postgresql = false,
            with = {"(code(1))", "(code, tenant)", "(initial)"})
    void aKeyThatIsNotMadeOfExportedColumnsMatchesButCannotBeValidated(TestDatabase.Kind kind, String key) {
        create(
                kind,
                "(code varchar(2), n int, tenant int DEFAULT 1, initial char(1) AS (LEFT(code, 1)) STORED, UNIQUE odd "
                        + key + ")");
        TargetTable target = Exports.updating("t", true, "code").withColumns(List.of("code", "n"));

        exports.validated(target, "aa,1", "bb,1");
        assertThatThrownBy(() -> exports.validated(target, "cc,1", "cc,2")).hasMessageContaining("through odd");
        assertThat(exports.counts(target, "aa,2", "cc,1")).isEqualTo(new TableLoadRowCounts(1, 1, 0));
        assertThat(database.query("SELECT code, n FROM t ORDER BY 1")).containsExactly("aa|2", "bb|1", "cc|1");
    }

    @OnDatabases(
            postgresql = false,
            with = {"InnoDB", "MyISAM"})
    void validationChangesNothingIfRecordsShareARow(TestDatabase.Kind kind, String engine) {
        create(kind, "(k int PRIMARY KEY, n int) ENGINE " + engine);

        assertThatThrownBy(() -> exports.validated(Exports.updating("t", true, "n"), "1,1", "1,2"))
                .hasMessageContaining("1 of 2 records were superseded");
        assertThat(exports.rows("t")).isEmpty();
    }

    @OnDatabases(
            postgresql = false,
            with = {"PRIMARY KEY", "KEY"})
    void aRecordThatMeetsAGeneratedNumberSupersedesThatRow(TestDatabase.Kind kind, String index) {
        create(kind, "(id int AUTO_INCREMENT, v text, " + index + " (id))");
        TargetTable target = Exports.updating("t", true, "id");
        String[] farApart = Stream.of(
                        Stream.of("null,a"), IntStream.range(5000, 6200).mapToObj(n -> n + ",x"), Stream.of("1,b"))
                .flatMap(lines -> lines)
                .toArray(String[]::new);

        assertThatThrownBy(() -> exports.validated(target, "null,a", "1,b"))
                .hasMessageContaining("1 of 2 records were superseded");
        assertThat(exports.rows("t")).isEmpty();

        database.execute("TRUNCATE TABLE t");
        assertThat(exports.counts(target, farApart)).isEqualTo(new TableLoadRowCounts(1201, 0, 1));
        assertThat(exports.counts(target, "null,c", "1,d", "7,e", "null,f", "90000,g"))
                .isEqualTo(new TableLoadRowCounts(4, 1, 0));
    }

    @OnDatabases(postgresql = false)
    void updatesRowsWhoseRequiredColumnIsNotExported(TestDatabase.Kind kind) {
        create(kind, "(id int PRIMARY KEY, name varchar(9) NOT NULL, score int)");
        exports.run("t", "1,wren,0", "2,coot,0");
        TargetTable target = Exports.updating("t", true, "id").withColumns(List.of("id", "score"));

        assertThat(exports.counts(target, "1,5", "2,6")).isEqualTo(new TableLoadRowCounts(0, 2, 0));
        assertThatThrownBy(() -> exports.run(target, "1,7", "3,7")).hasMessageContainingAll("data:2", "'name'");
        assertThat(exports.rows("t")).containsExactly("1|wren|5", "2|coot|6");
    }

    @OnDatabases(postgresql = false)
    void validationFindsAMissingRowBeforeItWritesWhatCannotRollBack(TestDatabase.Kind kind) {
        create(kind, "(k int PRIMARY KEY, n int, twice int AS (2 * n) STORED) ENGINE MyISAM");
        exports.run("t", "1,0,0");

        assertThatThrownBy(() -> exports.validated(Exports.updating("t", false, "k"), "1,1,2", "2,2,4"))
                .hasMessageContaining("1 of 2 records matched no row");
        assertThat(exports.rows("t")).containsExactly("1|0|0");
    }

    @OnDatabases(postgresql = false)
    void validationNeedsATemporaryCopyOfWhatCannotRollBack(TestDatabase.Kind kind) {
        create(kind, "(k int PRIMARY KEY, n int) ENGINE MyISAM");
        String user = database.name() + "_writer";
        database.asAdministrator()
                .execute(
                        "CREATE USER " + user + " IDENTIFIED BY 'writer-password'",
                        "GRANT SELECT, INSERT, UPDATE ON t TO " + user);
        try {
            Exports writer = new Exports(exports.site(), ConnectionOptions.of(database.url(), user, "writer-password"));
            TargetTable target = Exports.updating("t", true, "k");

            assertThatThrownBy(() -> writer.validated(target, "1,1", "1,2"))
                    .hasMessageContaining("CREATE TEMPORARY TABLES");
            assertThat(exports.rows("t")).isEmpty();
            assertThat(writer.counts(target, "1,1", "1,2")).isEqualTo(new TableLoadRowCounts(1, 0, 1));
        } finally {
            database.asAdministrator().execute("DROP USER " + user);
        }
    }
}
