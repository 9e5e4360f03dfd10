package dev.ladle.hive.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.application.Request;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunReport;
import dev.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Hive as the destination of the other tools, of saved jobs and of workflows. */
@Tag("servers")
class HiveToolsTest extends WithHive {
    @Test
    void importAllTablesAndCreateHiveTable() {
        try (TestDatabase shop = TestDatabase.mariadb()) {
            shop.execute(
                    "CREATE TABLE Items (id bigint unsigned, price decimal(5,2))",
                    "INSERT INTO Items VALUES (18446744073709551615, 1.10)",
                    "CREATE TABLE nothing (id int)",
                    "CREATE TABLE later (id int)");
            List<String> login = List.of(
                    "--connect",
                    shop.url(),
                    "--username",
                    shop.user(),
                    "--password",
                    shop.password(),
                    "--hs2-url",
                    hive.url().replace(hive.name(), "default"),
                    "--hive-database",
                    hive.name());

            sqoop(line("import-all-tables", login, "--hive-import --exclude-tables later"));
            sqoop(line(
                    "create-hive-table", login, "--table later --hive-partition-key day --map-column-hive id=bigint"));

            assertThat(hive.query("SELECT * FROM items")).containsExactly("18446744073709551615|1.10");
            assertThat(hive.query("SELECT * FROM nothing")).isEmpty();
            assertThat(hive.query("DESCRIBE later")).contains("id|bigint|", "day|string|");
            assertThatThrownBy(() -> sqoop(line("create-hive-table", login, "--table later --create-hive-table")))
                    .hasMessageContaining("already exists");
        }
    }

    @Test
    void allTablesGoOnPastOneThatFailsAndARetryAddsNoRowTwice() {
        source.execute(
                "CREATE SCHEMA pair",
                "CREATE TABLE pair.misfit AS SELECT 1 AS id",
                "CREATE TABLE pair.readable AS SELECT 2 AS id");
        hive.execute("CREATE VIEW misfit AS SELECT 0 AS id");
        String flags = "--hive-import -- --schema pair";

        refused("import-all-tables", flags).hasMessageContainingAll("Imported 1 of 2 tables", "misfit: ");
        assertThat(hive.query("SELECT * FROM readable")).containsExactly("2");

        hive.execute("DROP VIEW misfit");
        sqoop("import-all-tables", flags);
        assertThat(hive.query("SELECT * FROM misfit")).containsExactly("1");
        assertThat(hive.query("SELECT * FROM readable")).containsExactly("2");
    }

    @Test
    void aSavedJobGoesOnAndKeepsOtherRowsOutOfItsTable() {
        source.execute("CREATE TABLE saved (id int PRIMARY KEY)", "INSERT INTO saved VALUES (1), (3)");
        sqoop(
                "job --create saved -- import",
                "--table saved -m 1 --hive-import --incremental append --check-column id");

        sqoop(List.of("job", "--exec", "saved"));
        source.execute("INSERT INTO saved VALUES (2), (4)");
        sqoop(List.of("job", "--exec", "saved"));

        assertThatThrownBy(() -> sqoop(List.of("job", "--exec", "saved", "--", "--where", "id > 0")))
                .hasMessageContaining("could repeat its rows in the Hive table saved");
        assertThat(hive.query("SELECT * FROM saved")).containsExactly("1", "2", "3", "4");
    }

    @Test
    void aWorkflowsCursorIsTheTablesAndARerunRefillsOnlyWhatIsGone() throws IOException {
        source.execute("CREATE TABLE daily (id int PRIMARY KEY)", "INSERT INTO daily VALUES (1), (2)");
        String flags = "--table daily -m 1 --hive-import --incremental append --check-column id --last-value 0"
                + " --hive-partition-key day --hive-partition-value ";

        RunReport monday = succeeded(ladle.run(workflow(flags + "mon"), RunListener.SILENT));
        source.execute("INSERT INTO daily VALUES (3)");
        RunReport tuesday = succeeded(ladle.run(workflow(flags + "tue"), RunListener.SILENT));
        hive.execute("ALTER TABLE daily DROP PARTITION (day = 'tue')");
        source.execute("INSERT INTO daily VALUES (4)");
        succeeded(ladle.rerun(tuesday.id(), Rerun.ALL, RunListener.SILENT));
        succeeded(ladle.rerun(monday.id(), Rerun.ALL, RunListener.SILENT));
        assertThat(hive.query("SELECT * FROM daily")).containsExactly("1|mon", "2|mon", "3|tue");

        hive.execute("DROP TABLE daily");
        succeeded(ladle.run(workflow(flags + "wed"), RunListener.SILENT));
        assertThat(hive.query("SELECT id FROM daily")).containsExactly("1", "2", "3", "4");
    }

    @Test
    void aRerunDoesNotRepeatRowsThatHiveHasRewritten() throws IOException {
        source.execute("CREATE TABLE redone (id int PRIMARY KEY)", "INSERT INTO redone VALUES (1), (2)");
        RunReport run = succeeded(ladle.run(
                workflow("--table redone -m 1 --hive-import --incremental append --check-column id"),
                RunListener.SILENT));
        hive.execute("INSERT OVERWRITE TABLE redone SELECT * FROM redone");

        RunReport again = ladle.rerun(run.id(), Rerun.ALL, RunListener.SILENT);

        assertThat(again.steps().toString()).contains("could add them twice");
        assertThat(hive.query("SELECT * FROM redone")).containsExactly("1", "2");

        hive.execute("INSERT OVERWRITE TABLE redone SELECT * FROM redone WHERE id < 0");
        succeeded(ladle.rerun(run.id(), Rerun.ALL, RunListener.SILENT));
        assertThat(hive.query("SELECT * FROM redone")).containsExactly("1", "2");
    }

    @Test
    void aRerunBringsBackTheDroppedPartitionOfAnExternalTable() throws IOException {
        source.execute("CREATE TABLE outer_rows (id int PRIMARY KEY)", "INSERT INTO outer_rows VALUES (1), (2)");
        RunReport run = succeeded(ladle.run(
                workflow("--table outer_rows -m 1 --hive-import --incremental append --check-column id"
                        + " --hive-partition-key day --hive-partition-value mon --external-table-dir "
                        + directory.resolve("outer")),
                RunListener.SILENT));
        hive.execute("ALTER TABLE outer_rows DROP PARTITION (day = 'mon')");

        succeeded(ladle.rerun(run.id(), Rerun.ALL, RunListener.SILENT));

        assertThat(hive.query("SELECT * FROM outer_rows")).containsExactly("1|mon", "2|mon");
    }

    @Test
    void aWorkflowExportsAViewOfWhatItHasImported() throws IOException {
        source.execute(
                "CREATE TABLE viewed (id int PRIMARY KEY)",
                "INSERT INTO viewed VALUES (1), (2)",
                "CREATE TABLE doubled (id int)");
        hive.execute("CREATE TABLE viewed (id int)", "CREATE VIEW doubled AS SELECT 2 * id AS id FROM viewed");

        succeeded(ladle.run(
                workflow(List.of(
                        words("import", "--table viewed -m 1 --hive-import"),
                        words("export", "--table doubled --hcatalog-table doubled"))),
                RunListener.SILENT));

        assertThat(inSource("SELECT * FROM doubled")).containsExactly("2", "4");
    }

    @Test
    void anIncrementalOverwriteInAWorkflowKeepsAllAboveItsLastValue() throws IOException {
        source.execute("CREATE TABLE above (id int PRIMARY KEY)", "INSERT INTO above VALUES (1), (2)");
        Request request = workflow(
                "--table above -m 1 --hive-import --hive-overwrite --incremental append --check-column id --last-value 1");

        succeeded(ladle.run(request, RunListener.SILENT));
        source.execute("INSERT INTO above VALUES (3)");
        succeeded(ladle.run(request, RunListener.SILENT));

        assertThat(hive.query("SELECT * FROM above")).containsExactly("2", "3");
    }

    @Test
    void withoutHiveOrInARehearsalTheSourceIsNotEvenOpened() throws IOException {
        assertThatThrownBy(() -> sqoop(List.of("import", "--connect", "jdbc:none:", "--table", "t", "--hive-import")))
                .hasMessageContaining("ladle.hive.url");

        RunReport rehearsal = ladle.run(
                workflow("--table missing --hive-import").rehearsedIn(directory.resolve("trial")), RunListener.SILENT);

        assertThat(rehearsal.steps().toString()).contains("--live");
    }

    private static List<String> line(String tool, List<String> login, String flags) {
        return Stream.of(List.of(tool), login, List.of(flags.split(" ")))
                .flatMap(List::stream)
                .toList();
    }

    private static RunReport succeeded(RunReport report) {
        assertThat(report.succeeded()).as("%s", report.steps()).isTrue();
        return report;
    }

    private Request workflow(String flags) throws IOException {
        return workflow(List.of(words("import", flags)));
    }

    /** Runs the commands one after another. */
    private Request workflow(List<List<String>> commands) throws IOException {
        StringBuilder xml = new StringBuilder("<workflow-app xmlns='uri:oozie:workflow:1.0' name='w'><start to='n0'/>");
        Map<String, String> lines = new HashMap<>();
        for (int i = 0; i < commands.size(); i++) {
            lines.put("line" + i, String.join(" ", commands.get(i)));
            xml.append("""
                    <action name='n%1$d'><sqoop xmlns='uri:oozie:sqoop-action:1.0'><command>${line%1$d}</command></sqoop>
                    <ok to='n%2$d'/><error to='fail'/></action>""".formatted(i, i + 1));
        }
        xml.append("<kill name='fail'><message>failed</message></kill><end name='n" + commands.size() + "'/>");
        Path application = Files.createTempDirectory(directory, "app");
        Files.writeString(application.resolve("workflow.xml"), xml + "</workflow-app>");
        return Request.of(application, lines);
    }
}
