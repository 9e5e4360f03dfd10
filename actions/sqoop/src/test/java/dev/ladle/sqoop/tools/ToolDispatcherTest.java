package dev.ladle.sqoop.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.sqoop.DataFiles;
import dev.ladle.sqoop.Shell;
import dev.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("servers")
class ToolDispatcherTest {
    @TempDir
    Path directory;

    private final TestDatabase database = TestDatabase.postgresql()
            .execute("CREATE TABLE t (id int PRIMARY KEY, name text)", "INSERT INTO t VALUES (1, 'a'), (2, NULL)");
    private Shell shell;

    @BeforeEach
    void open() {
        shell = new Shell(directory);
    }

    @AfterEach
    void close() {
        shell.close();
        database.close();
    }

    private String run(String tool, Object flags) {
        return shell.sqoop(tool, Shell.login(database), flags);
    }

    @Test
    void helpAndVersionLeaveTheMetastoreClosed() {
        assertThat(shell.sqoop("version")).startsWith("Sqoop 1.4.7\n");
        assertThat(shell.sqoop("help")).contains("import-all-tables").doesNotContain("mainframe");
        assertThat(shell.sqoop("export --help"))
                .isEqualTo(shell.sqoop("help export"))
                .contains("--update-key", "-m, --num-mappers", "--export-dir PATH")
                .doesNotContain("--split-by");
        assertThat(shell.sqoop("help import")).contains("Not supported (HBase): --hbase-table");
        assertThat(shell.home()).doesNotExist();
    }

    @Test
    void aBareIncrementalImportPrintsWhereToContinueAndKeepsACursorForItsDirectory() {
        String out = run("import", "--table t --incremental append --check-column id --last-value= --target-dir a/b/c");

        assertThat(out).endsWith("  --last-value 2\n");
        assertThat(shell.log()).contains("Retrieved 2 records.");
        assertThat(DataFiles.lines(directory.resolve("a/b/c"))).containsExactly("1,a", "2,null");
        assertThat(shell.jobs().cursors().names()).singleElement().asString().startsWith("inline/t/");
    }

    @Test
    void neverReplacesTheWorkingDirectory() throws IOException {
        Path kept = Files.writeString(directory.resolve("kept"), "");

        for (String target : List.of(".", "./", "..")) {
            assertThatThrownBy(() -> run("import", "--table t --delete-target-dir --target-dir " + target))
                    .hasMessageContaining("working directory");
        }
        assertThat(kept).exists();
    }

    @Test
    void aTablesNameAloneReplacesOnlyTheOutputOfAnImport() throws IOException {
        run("import", "--table t -m 1 --delete-target-dir");
        run("import", "--table t -m 1 --delete-target-dir");
        Path kept = Files.writeString(directory.resolve("t/notes.txt"), "");

        assertThatThrownBy(() -> run("import", "--table t -m 1 --delete-target-dir"))
                .hasMessageContaining("notes.txt, which does not look like a job's output");
        assertThat(kept).exists();
    }

    @Test
    void aTablesNameCannotLeadOutOfTheWarehouse() {
        database.execute("CREATE TABLE \"../up\" (id int)", "CREATE TABLE \"a:b c\" AS SELECT 7");

        assertThatThrownBy(() -> run("import-all-tables", "--warehouse-dir wh")).hasMessageContaining("../up");
        assertThat(DataFiles.names(directory))
                .allMatch(name -> name.startsWith("wh/t/") || name.startsWith("wh/a:b c/"));

        run("import-all-tables", "--warehouse-dir other --exclude-tables ../up,T,gone");
        assertThat(DataFiles.names(directory.resolve("other"))).containsExactly("a:b c/part-m-00000");
        assertThat(shell.log()).contains("names gone, which is no table");
    }

    @Test
    void directModeHonoursNullMarkers() {
        run("import", "--table t --direct --null-string NA -m 1");
        database.execute("DELETE FROM t");
        run("export", "--table t --direct --input-null-string NA --export-dir t");

        assertThat(DataFiles.lines(directory.resolve("t"))).containsExactly("1,a", "2,NA");
        assertThat(database.query("SELECT id FROM t WHERE name IS NULL")).containsExactly("2");
    }

    @Test
    void settingsComeFromConfFilesWithDefinitionsOverThem() throws IOException {
        Files.writeString(directory.resolve("site.xml"), """
                <configuration>
                  <property><name>mapreduce.output.basename</name><value>weak</value></property>
                  <property><name>mapreduce.output.fileoutputformat.compress</name><value>true</value></property>
                </configuration>""");

        run("import -Dmapreduce.output.basename=strong -conf site.xml", "--table t -m 1");

        assertThat(DataFiles.names(directory.resolve("t"))).containsExactly("strong-m-00000.gz");
        assertThatThrownBy(() -> run("import -libjars gone.jar", "--table t")).hasMessageContaining("gone.jar");
    }

    @Test
    void aJarFileGivesItsDelimitersToImportsAndExports() {
        run("codegen", "--table t --class-name shop.Item --fields-terminated-by | --bindir bin --outdir src");

        run("import", "--table t --jar-file bin/shop.Item.jar --class-name shop.Item");
        database.execute("DELETE FROM t");
        run("export", "--table t --jar-file bin/shop.Item.jar --class-name shop.Item --export-dir t");

        assertThat(DataFiles.lines(directory.resolve("t"))).containsExactly("1|a", "2|null");
        assertThat(database.query("SELECT * FROM t ORDER BY id")).containsExactly("1|a", "2|NULL");
    }

    @Test
    void evalRunsWhatNeedsNoTransactionAndUndoesAFailedScript() {
        run("eval", List.of("-e", "VACUUM t"));
        assertThatThrownBy(() -> run("eval", List.of("-e", "DELETE FROM t; SELECT 1 / 0")))
                .hasMessageContaining("division by zero");
        run("eval", List.of("-e", "WITH gone AS (DELETE FROM t WHERE id = 1 RETURNING id) SELECT * FROM gone"));

        assertThat(database.query("SELECT id FROM t")).containsExactly("2");
    }

    @Test
    void anAvroImportLeavesItsSchemaFile() {
        run("import", "--table t --as-avrodatafile --outdir generated");

        assertThat(directory.resolve("generated/t.avsc")).content().contains("\"columnName\":\"name\"");
    }

    @Test
    void refusesASettingThatWouldHaveChangedTheResult() {
        shell.set("sqoop.bigdecimal.format.string", "True").set("oraoop.import.partitions", "P1");

        assertThatThrownBy(() -> run("import", "--table t")).hasMessageContaining("setting oraoop.import.partitions");
        assertThat(DataFiles.names(directory)).isEmpty();
    }

    @Test
    void takesWhatUnsetVariablesLeaveBehind() {
        run("import", List.of("--table", "t", "", "--where", "", "--split-by", "", "--boundary-query", "", "--", ""));

        assertThat(DataFiles.lines(directory.resolve("t"))).containsExactly("1,a", "2,null");
    }

    @Test
    void ofTwoFormatsSqoopsChoiceWins() {
        run("import", "--table t -m 1 --as-sequencefile --as-textfile");

        assertThat(DataFiles.lines(directory.resolve("t"))).containsExactly("1,a", "2,null");
        assertThat(shell.log()).contains("--as-sequencefile has no effect beside --as-textfile");
    }

    @Test
    void namesAPastedCharacterInSqlButNotInALiteral() {
        run("eval", List.of("-e", "SELECT 'it\u2019s'"));
        assertThat(shell.log()).doesNotContain("pasted");

        assertThatThrownBy(() -> run("eval", List.of("-e", "SELECT\u00a01"))).hasMessageContaining("syntax error");
        assertThat(shell.log()).contains("--query holds a no-break space");
    }

    @Test
    void validatesAnImportOfPartOfATable() {
        run("import", "--table t --where id=1 --validate");
        run(
                "import",
                List.of("-e", "SELECT id FROM t WHERE id = 2 AND $CONDITIONS", "-m1", "--target-dir=q", "--validate"));

        assertThat(DataFiles.lines(directory)).containsExactly("1,a", "2");
    }

    @Test
    void mergesLastModifiedImportsInAvro() {
        database.execute("ALTER TABLE t ADD day date DEFAULT '2020-01-01'", "CREATE TABLE back (LIKE t)");
        String flags = "--table t --as-avrodatafile --incremental lastmodified --check-column day --merge-key id";

        run("import", flags);
        database.execute("UPDATE t SET name = 'b', day = '2021-01-01' WHERE id = 2");
        run("import", flags + " --last-value 2020-06-01");
        run("export", "--table back --export-dir t");

        assertThat(database.query("SELECT id, name FROM back ORDER BY id")).containsExactly("1|a", "2|b");
    }

    @Test
    void warnsOfFlagsThatDoNotDoWhatTheySeemTo() {
        run("import", "--table t --fields-terminated-by '\\t' --merge-key id --last-value 1");

        assertThat(shell.log()).contains("'\\t' counts as '", "--merge-key merges only", "--last-value has no effect");
    }
}
