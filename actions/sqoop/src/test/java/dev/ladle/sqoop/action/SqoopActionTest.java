package dev.ladle.sqoop.action;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.engine.Ladle;
import dev.ladle.engine.application.Request;
import dev.ladle.engine.run.Rerun;
import dev.ladle.engine.run.RunListener;
import dev.ladle.engine.run.RunReport;
import dev.ladle.engine.run.Step;
import dev.ladle.metastore.runs.RunStatus;
import dev.ladle.sqoop.DataFiles;
import dev.ladle.sqoop.Shell;
import dev.ladle.sqoop.api.DatabaseLogin;
import dev.ladle.sqoop.api.TransferClient;
import dev.ladle.testing.Eventually;
import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs sqoop actions in real workflows. */
@Tag("servers")
class SqoopActionTest {
    @TempDir
    Path directory;

    private final TestDatabase database = TestDatabase.postgresql()
            .execute(
                    "CREATE TABLE t (id int PRIMARY KEY)",
                    "INSERT INTO t VALUES (1), (2)",
                    "CREATE TABLE copy (id int)");
    private Ladle ladle;

    @BeforeEach
    void open() {
        ladle = Ladle.open(directory.resolve(".ladle"), Map.of(), Clock.systemUTC(), List.of());
    }

    @AfterEach
    void close() {
        ladle.close();
        database.close();
    }

    private static String command(String text) {
        return "<command>" + text + "</command>";
    }

    /** A chain of actions named a1, a2 and so on. */
    private Request workflow(String... bodies) throws IOException {
        StringBuilder xml = new StringBuilder("<workflow-app xmlns='uri:oozie:workflow:1.0' name='w'><start to='a1'/>");
        for (int number = 1; number <= bodies.length; number++) {
            xml.append(
                    "<action name='a%d'><sqoop xmlns='uri:oozie:sqoop-action:1.0'>%s</sqoop><ok to='a%d'/><error to='fail'/></action>"
                            .formatted(number, bodies[number - 1], number + 1));
        }
        xml.append("<kill name='fail'><message>${wf:errorMessage(wf:lastErrorNode())}</message></kill>")
                .append("<end name='a" + (bodies.length + 1) + "'/></workflow-app>");
        Path application = Files.createDirectories(directory.resolve("app"));
        Files.writeString(application.resolve("workflow.xml"), xml);
        return Request.of(
                application,
                Map.of(
                        "login",
                        String.join(" ", Shell.login(database)),
                        "out",
                        directory.resolve("out").toString()));
    }

    private RunReport run(Request request) {
        return ladle.run(request, RunListener.SILENT);
    }

    private RunReport succeed(Request request) {
        RunReport report = run(request);
        assertThat(report.succeeded()).as("%s", report.steps()).isTrue();
        return report;
    }

    private static Step step(RunReport report, String name) {
        return report.steps().stream()
                .filter(step -> step.name().equals(name))
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    @Test
    void anExportCountsWhatBecameOfItsRecords() throws IOException {
        Path input = Files.writeString(directory.resolve("records"), "1\n7\n7\n7\n8\n9\n");

        Step export = step(
                succeed(workflow(command(
                        "export ${login} --table t --update-key id --update-mode allowinsert --export-dir " + input))),
                "a1");

        assertThat(export.counters().get("dev.ladle.export"))
                .isEqualTo(Map.of("INSERTED", 3L, "UPDATED", 1L, "SUPERSEDED", 2L));
    }

    @Test
    void anInlineImportKeepsACursorAndServesCounters() throws IOException {
        Request request = workflow(
                command("sqoop import ${login} --table t --incremental append --check-column id --target-dir ${out}"),
                command(
                        "eval ${login} -e \"INSERT INTO copy VALUES (${hadoop:counters('a1')[RECORDS][MAP_OUT]}),"
                                + " (${hadoop:counters('a1')['org.apache.hadoop.mapreduce.TaskCounter']['MAP_INPUT_RECORDS']})\""));

        succeed(request);
        database.execute("INSERT INTO t VALUES (3)");
        Step second = step(succeed(request), "a1");
        succeed(request);

        assertThat(second.rows()).hasValue(1);
        assertThat(second.cursor()).contains("3");
        assertThat(DataFiles.lines(directory.resolve("out"))).containsExactly("1", "2", "3");
        assertThat(database.query("SELECT id FROM copy ORDER BY id")).containsExactly("0", "0", "1", "1", "2", "2");
    }

    @Test
    void aSingleRowBecomesActionDataAndTheTableGoesToTheLog() throws IOException {
        RunReport report = succeed(workflow(
                command("eval ${login} -e 'SELECT max(id) AS \"Top\" FROM t'"),
                command("eval ${login} -e \"INSERT INTO copy VALUES (${wf:actionData('a1')['Top']}),"
                        + " (${wf:actionData('a1')['top']}), (${hadoop:counters('a1')[RECORDS][MAP_OUT]})\"")));

        assertThat(database.query("SELECT id FROM copy")).containsExactly("2", "2", "0");
        assertThat(Files.readString(ladle.log(report, step(report, "a1")).orElseThrow()))
                .contains("| Top ")
                .doesNotContain(database.password());
    }

    @Test
    void runsAJobThatAShellCreatedAndRedoesItsBatchForALateRerun() throws IOException {
        ladle.close();
        try (Shell shell = new Shell(directory)) {
            shell.sqoop(
                    "job --create j -- import",
                    Shell.login(database),
                    "--table t --incremental append --check-column id --target-dir",
                    directory.resolve("out"));
        }
        open();
        Request nightly = workflow(
                "<prepare><delete path='${out}'/></prepare>" + command("job --exec j"),
                command("export ${login} --table later --export-dir ${out}"));

        RunReport monday = run(nightly);
        database.execute("CREATE TABLE later (id int)", "INSERT INTO t VALUES (3)");
        succeed(nightly);
        assertThat(database.query("SELECT id FROM later")).containsExactly("3");
        RunReport again = ladle.rerun(monday.id(), Rerun.FAILED, RunListener.SILENT);

        assertThat(monday.succeeded()).isFalse();
        assertThat(again.succeeded()).as("%s", again.steps()).isTrue();
        assertThat(database.query("SELECT id FROM later ORDER BY id")).containsExactly("1", "2", "3");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRerunTellsWhichRunRemovedItsBatch(boolean itsOwn) throws IOException {
        String wipe = "<prepare><delete path='${out}'/></prepare>";
        String pull = command("job --exec j");
        String pass = command("eval ${login} -e 'SELECT 1'");
        String gate = command("eval ${login} -e 'SELECT * FROM gate'");
        succeed(
                workflow(
                        command(
                                "job --create j -- import ${login} --table t --incremental append --check-column id --target-dir ${out}")));
        RunReport monday = run(workflow(pull, (itsOwn ? wipe : "") + pass, gate));
        database.execute("INSERT INTO t VALUES (3)", "CREATE TABLE gate (id int)");
        succeed(workflow(wipe + pass, pull));
        workflow(pull, pass, gate);

        assertThat(monday.succeeded()).isFalse();
        assertThat(ladle.rerun(monday.id(), Rerun.FAILED, RunListener.SILENT).succeeded())
                .isTrue();
        assertThat(DataFiles.lines(directory.resolve("out")))
                .containsExactlyInAnyOrderElementsOf(itsOwn ? List.of("3") : List.of("1", "2", "3"));
    }

    @Test
    void wrongArgumentsFailBeforePrepareDeletesAnything() throws IOException {
        Path kept = Files.writeString(
                Files.createDirectories(directory.resolve("out")).resolve("kept"), "");

        RunReport report = run(workflow("<prepare><delete path='${out}'/></prepare>"
                + command("import ${login} --table t --target-dir ${out} --hbase-table h")));

        assertThat(step(report, "a1").message().orElseThrow())
                .containsPattern("workflow.xml:1:\\d+: Ladle does not support --hbase-table");
        assertThat(kept).exists();
    }

    @Test
    void aMergeWithoutItsRecordClassFailsBeforePrepareDeletesAnything() throws IOException {
        Path kept = Files.writeString(
                Files.createDirectories(directory.resolve("out")).resolve("kept"), "");
        Path input = Files.createDirectories(directory.resolve("input"));
        Files.writeString(input.resolve("part-m-00000"), "1\n");

        RunReport report = run(workflow("<prepare><delete path='${out}'/></prepare>"
                + command("merge --onto " + input + " --new-data " + input
                        + " --target-dir ${out} --merge-key id --jar-file mistyped.jar --class-name T")));

        assertThat(step(report, "a1").message().orElseThrow()).contains("No import has recorded");
        assertThat(kept).exists();
    }

    @Test
    void anEmptyExpressionDoesNotWidenTheDirectoryThatIsReplaced() throws IOException {
        Path kept = Files.writeString(
                Files.createDirectories(directory.resolve("out/day=1")).resolve("part-m-00000"), "");

        RunReport report = run(workflow(
                command("import ${login} --table t -m 1 --delete-target-dir --target-dir ${out}/${wf:conf('day')}")));

        assertThat(kept).exists();
        assertThat(step(report, "a1").message().orElseThrow()).contains("whose value is empty");
    }

    @Test
    void readsAPasswordFileThatTheActionFetched() throws IOException {
        Request request = workflow(
                command("list-tables --password-file pw --connect " + database.url() + " --username " + database.user())
                        + "<file>pw</file>");
        Files.writeString(directory.resolve("app/pw"), database.password());

        RunReport report = succeed(request);

        assertThat(ladle.log(report, step(report, "a1")).orElseThrow())
                .content()
                .contains("copy");
    }

    @OnDatabases
    void killingARunStopsItsStatementInTheServer(TestDatabase.Kind kind) throws Exception {
        boolean postgres = kind == TestDatabase.Kind.POSTGRESQL;
        try (TestDatabase slow = TestDatabase.create(kind).execute("CREATE TABLE t (id int)")) {
            String insert =
                    "INSERT INTO t SELECT 1 FROM (SELECT " + (postgres ? "pg_sleep" : "sleep") + "(600) AS s) x";
            String running = postgres
                    ? "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'INSERT%'"
                    : "SELECT 1 FROM information_schema.processlist WHERE db = database() AND info LIKE 'INSERT%'";
            Request request = workflow(command("eval " + String.join(" ", Shell.login(slow)) + " -e '" + insert + "'"));
            CompletableFuture<RunReport> report = CompletableFuture.supplyAsync(() -> run(request));
            Eventually.holds("the statement runs", () -> !slow.query(running).isEmpty());

            ladle.stop();

            assertThat(report.get().status()).isEqualTo(RunStatus.KILLED);
            Eventually.holds(
                    "the statement has ended", () -> slow.query(running).isEmpty());
            assertThat(slow.query("SELECT * FROM t")).isEmpty();
        }
    }

    @Test
    void readsAnOptionsFileThatTheActionFetched() throws IOException {
        Request request = workflow(
                command("--options-file login.txt --table t --target-dir ${out}") + "<file>conf/a#login.txt</file>");
        Files.writeString(
                Files.createDirectories(directory.resolve("app/conf")).resolve("a"),
                "import\n" + String.join("\n", Shell.login(database)));

        succeed(request);

        assertThat(DataFiles.lines(directory.resolve("out"))).containsExactly("1", "2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "export ${login} --table copy --export-dir /landing",
                "eval ${login} -e 'INSERT INTO copy VALUES (1)'",
                "eval --connect jdbc:h2:./../outside -e 'CREATE TABLE x (id int)'"
            })
    void aRehearsalReadsButWritesOnlyToItsOwnFilesAndDatabases(String write) throws IOException {
        Path root = directory.resolve("root");

        RunReport report = run(workflow(
                        command("import ${login} --table t --target-dir hdfs://namenode/landing"),
                        command("eval ${login} -e 'SELECT count(*) FROM t'"),
                        command("eval --connect jdbc:h2:./scratch -e 'CREATE TABLE x (id int)'"),
                        command(write))
                .rehearsedIn(root));

        assertThat(step(report, "a2").rows()).hasValue(1);
        assertThat(step(report, "a3").rows()).isEmpty();
        assertThat(step(report, "a4").message().orElseThrow()).contains("--live");
        assertThat(DataFiles.lines(root.resolve("landing"))).containsExactly("1", "2");
        assertThat(database.query("SELECT id FROM copy")).isEmpty();
    }

    @Test
    void aWorkflowCopiesEachRowOnceAndASandboxRunCopiesNone() throws IOException {
        TransferClient.of(ladle)
                .saveConnection(
                        "mart",
                        DatabaseLogin.url(database.url()).user(database.user()).password(database.password()));
        Request copy = workflow(command("import ${login} --table t --target-connection mart --target-table copy"
                + " --incremental append --check-column id"));

        assertThat(step(run(copy.rehearsedIn(directory.resolve("root"))), "a1")
                        .message()
                        .orElseThrow())
                .contains("--live");
        assertThat(database.query("SELECT id FROM copy")).isEmpty();
        succeed(copy);
        database.execute("INSERT INTO t VALUES (3)");

        assertThat(step(succeed(copy), "a1").rows()).hasValue(1);
        assertThat(database.query("SELECT id FROM copy")).containsExactlyInAnyOrder("1", "2", "3");
    }
}
