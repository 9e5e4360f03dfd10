package dev.ladle.transfer.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.action.Origin;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.metastore.jobs.CommitState;
import dev.ladle.transfer.commit.TestCommits;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.work.TestSite;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What an export must do on every dialect. A subclass for each database runs it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ExportBehaviourTest {
    Exports exports;
    private int tables;

    abstract ConnectionOptions start();

    abstract void stop();

    @BeforeAll
    void connect(@TempDir Path directory) {
        exports = new Exports(new TestSite(directory), start());
    }

    @AfterAll
    void disconnect() {
        stop();
    }

    @Test
    void insertsEveryRecord() {
        String table = table("id int PRIMARY KEY, name varchar(9)");
        assertThat(exports.run(table, "1,wren", "2,null", "3,\"a,'b\\\"")).isEqualTo(3);
        assertThat(exports.run(table)).isZero();
        assertThat(exports.rows(table)).containsExactly("1|wren", "2|NULL", "3|a,'b\\");
    }

    @Test
    void leavesOtherColumnsToTheirDefaults() {
        String table = table("name varchar(9), n int, sort varchar(9) DEFAULT 'bird'");
        exports.run(Exports.columns(table, "N", "name"), "5,wren");
        assertThat(exports.rows(table)).containsExactly("wren|5|bird");
        assertThatThrownBy(() -> exports.run(Exports.columns(table, "nmae"), "x"))
                .hasMessageContaining("no column 'nmae'");
    }

    @Test
    void namesTheRecordThatTheDatabaseRefusesAndChangesNothing() {
        String table = table("id int PRIMARY KEY, name varchar(9)");
        exports.run(table, "0,old");
        String[] lines = IntStream.rangeClosed(1, 1100)
                .mapToObj(line -> (line == 1017 ? 3 : line) + ",new")
                .toArray(String[]::new);
        assertThatThrownBy(() -> exports.run(table, lines))
                .hasMessageMatching(
                        "(?i).*/data:1017: " + table + " refused the record \\(id = '3', name = 'new'\\): .+");
        assertThat(exports.rows(table)).containsExactly("0|old");
    }

    @Test
    void updatesByKeyAndReportsWhatMatchedNothing() {
        String table = table("a int, b int, name varchar(9)");
        exports.run(table, "1,1,old", "1,2,old", "1,2,twin");
        TestExport plan = exports.plan(Exports.updating(table, false, "a", "b"), "1,2,new", "1,1,old", "9,9,none");
        assertThatThrownBy(() -> exports.run(new TestExport(plan.connection(), plan.target(), plan.supply(), true)))
                .hasMessage("Validation failed: 1 of 3 records matched no row of " + table + ".");
        assertThat(exports.rows(table)).contains("1|2|twin");
        exports.run(plan);
        assertThat(exports.rows(table)).containsExactly("1|1|old", "1|2|new", "1|2|new");
        assertThat(exports.site().messages()).contains("1 of 3 records matched no row of " + table + ".");
    }

    @Test
    void allowInsertNeedsNoIndexAndLetsTheLastRecordWin() {
        String table = table("k varchar(5), n int");
        exports.run(table, "a,0", "same,7");
        TestExport plan =
                exports.plan(Exports.updating(table, true, "k"), "a,1", "b,1", "b,2", "same,7", "c,null", "b,3");
        for (int round = 0; round < 2; round++) {
            exports.run(plan);
            assertThat(exports.rows(table)).containsExactly("a|1", "b|3", "c|NULL", "same|7");
        }
    }

    @Test
    void countsInsertedUpdatedAndSupersededRecords() {
        for (String key : List.of("k int", "k decimal(4,0) PRIMARY KEY", "k int PRIMARY KEY")) {
            String table = table(key + ", n int");
            assertThat(exports.counts(TargetTable.ofTable(table), "1,0", "2,0", "3,3"))
                    .isEqualTo(new TableLoadRowCounts(3, 0, 0));
            // The last records repeat keys of an earlier batch and of their own.
            String[] lines = Stream.concat(
                            IntStream.rangeClosed(1, 1100).mapToObj(k -> k + "," + k),
                            Stream.of("1,7", "09,9", "1100,7"))
                    .toArray(String[]::new);

            assertThat(exports.counts(Exports.updating(table, true, "k"), lines))
                    .isEqualTo(new TableLoadRowCounts(1097, 3, 3));
            assertThat(exports.counts(Exports.updating(table, false, "k"), "1,8", "1,9", "2,9", "0,0"))
                    .isEqualTo(new TableLoadRowCounts(0, 2, 1));
            assertThat(exports.rows(table)).hasSize(1100).contains("1|9", "1100|7");
        }
    }

    @Test
    void validationFailsAndChangesNothingIfRecordsShareARow() {
        String table = table("k varchar(5), price decimal(5,2), n int");
        exports.run(table, "a,1,0");

        for (boolean allowInsert : List.of(true, false)) {
            assertThatThrownBy(() -> exports.validated(
                            Exports.updating(table, allowInsert, "k", "price"), "a,1.0,1", "a,1.00,2"))
                    .hasMessage(
                            "Validation failed: 1 of 2 records were superseded by a later record for the same row of "
                                    + table + ".");
        }
        assertThat(exports.rows(table)).singleElement().asString().endsWith("|0");

        exports.validated(Exports.updating(table, true, "k"), "a,1,1", "b,1,1", "null,1,1", "null,1,1");
        assertThat(exports.rows(table)).hasSize(4);
    }

    @Test
    void theCountsComeBackFromAnotherProcessAndFromTheJournal() {
        String table = table("k int PRIMARY KEY");
        exports.run(table, "1", "2");
        TestExport plan = exports.plan(Exports.updating(table, true, "k"), "1", "2", "3", "3", "3", "3");
        TestCommits journal = new TestCommits().as(new Origin("run", "node", "step", "first"));

        for (int attempt = 0; attempt < 2; attempt++) {
            assertThat(Exports.counts(exports.result(plan, exports.remote(), journal)))
                    .isEqualTo(new TableLoadRowCounts(1, 2, 3));
        }
    }

    @Test
    void allowInsertWorksWhenEveryColumnIsAKey() {
        String table = table("k int");
        exports.run(Exports.updating(table, true, "k"), "1", "1", "2");
        assertThat(exports.rows(table)).containsExactly("1", "2");
    }

    @Test
    void aStagingTableMustBeEmptyOrCleared() {
        String table = table("id int PRIMARY KEY");
        String stage = table("id int");
        exports.run(stage, "77");
        assertThatThrownBy(() -> exports.run(Exports.staged(table, stage, false), "1"))
                .hasMessageContaining("--clear-staging-table");
        assertThatThrownBy(() -> exports.run(Exports.staged(table, stage, true), "1", "1"))
                .hasMessageContaining("Cannot export to " + table);
        assertThatThrownBy(() -> exports.run(Exports.staged(stage, stage, true), "1"))
                .hasMessageContaining("another table");
        assertThat(exports.rows(stage)).containsExactly("77");
        exports.run(Exports.staged(table, stage, true), "1", "2");
        assertThat(exports.rows(table)).containsExactly("1", "2");
        assertThat(exports.rows(stage)).isEmpty();
    }

    @Test
    void aStagingTableMayBeWiderButNeverChangesAValue() {
        String table = table("n int, x double precision");
        TargetTable unlike = Exports.staged(table, table("n int, x decimal(30,9)"), false);
        assertThatThrownBy(() -> exports.run(unlike, "7,1.0E10"))
                .hasMessageMatching("(?i)The column x is \\w+ in the staging table .+");
        exports.run(Exports.staged(table, table("n decimal(12,0), x double precision"), false), "7,1.0E10");
        assertThat(exports.rows(table)).containsExactly("7|1.0E10");
    }

    @Test
    void isNotMadeTwiceInOnePass() {
        String table = table("id int");
        TestExport plan = exports.plan(TargetTable.ofTable(table), "1", "2");
        TestCommits journal = new TestCommits().as(new Origin("run", "node", "step", "first"));
        assertThat(exports.run(plan, exports.site(), journal)).isEqualTo(2);
        assertThat(exports.run(plan, exports.site(), journal)).isEqualTo(2);
        assertThat(exports.rows(table)).hasSize(2);
        exports.run(plan, exports.site(), journal.as(new Origin("run", "node", "step", "rerun on purpose")));
        assertThat(exports.rows(table)).hasSize(4);
    }

    @Test
    void worksFromAnotherProcess() {
        String table = table("id int PRIMARY KEY");
        TestCommits journal = new TestCommits();
        assertThatThrownBy(() ->
                        exports.run(exports.plan(TargetTable.ofTable(table), "1", "x"), exports.remote(), journal))
                .hasMessageContaining("data:2");
        assertThat(exports.run(exports.plan(TargetTable.ofTable(table), "1", "2", "3"), exports.remote(), journal))
                .isEqualTo(3);
        assertThat(exports.rows(table)).containsExactly("1", "2", "3");
        assertThat(journal.commits())
                .extracting(CommitRecord::state)
                .containsExactly(CommitState.FAILED, CommitState.DONE);
        assertThat(journal.commits().get(1).rows()).isEqualTo(3);
    }

    String table(String columns) {
        String name = "t" + tables++;
        execute("CREATE TABLE " + name + " (" + columns + ")");
        return name;
    }

    void execute(String sql) {
        exports.execute(sql);
    }

    /** Each line reads {@code type | value | part of the reason}. */
    void assertRefused(String cases) {
        for (String line : cases.lines().toList()) {
            String[] parts = line.split(" \\| ", -1);
            String table = table("id int, v " + parts[0]);
            assertThatThrownBy(() -> exports.run(table, "1,null", "2," + parts[1]), line)
                    .hasMessageContaining("data:2")
                    .hasMessageMatching("(?is).*(column v|v = ).*")
                    .hasMessageContaining(parts[2]);
            assertThat(exports.rows(table)).as(line).isEmpty();
        }
    }
}
