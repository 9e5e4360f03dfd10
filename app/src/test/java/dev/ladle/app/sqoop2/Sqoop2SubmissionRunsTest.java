package dev.ladle.app.sqoop2;

import static dev.ladle.app.sqoop2.FormsTest.assertRefused;
import static dev.ladle.app.sqoop2.StockClient.fill;
import static dev.ladle.app.sqoop2.StockClient.forms;
import static dev.ladle.app.sqoop2.StockClient.rowsRead;
import static org.apache.sqoop.model.MJob.Type.EXPORT;
import static org.apache.sqoop.model.MJob.Type.IMPORT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.app.server.TestServer;
import dev.ladle.testing.Eventually;
import dev.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.stream.Stream;
import org.apache.sqoop.model.MConnection;
import org.apache.sqoop.model.MJob;
import org.apache.sqoop.model.MSubmission;
import org.apache.sqoop.submission.SubmissionStatus;
import org.apache.sqoop.validation.Status;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs that the stock client starts, polls and stops. */
@Tag("servers")
class Sqoop2SubmissionRunsTest {
    private static final String TABLE = "table.tableName";
    private static final String OUTPUT = "output.outputDirectory";
    private static final String INPUT = "input.inputDirectory";

    @TempDir
    static Path directory;

    private static TestServer server;
    private static TestDatabase database;
    private static StockClient client;
    private static long shop;

    @BeforeAll
    static void start() {
        server = new TestServer(directory.resolve("a home"));
        database = TestDatabase.postgresql()
                .execute(
                        "CREATE TABLE numbers (id INT PRIMARY KEY)",
                        "INSERT INTO numbers SELECT generate_series(1, 20000)");
        client = new StockClient(server.address(), server.adminToken());
        shop = client.created(client.connection("shop", database));
    }

    @AfterAll
    static void stop() {
        server.close();
        database.close();
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, TEXT_FILE, NONE, 00002", "MARIADB, SEQUENCE_FILE, GZIP, 00002.seq"})
    void valuesSurviveAnImportAndAnExport(TestDatabase.Kind kind, String format, String codec, String lastFile)
            throws Exception {
        boolean postgres = kind == TestDatabase.Kind.POSTGRESQL;
        String columns = " (id INT PRIMARY KEY, name TEXT, price DECIMAL(30, 10), ratio FLOAT8, born DATE, "
                + (postgres ? "seen TIMESTAMP(6), photo BYTEA)" : "seen DATETIME(6), photo BLOB)");
        try (TestDatabase own = TestDatabase.create(kind)) {
            own.execute("CREATE TABLE birds" + columns, "CREATE TABLE copy" + columns);
            try (Connection connection = own.connect();
                    var insert = connection.prepareStatement("INSERT INTO birds VALUES"
                            + " (?, ?, 0.0000000001, 1e-300, '1500-03-01', '2024-02-29 13:14:15.000001', ?)")) {
                List<String> names = List.of("it's, \"é\" 雪", "null", "", "two\r\nlines", "C:\\", "\\',", " [1] ");
                for (int id = 0; id < names.size(); id++) {
                    insert.setInt(1, id);
                    insert.setString(2, names.get(id));
                    insert.setBytes(3, id == 0 ? new byte[0] : new byte[] {0, -128, '\'', (byte) id});
                    insert.execute();
                }
            }
            own.execute("INSERT INTO birds (id) VALUES (8)");
            long connection = client.created(client.connection(kind.name(), own));
            String files = directory.resolve(kind.name()).toString();
            MJob in = client.job(null, connection, IMPORT, TABLE, "birds", OUTPUT, files);
            fill(forms(in), "output.outputFormat", format, "output.compression", codec);
            fill(forms(in), "throttling.extractors", 2, "throttling.loaders", 3);

            assertThat(succeeded(client.created(in))).returns(8L, StockClient::rowsRead);
            succeeded(client.created(client.job(null, connection, EXPORT, TABLE, "copy", INPUT, files)));

            assertThat(parts(files)).hasSize(3).last().isEqualTo("part-m-" + lastFile);
            String select =
                    "SELECT id, name, price, ratio, born, seen, " + (postgres ? "photo" : "HEX(photo)") + " FROM ";
            assertThat(own.query(select + "copy ORDER BY id"))
                    .hasSize(8)
                    .isEqualTo(own.query(select + "birds ORDER BY id"));
        }
    }

    @Test
    void aQueryKeepsToItsBoundariesAndAPlainInsertLoadsIt() throws Exception {
        database.execute("CREATE SCHEMA other", "CREATE TABLE other.few (label TEXT, \"N\" INT, unused INT)");
        String files = directory.resolve("few").toString();
        MJob in = client.job("\"few\" & <some>", shop, IMPORT, OUTPUT, files, "table.partitionColumn", "id");
        fill(forms(in), "table.sql", "SELECT id, 'n' || id AS label, 0 AS unused FROM numbers WHERE ${CONDITIONS}");
        fill(forms(in), "table.boundaryQuery", "SELECT 5, 7", "table.columns", "id,label", "throttling.extractors", 1);
        MJob out = client.job(null, shop, EXPORT, INPUT, files);
        fill(forms(out), "table.sql", "insert into other.few(\"N\", label) values (?,?)");

        succeeded(client.created(in));
        assertThat(client.createJob(out)).isEqualTo(Status.ACCEPTABLE);
        succeeded(out.getPersistenceId());

        assertThat(Files.readAllLines(Path.of(files, "part-m-00000")))
                .containsExactlyInAnyOrder("5,'n5'", "6,'n6'", "7,'n7'");
        assertThat(database.query("SELECT label || \"N\" FROM other.few"))
                .containsExactlyInAnyOrder("n55", "n66", "n77");
    }

    @Test
    void aFailureHasItsTextAndTheHistoryHasEverySubmission() throws Exception {
        String files = directory.resolve("late").toString();
        long job = client.created(client.job("late", shop, IMPORT, TABLE, "late", OUTPUT, files));
        assertThat(client.getSubmissionStatus(job).getStatus()).isEqualTo(SubmissionStatus.NEVER_EXECUTED);
        assertRefused(() -> client.stopSubmission(job), "is not running");

        MSubmission failed = client.run(job);
        database.execute("CREATE TABLE late (id INT)");
        MSubmission second = succeeded(job);

        assertThat(failed.getStatus()).isEqualTo(SubmissionStatus.FAILED);
        assertThat(failed.getExceptionInfo()).contains("Cannot open the table late", "does not exist");
        assertThat(second.getProgress()).isEqualTo(1.0);
        assertThat(client.getSubmissionsForJob(job))
                .extracting(MSubmission::getExternalId)
                .containsExactly(second.getExternalId(), failed.getExternalId());
        assertThat(client.getSubmissions())
                .filteredOn(found -> found.getJobId() == job)
                .hasSize(2);

        client.enableJob(job, false);
        assertRefused(() -> client.startSubmission(job), "job " + job + " is disabled");
        client.enableJob(job, true);
        client.enableConnection(shop, false);
        assertRefused(() -> client.startSubmission(job), "shop is disabled");
        client.enableConnection(shop, true);
    }

    @Test
    void aRunningJobShowsProgressAndHoldsItsConnectionsOnlySession() throws Exception {
        MConnection narrow = client.connection("narrow", database);
        fill(forms(narrow), "security.maxConnections", 1);
        long connection = client.created(narrow);
        MJob job = client.job(
                "held", connection, IMPORT, OUTPUT, directory.resolve("first").toString());
        fill(
                forms(job),
                "throttling.extractors",
                1,
                "table.sql",
                "SELECT id, CASE WHEN id = 15000 THEN pg_advisory_xact_lock(7)::text END FROM numbers WHERE ${CONDITIONS}");
        long held = client.created(job);
        long next = client.created(client.job(
                "next",
                connection,
                IMPORT,
                TABLE,
                "numbers",
                OUTPUT,
                directory.resolve("next").toString()));
        succeeded(held);
        fill(forms(job), OUTPUT, directory.resolve("second").toString());
        assertThat(client.updateJob(job)).isEqualTo(Status.FINE);

        try (Connection rival = database.connect()) {
            rival.createStatement().execute("SELECT pg_advisory_lock(7)");
            client.startSubmission(held);
            Eventually.holds(
                    "rows have moved", () -> client.getSubmissionStatus(held).getProgress() > 0);
            MSubmission running = client.getSubmissionStatus(held);
            assertThat(running.getStatus()).isEqualTo(SubmissionStatus.RUNNING);
            assertThat(running.getProgress())
                    .isEqualTo(rowsRead(running) / 20000.0)
                    .isLessThan(0.75);
            assertRefused(() -> client.startSubmission(held), "is running as " + running.getExternalId());
            assertRefused(() -> client.deleteJob(held), "is running");

            String waiting = client.startSubmission(next).getExternalId();
            Eventually.holds("the next job waits", () -> log(waiting).contains("Waiting: other commands use"));
            assertThat(directory.resolve("next")).doesNotExist();
            client.stopSubmission(held);

            assertThat(client.awaitEnd(held).getStatus()).isEqualTo(SubmissionStatus.FAILED);
            assertThat(rowsRead(client.awaitEnd(next))).isEqualTo(20000);
            assertThat(directory.resolve("second")).doesNotExist();
        }
    }

    @Test
    void aSubmissionOutlivesARestart() throws Exception {
        Path home = directory.resolve("restarted");
        Path files = directory.resolve("resumed");
        long job;
        String run;
        try (Connection rival = database.connect();
                TestServer first = new TestServer(home)) {
            rival.createStatement().execute("SELECT pg_advisory_lock(8)");
            StockClient before = new StockClient(first.address(), first.adminToken());
            MJob held = before.job(
                    null, before.created(before.connection("shop", database)), IMPORT, OUTPUT, files.toString());
            fill(
                    forms(held),
                    "throttling.extractors",
                    1,
                    "table.sql",
                    "SELECT 1, pg_advisory_xact_lock(8)::text WHERE ${CONDITIONS}");
            job = before.created(held);
            run = before.startSubmission(job).getExternalId();
            Eventually.holds(
                    "it waits for the lock",
                    () -> !database.query(
                                    "SELECT 1 FROM pg_locks WHERE objid = 8 AND NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())")
                            .isEmpty());
        }

        try (TestServer second = new TestServer(home)) {
            assertThat(new StockClient(second.address(), second.adminToken()).awaitEnd(job))
                    .returns(SubmissionStatus.SUCCEEDED, MSubmission::getStatus)
                    .returns(run, MSubmission::getExternalId);
        }
        assertThat(files.resolve("part-m-00000")).hasContent("1,''");
    }

    private static String log(String run) throws IOException {
        var report = server.ladle().api().show(run);
        var file = report.steps().stream()
                .flatMap(step -> server.ladle().api().log(report, step).stream())
                .findFirst();
        return file.isPresent() ? Files.readString(file.get()) : "";
    }

    private static MSubmission succeeded(long job) throws Exception {
        MSubmission submission = client.run(job);
        assertThat(submission.getStatus()).as(submission.getExceptionInfo()).isEqualTo(SubmissionStatus.SUCCEEDED);
        return submission;
    }

    private static List<String> parts(String files) throws IOException {
        try (Stream<Path> all = Files.list(Path.of(files))) {
            return all.map(file -> file.getFileName().toString())
                    .filter(name -> name.startsWith("part-"))
                    .sorted()
                    .toList();
        }
    }
}
