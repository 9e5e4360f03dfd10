package dev.ladle.sqoop.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.Ladle;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunReport;
import dev.ladle.sqoop.DataFiles;
import dev.ladle.sqoop.Shell;
import dev.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The account may not read the tables a and c, of four, until a test lets it. */
@Tag("servers")
class AllTablesImportTest {
    @TempDir
    Path directory;

    private final TestDatabase database = TestDatabase.postgresql();
    private final String reader = database.name() + "_reader";
    private final List<String> login =
            List.of("--connect", database.url(), "--username", reader, "--password", "Reader-Secret-1");

    @BeforeEach
    void createTables() {
        for (String table : List.of("a", "b", "c", "d")) {
            database.execute("CREATE TABLE " + table + " AS SELECT 1 AS id");
        }
        database.execute(
                "CREATE ROLE " + reader + " LOGIN PASSWORD 'Reader-Secret-1'", "GRANT SELECT ON b, d TO " + reader);
    }

    @AfterEach
    void close() {
        database.execute("DROP OWNED BY " + reader, "DROP ROLE " + reader).close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCommandGoesOnPastFailuresAndItsRetryImportsOnlyWhatIsMissing(boolean saved) {
        try (Shell shell = new Shell(directory)) {
            shell.sqoop("job --create all -- import-all-tables", login, "--warehouse-dir wh");
            Runnable command = saved
                    ? () -> shell.sqoop("job --exec all")
                    : () -> shell.sqoop("import-all-tables", login, "--warehouse-dir wh");

            assertThatThrownBy(command::run)
                    .hasMessageContainingAll("Imported 2 of 4 tables", "\n  a: ", "\n  c: ", "permission denied");
            assertThat(directory.resolve("wh").toFile().list()).containsExactlyInAnyOrder("b", "d");

            mendAndAddRows();
            command.run();
            assertOnlyTheFailedTablesWereReadAgain();

            assertThatThrownBy(command::run)
                    .as("a new run, since the last has finished")
                    .hasMessageContainingAll("Imported 0 of 4 tables", "already exists");
        }
    }

    @Test
    void aPackageNameGivesEachTableItsOwnRecordClass() {
        try (Shell shell = new Shell(directory)) {
            shell.sqoop("import-all-tables", login, "--exclude-tables a,c --package-name shop --as-sequencefile");
        }

        assertThat(directory.resolve("b/part-m-00000"))
                .content(StandardCharsets.ISO_8859_1)
                .contains("shop.b");
    }

    @Test
    void tablesThatArrivedInAnotherFormatDoNotCountAsImported() {
        try (Shell shell = new Shell(directory)) {
            assertThatThrownBy(() -> shell.sqoop("import-all-tables", login, "--warehouse-dir wh"))
                    .hasMessageContaining("Imported 2 of 4 tables");
            mendAndAddRows();

            assertThatThrownBy(() -> shell.sqoop("import-all-tables", login, "--warehouse-dir wh --as-parquetfile"))
                    .hasMessageContainingAll("\n  b: ", "\n  d: ", "already exists");
        }
    }

    @Test
    void theNextNightsCommandIsNoRetry() {
        try (Shell shell = new Shell(directory)) {
            assertThatThrownBy(() -> shell.sqoop("import-all-tables", login, "--warehouse-dir wh"))
                    .hasMessageContaining("Imported 2 of 4 tables");
            mendAndAddRows();
            shell.skip(Duration.ofHours(24));

            assertThatThrownBy(() -> shell.sqoop("import-all-tables", login, "--warehouse-dir wh"))
                    .hasMessageContainingAll("\n  b: ", "\n  d: ", "already exists");
        }
    }

    @Test
    void aRetryMayAddSqoopsTypes() {
        try (Shell shell = new Shell(directory)) {
            String flags = "--warehouse-dir wh --as-parquetfile";
            assertThatThrownBy(() -> shell.sqoop("import-all-tables", login, flags))
                    .hasMessageContaining("Imported 2 of 4 tables");
            mendAndAddRows();

            shell.sqoop("import-all-tables", login, flags + " --sqoop-types");

            assertThat(directory.resolve("wh").toFile().list()).contains("a", "b", "c", "d");
        }
    }

    @Test
    void tablesThatArrivedFromAnotherSchemaDoNotCountAsImported() {
        try (Shell shell = new Shell(directory)) {
            Runnable command = () -> shell.sqoop("import-all-tables", login, "--warehouse-dir wh");
            assertThatThrownBy(command::run).hasMessageContaining("Imported 2 of 4 tables");
            database.execute(
                    "CREATE SCHEMA tenant",
                    "CREATE TABLE tenant.b AS SELECT 7 AS id",
                    "GRANT USAGE ON SCHEMA tenant TO " + reader,
                    "GRANT SELECT ON tenant.b TO " + reader,
                    "ALTER ROLE " + reader + " SET search_path = tenant");

            assertThatThrownBy(command::run).hasMessageContainingAll("Imported 0 of 1 tables", "already exists");
        }
    }

    @Test
    void anActionsRetryDoesNotPrepareAwayTheTablesThatArrived() throws IOException {
        Path stale = Files.createDirectories(directory.resolve("wh/b/yesterday"));
        try (Ladle ladle = Ladle.open(directory.resolve("home"), Map.of(), Clock.systemUTC(), List.of())) {
            RunReport failed = ladle.run(workflow(directory.resolve("wh").toString()), Map.of());
            assertThat(failed.run().error().orElseThrow()).contains("Imported 2 of 4 tables");
            assertThat(stale).doesNotExist();

            mendAndAddRows();
            RunReport rerun = ladle.rerun(failed.run().id(), Rerun.FAILED, RunListener.SILENT);

            assertThat(rerun.succeeded()).isTrue();
            assertOnlyTheFailedTablesWereReadAgain();
        }
    }

    @Test
    void noTableIsImportedIfPrepareFails() throws IOException {
        try (Ladle ladle = Ladle.open(directory.resolve("home"), Map.of(), Clock.systemUTC(), List.of())) {
            RunReport failed = ladle.run(workflow(directory.resolve("home").toString()), Map.of());

            assertThat(failed.run().error().orElseThrow()).contains("refusing to delete");
            assertThat(directory.resolve("wh/d")).doesNotExist();
        }
    }

    private Path workflow(String deleted) throws IOException {
        return Files.writeString(
                Files.createDirectories(directory.resolve("app")).resolve("workflow.xml"),
                """
                <workflow-app xmlns='uri:oozie:workflow:1.0' name='w'><start to='all'/>
                <action name='all'><sqoop xmlns='uri:oozie:sqoop-action:1.0'><prepare><delete path='%s'/></prepare>
                <command>import-all-tables %s --warehouse-dir %s</command></sqoop><ok to='end'/><error to='fail'/></action>
                <kill name='fail'><message>${wf:errorMessage('all')}</message></kill><end name='end'/></workflow-app>
                """.formatted(deleted, String.join(" ", login), directory.resolve("wh")));
    }

    private void mendAndAddRows() {
        database.execute(
                "GRANT SELECT ON a, c TO " + reader,
                "INSERT INTO a VALUES (2)",
                "INSERT INTO b VALUES (2)",
                "INSERT INTO c VALUES (2)",
                "INSERT INTO d VALUES (2)");
    }

    private void assertOnlyTheFailedTablesWereReadAgain() {
        assertThat(List.of("a", "b", "c", "d"))
                .map(table ->
                        String.join(",", DataFiles.lines(directory.resolve("wh").resolve(table))))
                .containsExactly("1,2", "1", "1,2", "1");
    }
}
