package dev.ladle.app.rerun;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.app.Bin;
import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestFiles;
import dev.ladle.testing.TestHadoop;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An eval, a saved incremental import and an export, night after night, on the real servers. */
class NightlyIT {
    private static final Path APP = Path.of("src/test/resources/nightly").toAbsolutePath();

    @TempDir
    Path directory;

    private Bin bin;
    private TestDatabase database;
    private String landing;

    @BeforeEach
    void useLocalDisk() {
        bin = new Bin(directory);
        landing = directory.resolve("landing").toString();
    }

    @AfterEach
    void thePasswordShowedNowhere() throws IOException {
        database.close();
        assertThat(bin.transcript()).doesNotContain(database.password());
        assertThat(TestFiles.holding(database.password(), directory)).isEmpty();
    }

    @OnDatabases
    void eachRowIsExportedOnceThroughFailuresAndReruns(TestDatabase.Kind kind) {
        setUp(kind);
        runFailAndRerun();
    }

    @Test
    void theSameHoldsOnMySqlWithConnectorJ() throws IOException {
        Path jar = Path.of("target/connector-j/mysql-connector-j.jar");
        Files.copy(jar, Files.createDirectories(bin.home().resolve("lib")).resolve(jar.getFileName()));
        setUp(TestDatabase.Kind.MYSQL);
        // This shows which driver is used, since only Connector/J takes a TLS option for one host.
        String url = database.url().replaceFirst("//(.*):(\\d+)/", "//(host=$1,port=$2,sslMode=REQUIRED)/");
        bin.sqoop("list-tables", "--connect", url, "--username", database.user(), "--password", database.password())
                .succeeded();
        runFailAndRerun();
    }

    @Test
    void theSameHoldsOnMySqlInYarnContainers() throws IOException {
        bin = bin.with("HADOOP_CONF_DIR", TestHadoop.siteFiles());
        landing = TestHadoop.newDirectory() + "/landing";
        setUp(TestDatabase.Kind.MYSQL);
        Bin.Result rerun = runFailAndRerun();
        for (String step : List.of("import", "export")) {
            assertThat(rerun.step(step).get("externalId").asText()).startsWith("application_");
        }
        assertThat(TestHadoop.filesHolding(database.password())).isEmpty();
    }

    /** Returns the last rerun. */
    private Bin.Result runFailAndRerun() {
        assertThat(run().succeeded().step("import").get("rows").asInt()).isEqualTo(3);

        database.execute("INSERT INTO orders VALUES (4, 'lid'), (5, NULL)");
        Bin.Result second = run().succeeded();
        assertThat(second.step("import").get("rows").asInt()).isEqualTo(2);
        assertThat(second.step("import").get("cursor").asText()).isEqualTo("5");

        database.execute("INSERT INTO orders VALUES (6, 'pan')", "ALTER TABLE orders RENAME TO away");
        Bin.Result failedImport = run().failed();
        assertThat(failedImport.step("import").get("message").asText()).contains("orders");
        assertThat(bin.inProcess("sqoop", "job", "--show", "pull").out()).contains("incremental.last.value = 5\n");

        database.execute("ALTER TABLE away RENAME TO orders", "ALTER TABLE report ADD CONSTRAINT small CHECK (id < 6)");
        String id = run().failed().json().get("id").asText();
        assertThat(bin.inProcess("show", id).out()).contains("small", "ladle rerun " + id);
        assertThat(bin.inProcess("logs", id, "export").out()).contains("small");

        database.execute("ALTER TABLE report DROP CONSTRAINT small");
        Bin.Result rerun = bin.ladle("rerun", id, "--json").succeeded();
        assertThat(Stream.of("eval", "import", "export")
                        .map(step -> rerun.step(step).get("attempt").asInt()))
                .containsExactly(1, 1, 2);
        assertThat(database.query("SELECT count(*) FROM audit")).containsExactly("4");
        assertExportedOnce();
        assertThat(bin.inProcess("runs", "--json").json().findValuesAsText("status"))
                .containsExactly("SUCCEEDED", "KILLED", "SUCCEEDED", "SUCCEEDED");
        return rerun;
    }

    @Test
    void mondaysRerunExportsMondaysRowsAfterTuesdayWipedThem() {
        setUp(TestDatabase.Kind.POSTGRESQL);
        database.execute("ALTER TABLE report ADD CONSTRAINT large CHECK (id > 3)");
        String monday = run().failed().json().get("id").asText();
        database.execute("ALTER TABLE report DROP CONSTRAINT large", "INSERT INTO orders VALUES (4, 'lid')");
        run().succeeded();
        database.execute("INSERT INTO orders VALUES (5, 'pan')");

        assertThat(bin.ladle("rerun", monday, "--json")
                        .succeeded()
                        .step("export")
                        .get("rows")
                        .asInt())
                .isEqualTo(3);
        var export = run().succeeded().step("export");
        assertThat(export.get("rows").asInt()).isOne();
        assertThat(export.at("/counters/dev.ladle.export/SUPERSEDED").asInt(-1)).isZero();
        assertExportedOnce();
    }

    @Test
    void aRehearsalLeavesCursorsFilesAndTablesAsTheyWere() {
        setUp(TestDatabase.Kind.POSTGRESQL);
        Path root = directory.resolve("trial");
        Bin.Result rehearsal = run("--local-root", root, "-Dstatement=SELECT 1").failed();

        assertThat(rehearsal.step("import").get("rows").asInt()).isEqualTo(3);
        assertThat(rehearsal.step("export").get("message").asText()).contains("--live");
        assertThat(root.resolve(landing.substring(1))).isNotEmptyDirectory();
        assertThat(Path.of(landing)).doesNotExist();
        assertThat(run("--local-root", root)
                        .failed()
                        .step("eval")
                        .get("message")
                        .asText())
                .contains("--live");
        assertThat(database.query("SELECT count(*) FROM report UNION ALL SELECT count(*) FROM audit"))
                .containsExactly("0", "0");
        run().succeeded();
        assertExportedOnce();
    }

    private void setUp(TestDatabase.Kind kind) {
        database = TestDatabase.create(kind);
        database.execute(
                "CREATE TABLE orders (id int PRIMARY KEY, item varchar(20))",
                "CREATE TABLE report (id int, item varchar(20))",
                "CREATE TABLE audit (n int)",
                "INSERT INTO orders VALUES (1, 'ladle'), (2, 'pot, large'), (3, 'null')");
        List<String> login =
                List.of("--connect", database.url(), "--username", database.user(), "--password", database.password());
        bin.inProcess(
                        "sqoop",
                        "job",
                        "--create",
                        "pull",
                        "--",
                        "import",
                        login,
                        "--table",
                        "orders",
                        "--incremental",
                        "append",
                        "--check-column",
                        "id",
                        "--target-dir",
                        landing)
                .succeeded();
        bin.inProcess(
                        "sqoop",
                        "job",
                        "--create",
                        "push",
                        "--",
                        "export",
                        login,
                        "--table",
                        "report",
                        "--export-dir",
                        landing)
                .succeeded();
    }

    private Bin.Result run(Object... more) {
        return bin.ladle(
                "run",
                APP,
                "--json",
                "-Durl=" + database.url(),
                "-Duser=" + database.user(),
                "-Dpassword=" + database.password(),
                "-Dlanding=" + landing,
                List.of(more));
    }

    private void assertExportedOnce() {
        assertThat(database.query("SELECT * FROM report ORDER BY id"))
                .isEqualTo(database.query("SELECT * FROM orders ORDER BY id"));
    }
}
