package dev.ladle.sqoop.connections;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.sqoop.saved.Sqoop2IdAndHistory.Stamp;
import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code import --target-connection} and {@code --replace-rows}. The source is H2 wherever its make does not matter. */
class DatabaseCopyTest extends CopyFixture {
    @OnDatabases(h2 = true)
    void anIncrementalJobBringsEachRowOnce(TestDatabase.Kind kind) throws IOException {
        TestDatabase from = source(1, 50);
        TestDatabase to = connect("to", kind);
        shell.sqoop("job --create pull --", COPY + INCREMENTAL + " --verbose");

        shell.sqoop("job --exec pull");
        from.execute(insert(60, 70));
        shell.sqoop("job --exec pull");
        from.execute(insert(55, 55));
        shell.sqoop("job --exec pull");
        shell.sqoop("job --exec pull -- --last-value 0");

        assertThat(rows(to)).hasSize(62).isEqualTo(rows(from));
        assertThat(shell.log()).doesNotContain(to.password());
        assertThat(TestFiles.holding(to.password(), directory)).isEmpty();
    }

    @Test
    void aCommandThatIsRunTwiceAddsNoRowTwiceToATableWithoutAKey() {
        TestDatabase from = source(1, 20);
        TestDatabase to = connect("to", TestDatabase.Kind.H2).execute("CREATE TABLE birds (name VARCHAR(20), id INT)");

        shell.sqoop(COPY + INCREMENTAL);
        from.execute(insert(21, 22));
        shell.sqoop(COPY + INCREMENTAL);
        shell.sqoop(COPY + INCREMENTAL + " --last-value 10");

        shell.sqoop(COPY + INCREMENTAL + " --target-table PUBLIC.birds");

        assertThatThrownBy(() -> shell.sqoop(COPY + INCREMENTAL + " --where id>0 --last-value 10"))
                .hasMessageContaining("has rows that this copy may add again");
        shell.sqoop(COPY + INCREMENTAL + " --where id>0 --last-value 22");
        assertThat(rows(to)).isEqualTo(rows(from));
    }

    @OnDatabases
    void aJobStopsWhenItsTableHasLostTheLastRows(TestDatabase.Kind kind) {
        TestDatabase from = source(1, 20);
        TestDatabase to = connect("to", kind);
        shell.sqoop("job --create pull --", COPY + INCREMENTAL);
        shell.sqoop("job --exec pull");
        from.execute(insert(21, 30));
        shell.sqoop("job --exec pull");
        to.execute("DELETE FROM birds WHERE id < 10");
        shell.sqoop("job --exec pull");
        from.execute(insert(31, 31));

        for (String loss : List.of("DELETE FROM birds WHERE id > 20", "DELETE FROM birds", "DROP TABLE birds")) {
            to.execute(loss);
            assertThatThrownBy(() -> shell.sqoop("job --exec pull"))
                    .as(loss)
                    .hasMessageContaining("no longer has the rows that were last copied")
                    .hasMessageContaining("ladle cursors set job/pull");
        }
        shell.sqoop("job --exec pull -- -D ladle.cursor.doubtful-rows=skip");
        shell.sqoop("job --exec pull");
        assertThat(rows(to)).containsExactly("31|bird 31");

        to.execute("DROP TABLE birds");
        shell.jobs().cursors().set("job/pull", "0");
        shell.sqoop("job --exec pull");
        assertThat(rows(to)).isEqualTo(rows(from));
    }

    @OnDatabases(h2 = true)
    void aMergeReplacesChangedRowsAndAddsNewOnes(TestDatabase.Kind kind) {
        TestDatabase from =
                source(1, 6000).execute("ALTER TABLE birds ADD changed TIMESTAMP DEFAULT '2020-01-01 00:00:00'");
        TestDatabase to = connect("to", kind);
        String merge = COPY + " --create-target-table --incremental lastmodified --check-column changed --merge-key id";

        shell.sqoop(merge);
        from.execute(
                "UPDATE birds SET name = 'new ' || id, changed = '2021-01-01 00:00:00' WHERE MOD(id, 50) = 0",
                "INSERT INTO birds VALUES (0, NULL, '2021-01-01 00:00:00')");
        shell.sqoop(merge);

        assertThat(rows(to)).isEqualTo(rows(from));
        assertThat(shell.log()).contains("Rows inserted: 6000, updated: 0.", "Rows inserted: 1, updated: 120.");
    }

    @OnDatabases
    void aMergeGoesByItsKeyAloneAndNeverJoinsTwoRows(TestDatabase.Kind kind) {
        TestDatabase from = source(1, 2);
        TestDatabase to = connect("to", kind)
                .execute(
                        "CREATE TABLE birds (id INT PRIMARY KEY, name VARCHAR(20) UNIQUE)",
                        "INSERT INTO birds VALUES (1, 'old'), (9, 'bird 2')");

        assertThatThrownBy(() -> shell.sqoop(COPY + " --merge-key id"))
                .hasMessageContaining("(ID = 2): birds refused the record");
        from.execute("UPDATE birds SET name = 'twin'");
        assertThatThrownBy(() -> shell.sqoop(COPY + " --merge-key name"))
                .hasMessageContaining("another row of the source has the merge key [twin] too");
        from.execute("UPDATE birds SET name = NULL WHERE id = 2");
        assertThatThrownBy(() -> shell.sqoop(COPY + " --merge-key name"))
                .hasMessageContaining("(ID = 2), column name: a merge key cannot be NULL");
        if (kind.speaksMySql()) {
            from.execute("UPDATE birds SET name = 'OLD' WHERE id = 2");
            assertThatThrownBy(() -> shell.sqoop(COPY + " --merge-key name"))
                    .hasMessageContaining("has a row with the merge key [old], and takes a different key");
        }
        assertThat(rows(to)).containsExactly("1|old", "9|bird 2");
    }

    @OnDatabases(h2 = true)
    void aRefusedRowIsNamedAndTheOldRowsStay(TestDatabase.Kind kind) {
        source(1, 4000);
        TestDatabase to = connect("to", kind)
                .execute("CREATE TABLE birds (id INT CHECK (id <> 3210), name VARCHAR(20))", insert(7, 7));

        assertThatThrownBy(() -> shell.sqoop(COPY + " --replace-rows"))
                .hasMessageContaining("(ID = 3210): birds refused the record");
        assertThat(rows(to)).containsExactly("7|bird 7");

        shell.sqoop(COPY + " --replace-rows --where id<3");
        assertThat(rows(to)).containsExactly("1|bird 1", "2|bird 2");
    }

    @OnDatabases(h2 = true)
    void aFailedCopyLeavesNoTableThatItCreated(TestDatabase.Kind kind) {
        source(1, 3).execute("ALTER TABLE birds ADD twin INT DEFAULT 1");
        TestDatabase to = connect("to", kind);

        assertThatThrownBy(() -> shell.sqoop(COPY + " --create-target-table --merge-key twin"))
                .hasMessageContaining("another row of the source has the merge key");

        assertThat(shell.sqoop("list-tables --connection to")).isEmpty();
        assertThatThrownBy(() -> shell.sqoop(COPY)).hasMessageContaining("Cannot open the table birds");
        shell.sqoop(COPY + " --create-target-table");
        assertThat(rows(to)).hasSize(3);
    }

    @OnDatabases(h2 = true)
    void anExportReplacesRowsInOneTransaction(TestDatabase.Kind kind) throws IOException {
        TestDatabase to = connect("to", kind).execute(BIRDS, insert(1, 4));
        String export = "export --connection to --table birds --replace-rows --export-dir ";
        Files.writeString(directory.resolve("bad"), "3,wren\n3,owl\n");
        Files.writeString(directory.resolve("good"), "3,wren\n");

        assertThatThrownBy(() -> shell.sqoop(export + "bad")).hasMessageContaining("bad:2");
        assertThat(rows(to)).hasSize(4);
        shell.sqoop(export + "good --where id>1");
        assertThat(rows(to)).containsExactly("1|bird 1", "3|wren");
        shell.sqoop(export + "good");
        assertThat(rows(to)).containsExactly("3|wren");

        to.execute("UPDATE birds SET id = 1", "CREATE VIEW seen AS SELECT * FROM birds");
        assertThatThrownBy(() -> shell.sqoop(export + "good --where id<3"))
                .hasMessageContaining("1 of the 1 records do not meet the condition");
        assertThatThrownBy(() -> shell.sqoop(export.replace("birds", "seen") + "good"))
                .hasMessageContaining("cannot be replaced");
        assertThat(rows(to)).containsExactly("1|wren");

        to.execute("CREATE TABLE eggs (bird INT, FOREIGN KEY (bird) REFERENCES birds (id) ON DELETE CASCADE)");
        assertThatThrownBy(() -> shell.sqoop(export + "good"))
                .hasMessageMatching("(?is).*would also delete or change rows of \\S*eggs.*");
    }

    @OnDatabases(postgresql = false)
    void aTableThatCannotRollBackIsRefused(TestDatabase.Kind kind) throws IOException {
        source(1, 2);
        TestDatabase to = connect("to", kind).execute(BIRDS + " ENGINE = MyISAM", insert(7, 7));
        Files.writeString(directory.resolve("in"), "3,wren\n");

        assertThatThrownBy(() -> shell.sqoop(COPY)).hasMessageContaining("cannot roll back");
        assertThatThrownBy(() -> shell.sqoop("export --connection to --table birds --replace-rows --export-dir in"))
                .hasMessageContaining("cannot roll back");
        assertThat(rows(to)).containsExactly("7|bird 7");
    }

    @OnDatabases(h2 = true)
    void aDatabaseCanBeItsOwnTarget(TestDatabase.Kind kind) {
        TestDatabase both = connect("db", kind).execute(BIRDS, insert(1, 3000));
        String copy = "import --connection db --target-connection db ";

        shell.sqoop(copy + "--table birds --target-table twins --create-target-table");
        shell.sqoop(
                copy + "--target-table birds --replace-rows --split-by id --query",
                List.of("SELECT id + 1 AS id, name FROM birds WHERE $CONDITIONS"));

        assertThat(both.query("SELECT COUNT(*), MIN(id) FROM twins")).containsExactly("3000|1");
        assertThat(both.query("SELECT COUNT(*), MIN(id) FROM birds")).containsExactly("3000|2");
        ConnectionProfile alias = new ConnectionProfile(
                both.url().replace("127.0.0.1", "localhost"),
                Optional.empty(),
                Optional.of(both.user()),
                Optional.of(both.password()),
                Map.of(),
                OptionalInt.empty());
        change(store -> store.create(Optional.of("alias"), alias, new Stamp("etl", Instant.EPOCH)));
        assertThatThrownBy(() -> shell.sqoop(
                        "import --connection db --target-connection alias --table birds --replace-rows --where id<3"))
                .hasMessageContaining("is both the source and the target");
    }

    @OnDatabases
    void allTablesAreCopiedAndARetryKeepsThoseThatArrived(TestDatabase.Kind kind) {
        source(1, 5).execute("CREATE TABLE \"Nest Boxes\" (id INT)", "INSERT INTO \"Nest Boxes\" VALUES (NULL)");
        String boxes = kind.speaksMySql() ? "`Nest Boxes`" : "\"Nest Boxes\"";
        TestDatabase to = connect("to", kind).execute("CREATE TABLE " + boxes + " (id INT NOT NULL)");
        String all = "import-all-tables --connection from --target-connection to --create-target-table";

        assertThatThrownBy(() -> shell.sqoop(all)).hasMessageContaining("Imported 1 of 2 tables");
        to.execute("DROP TABLE " + boxes);
        shell.sqoop(all);
        shell.sqoop(all + " --replace-rows");

        assertThat(to.query("SELECT COUNT(*) FROM " + (kind.speaksMySql() ? "BIRDS" : "birds")))
                .containsExactly("5");
        assertThat(to.query("SELECT id FROM " + boxes)).containsExactly("NULL");
    }

    @Test
    @Tag("servers")
    void copiesKeepToTheLimitOfAConnectionThatIsSourceAndTarget() {
        TestDatabase both = connect("unlimited", TestDatabase.Kind.POSTGRESQL).execute(BIRDS, insert(1, 600));
        save("db", both, Optional.of(CountingDriver.class.getName()), OptionalInt.of(2));
        save("one", both, Optional.empty(), OptionalInt.of(1));
        CountingDriver.MOST.set(0);

        IntStream.range(0, 3)
                .mapToObj(job -> CompletableFuture.runAsync(
                        () -> shell.sqoop("import --connection db --target-connection db --table birds"
                                + " --create-target-table --target-table copy" + job),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(CountingDriver.MOST).hasValue(2);
        assertThat(both.query("SELECT COUNT(*) FROM copy2")).containsExactly("600");
        assertThatThrownBy(() -> shell.sqoop(
                        "import --connection one --target-connection one --table birds --target-table copy2"))
                .hasMessageContaining("needs one for its source and one for its target");
    }

    @Test
    void aRetryOfAllTablesCopiesAgainThoseThatHaveGone() {
        source(1, 5).execute("CREATE TABLE nests (id INT)");
        TestDatabase to = connect("to", TestDatabase.Kind.H2).execute("CREATE TABLE nests (other INT)");
        String all = "import-all-tables --connection from --target-connection to --create-target-table";
        assertThatThrownBy(() -> shell.sqoop(all)).hasMessageContaining("Imported 1 of 2 tables");

        to.execute("DROP ALL OBJECTS");
        shell.sqoop(all);

        assertThat(rows(to)).hasSize(5);
    }

    @OnDatabases
    void aTableWithoutAKeyNeitherGetsRowsTwiceNorLosesALateOneUnnoticed(TestDatabase.Kind kind) {
        TestDatabase from = source(1, 5).execute(insert(10, 12));
        TestDatabase to = connect("to", kind).execute("CREATE TABLE birds (id INT, name VARCHAR(20))");
        shell.sqoop("job --create pull --", COPY + INCREMENTAL);
        shell.sqoop("job --exec pull");
        from.execute(insert(7, 7));
        shell.sqoop("job --exec pull");

        to.execute("DELETE FROM birds WHERE id = 7");
        assertThatThrownBy(() -> shell.sqoop("job --exec pull")).hasMessageContaining("no longer has the rows");
        // The table is ahead of the cursor, as after a restore of the job store.
        to.execute(insert(7, 7), insert(13, 14));
        from.execute(insert(13, 15));
        assertThatThrownBy(() -> shell.sqoop("job --exec pull")).hasMessageContaining("may add again");
        shell.sqoop("job --exec pull -- --target-table other");
        assertThatThrownBy(() -> shell.sqoop("job --exec pull -- --last-value 0"))
                .hasMessageContaining("and elsewhere");

        assertThat(rows(to)).hasSize(11).doesNotHaveDuplicates();
    }

    @Test
    void aCommandWithALastValueStopsAtRowsWithoutACheckValue() {
        source(1, 2).execute("ALTER TABLE birds ADD seen INT", "UPDATE birds SET seen = 200 WHERE id = 1");
        connect("to", TestDatabase.Kind.H2);

        assertThatThrownBy(() -> shell.sqoop(
                        COPY + " --create-target-table --incremental append --check-column seen --last-value 100"))
                .hasMessageContaining("NULL");
    }

    @Test
    @Tag("servers")
    void onPostgresReplacingSparesOtherTablesAndAWriterBesideItsReadersWaitsOnlyBriefly() {
        TestDatabase both = connect("db", TestDatabase.Kind.POSTGRESQL)
                .execute(
                        BIRDS,
                        insert(1, 2),
                        "CREATE SCHEMA old",
                        "CREATE TABLE kept (id int PRIMARY KEY, parent int REFERENCES kept ON DELETE CASCADE, waits text DEFAULT current_setting('lock_timeout'))",
                        "CREATE TABLE parted (id int PRIMARY KEY) PARTITION BY RANGE (id)",
                        "CREATE TABLE part PARTITION OF parted DEFAULT",
                        "CREATE TABLE eggs (id int REFERENCES part ON DELETE SET NULL)");
        String replace = "import --connection db --target-connection db --replace-rows -m 1 --target-table ";
        List<String> query = List.of("--query", "SELECT id FROM birds WHERE $CONDITIONS");

        shell.sqoop(replace + "kept", query);
        assertThat(both.query("SELECT DISTINCT waits FROM kept")).containsExactly("30s");

        both.execute("CREATE TABLE old.kept (id int REFERENCES public.kept ON DELETE CASCADE)");
        assertThatThrownBy(() -> shell.sqoop(replace + "kept", query)).hasMessageContaining("rows of old.kept,");
        assertThatThrownBy(() -> shell.sqoop(replace + "parted", query)).hasMessageContaining("rows of eggs,");
    }

    @Test
    @Tag("servers")
    void twoExportsThatReplaceOneTableUnderTwoNamesLeaveOneSetOfRows() throws IOException {
        TestDatabase to = connect("to", TestDatabase.Kind.POSTGRESQL)
                .execute("CREATE TABLE birds (id int, name text, slow text DEFAULT pg_sleep(1))");
        Files.writeString(directory.resolve("in"), "3,wren\n");

        Stream.of("birds", "public.birds")
                .map(table -> CompletableFuture.runAsync(
                        () -> shell.sqoop(
                                "export --connection to --columns id,name --replace-rows --export-dir in --table",
                                table),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(rows(to)).containsExactly("3|wren");
    }

    @Test
    void aSavedJobFollowsItsTargetConnection() {
        source(1, 2);
        TestDatabase to = connect("to", TestDatabase.Kind.H2);
        shell.sqoop("job --create pull --", COPY + INCREMENTAL);

        assertThatThrownBy(() -> change(store -> store.delete("to"))).hasMessageContaining("saved jobs use it: pull");
        change(store -> store.replace(
                store.get("to"),
                new NamedConnection(
                        "mart", store.get("to").registration(), store.get("to").access())));
        shell.sqoop("job --exec pull");
        assertThat(rows(to)).hasSize(2);
        assertThatThrownBy(() -> shell.sqoop("job --exec pull -- --where id>1"))
                .hasMessageContaining("could repeat its rows");

        change(store -> store.replace(
                store.get("mart"),
                store.get("mart").with(store.get("mart").registration().enabled(false))));
        assertThatThrownBy(() -> shell.sqoop("job --exec pull")).hasMessageContaining("mart is disabled");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "import --table t --target-table u | --target-table needs --target-connection",
                "import --table t --create-target-table | --create-target-table needs --target-connection",
                "import --target-connection to --table t --relaxed-isolation | --target-connection and --relaxed-isolation",
                "import --table t --replace-rows | --replace-rows needs --target-connection",
                "import --target-connection to --query $CONDITIONS -m 1 | --query needs --target-table",
                "import --target-connection to --table t --target-dir d | --target-connection and --target-dir",
                "import --target-connection to --table t --as-avrodatafile | --target-connection and --as-avrodatafile",
                "import --target-connection to --table t --null-string x | --target-connection and --null-string",
                "import --target-connection to --table t --replace-rows --merge-key id | --replace-rows and --merge-key",
                "import --target-connection to --table t --append --merge-key id | --append and --merge-key",
                "import --target-connection to --table t --replace-rows --incremental append --check-column id | --replace-rows and --incremental",
                "import --target-connection to --table t --incremental lastmodified --check-column at | needs --merge-key or --append",
                "import --target-connection absent --table t | There is no connection of that name",
                "job --create j -- import --target-connection absent --table t | There is no connection of that name",
                "export --table t --export-dir d --where id>1 | --where needs --replace-rows",
                "export --table t --export-dir d --replace-rows --where= | --where has an empty value",
                "export --table t --export-dir d --replace-rows --update-key id | --replace-rows and --update-key",
                "export --call p --export-dir d --replace-rows | --replace-rows and --call"
            })
    void refusesFlagsThatCannotWork(String command, String message) {
        assertThatThrownBy(() -> shell.sqoop(command, "--connect jdbc:h2:mem:")).hasMessageContaining(message);
    }
}
