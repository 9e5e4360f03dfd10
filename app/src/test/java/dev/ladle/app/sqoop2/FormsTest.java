package dev.ladle.app.sqoop2;

import static dev.ladle.app.sqoop2.StockClient.fill;
import static dev.ladle.app.sqoop2.StockClient.forms;
import static dev.ladle.app.sqoop2.StockClient.messages;
import static dev.ladle.app.sqoop2.StockClient.values;
import static org.apache.sqoop.model.MJob.Type.EXPORT;
import static org.apache.sqoop.model.MJob.Type.IMPORT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.ladle.app.access.AuthenticatedCaller;
import dev.ladle.app.server.TestServer;
import dev.ladle.engine.task.Monitor;
import dev.ladle.metastore.access.AuditEntry;
import dev.ladle.metastore.access.TokenRole;
import dev.ladle.metastore.jobs.SavedJobName;
import dev.ladle.sqoop.connections.ConnectionProfile;
import dev.ladle.sqoop.connections.NamedConnectionStore;
import dev.ladle.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ResourceBundle;
import java.util.stream.Stream;
import org.apache.sqoop.client.SqoopClient;
import org.apache.sqoop.common.SqoopException;
import org.apache.sqoop.model.MConnection;
import org.apache.sqoop.model.MForm;
import org.apache.sqoop.model.MFramework;
import org.apache.sqoop.model.MJob;
import org.apache.sqoop.validation.Status;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Connections and jobs, as the stock client makes and reads them. */
@Tag("servers")
class FormsTest {
    private static final String URL = "connection.connectionString";
    private static final String DRIVER = "connection.jdbcDriver";
    private static final String PROPERTIES = "connection.jdbcProperties";
    private static final String TABLE = "table.tableName";
    private static final String SQL = "table.sql";
    private static final String OUTPUT = "output.outputDirectory";
    private static final String INPUT = "input.inputDirectory";

    @TempDir
    static Path home;

    private static TestServer server;
    private static TestDatabase database;
    private static StockClient client;
    private static long shop;

    @BeforeAll
    static void start() {
        server = new TestServer(home);
        database = TestDatabase.postgresql();
        client = new StockClient(server.address(), server.adminToken());
        shop = client.created(client.connection("shop", database));
    }

    @AfterAll
    static void stop() {
        server.close();
        database.close();
    }

    @Test
    void everyFormAndInputHasALabelAndHelp() {
        assertThat(client.getConnectors()).hasSize(1);
        assertLabelled(client.getConnector(1), client.getResourceBundle(1));
        assertLabelled(client.getFramework(), client.getFrameworkResourceBundle());
        assertRefused(() -> new StockClient(server.address(), server.adminToken()).getConnector(2), "no connector 2");
    }

    @Test
    void passwordsNeverComeBackAndOutliveAnUpdate() {
        MConnection made = client.connection("secrets", database);
        String url = database.url() + "?sslpassword=in-the-URL-1";
        fill(forms(made), URL, url, PROPERTIES, Map.of("sslpassword", "a-property-2", "ApplicationName", "a=b & é"));
        long id = client.created(made);

        MConnection read = client.getConnection(id);
        assertThat(values(forms(read)))
                .doesNotContainKey("connection.password")
                .containsEntry(URL, database.url() + "?sslpassword=****")
                .containsEntry(PROPERTIES, Map.of("sslpassword", "****", "ApplicationName", "a=b & é"));
        assertThat(read.getCreationUser()).isEqualTo("admin");

        fill(forms(read), "security.maxConnections", 7);
        assertThat(client.updateConnection(read)).isEqualTo(Status.FINE);
        assertThat(stored("secrets"))
                .returns(url, ConnectionProfile::url)
                .returns(Optional.of(database.password()), ConnectionProfile::password)
                .returns("a-property-2", access -> access.parameters().get("sslpassword"))
                .returns(7, access -> access.limit().orElseThrow());

        fill(forms(read), URL, database.url() + "?ssl=false&sslpassword=****");
        assertThat(client.updateConnection(read)).isEqualTo(Status.UNACCEPTABLE);
        assertThat(messages(forms(read)).get(URL)).contains("Give the password");
        assertThat(stored("secrets").url()).isEqualTo(url);
    }

    @Test
    void storedPasswordsDoNotFollowAConnectionToAnotherAddress() {
        MConnection made = client.connection("moving", database);
        fill(forms(made), PROPERTIES, Map.of("sslpassword", "a-property-2"));
        long id = client.created(made);
        ConnectionProfile first = stored("moving");
        String moved = database.url() + "?ApplicationName=moved";

        Map.of(URL, moved, DRIVER, "org.h2.Driver", PROPERTIES, Map.of("sslpassword", "****", "ssl", "false"))
                .forEach((input, value) -> {
                    MConnection read = client.getConnection(id);
                    fill(forms(read), input, value);
                    assertThat(client.updateConnection(read)).isEqualTo(Status.UNACCEPTABLE);
                    assertThat(messages(forms(read)).get("connection.password")).contains("Give the password again");
                    assertThat(messages(forms(read)).get(PROPERTIES)).contains("in place of a password");
                });
        assertThat(stored("moving")).isEqualTo(first);

        MConnection read = client.getConnection(id);
        fill(forms(read), URL, moved, "connection.password", database.password(), PROPERTIES, first.parameters());
        assertThat(client.updateConnection(read)).isEqualTo(Status.FINE);
        assertThat(stored("moving").url()).isEqualTo(moved);
    }

    @Test
    void aWrongLoginIsAcceptableAndAWrongFormIsNot() {
        MConnection wrongLogin = client.connection("wrong login", database);
        fill(forms(wrongLogin), "connection.password", "not-the-Pa55word");
        assertThat(client.createConnection(wrongLogin)).isEqualTo(Status.ACCEPTABLE);
        assertThat(messages(forms(wrongLogin)).get("connection"))
                .contains("ACCEPTABLE", "authentication failed")
                .doesNotContain("not-the-Pa55word");
        assertThat(client.getConnection(wrongLogin.getPersistenceId()).getName())
                .isEqualTo("wrong login");

        int before = client.getConnections().size();
        assertUnacceptable(client.connection("empty"), DRIVER, URL);
        assertUnacceptable(client.connection("driver", DRIVER, "no.such.Driver", URL, database.url()), DRIVER);
        assertUnacceptable(
                client.connection("url", DRIVER, "org.h2.Driver", URL, "h2:mem", "security.maxConnections", 0),
                URL,
                "security.maxConnections");
        assertUnacceptable(client.connection("shop", database), "connection");
        assertUnacceptable(client.connection("${name}", database), "connection");
        assertThat(client.getConnections()).hasSize(before);
    }

    static Stream<Arguments> wrongJobs() {
        String query = "SELECT * FROM t WHERE ${CONDITIONS}";
        return Stream.of(
                arguments(IMPORT, List.of(OUTPUT, "o"), TABLE, "Name a table"),
                arguments(IMPORT, List.of(TABLE, "t", OUTPUT, " "), OUTPUT, "Name the directory"),
                arguments(IMPORT, List.of(TABLE, "t", SQL, query, OUTPUT, "o"), SQL, "not both"),
                arguments(IMPORT, List.of(SQL, "SELECT $CONDITIONS", OUTPUT, "o"), SQL, "${CONDITIONS}"),
                arguments(IMPORT, List.of(SQL, query, OUTPUT, "o"), "table.partitionColumn", "needs a column"),
                arguments(IMPORT, List.of(SQL, query, "table.schemaName", "s"), "table.schemaName", "in the query"),
                arguments(IMPORT, List.of(TABLE, "t".repeat(256)), TABLE, "at most 255 characters"),
                arguments(IMPORT, List.of("throttling.extractors", 0), "throttling.extractors", "from 1"),
                arguments(EXPORT, List.of("throttling.loaders", 10_001), "throttling.loaders", "up to 10000"),
                arguments(EXPORT, List.of(TABLE, "t"), INPUT, "Name the directory"),
                arguments(EXPORT, List.of("table.clearStageTable", true), "table.clearStageTable", "no stage table"),
                arguments(EXPORT, List.of(SQL, "UPDATE t SET a = ?"), SQL, "INSERT INTO table"),
                arguments(EXPORT, List.of(SQL, "INSERT INTO t VALUES (?, 1)"), SQL, "INSERT INTO table"),
                arguments(EXPORT, List.of(SQL, "INSERT INTO t (a, b) VALUES (?)"), SQL, "one ? for each"));
    }

    @ParameterizedTest
    @MethodSource("wrongJobs")
    void theInputAtFaultGetsTheMessage(MJob.Type type, List<Object> inputs, String place, String message) {
        MJob job = client.job("wrong", shop, type, inputs.toArray());

        assertThat(client.createJob(job)).isEqualTo(Status.UNACCEPTABLE);
        assertThat(messages(forms(job)).get(place)).startsWith("UNACCEPTABLE").contains(message);
        assertThat(client.getJobs()).extracting(MJob::getName).doesNotContain("wrong");
    }

    @Test
    void aJobReadsBackAsItWasSent() {
        MJob in = client.job("--in \"é\" <a>", shop, IMPORT, OUTPUT, "/o 1", "output.storageType", "HDFS");
        fill(forms(in), SQL, "SELECT '%+\"é\"\n' FROM \"t\" WHERE ${CONDITIONS}", "table.columns", "\"a\",\"b\"");
        fill(forms(in), "table.partitionColumn", "a", "table.partitionColumnNull", true);
        fill(forms(in), "table.boundaryQuery", "SELECT 1, 9", "throttling.extractors", 2, "throttling.loaders", 3);
        fill(forms(in), "output.outputFormat", "SEQUENCE_FILE", "output.compression", "GZIP");
        MJob out = client.job(null, shop, EXPORT, TABLE, "t", INPUT, "/i", "table.schemaName", "s");
        fill(forms(out), "table.stageTableName", "stage", "table.clearStageTable", false, "throttling.loaders", 2);

        for (MJob sent : List.of(in, out)) {
            MJob read = client.getJob(client.created(sent));
            assertThat(values(forms(read))).isEqualTo(values(forms(sent)));
            assertThat(read)
                    .returns(sent.getType(), MJob::getType)
                    .returns(shop, MJob::getConnectionId)
                    .returns(sent == in ? in.getName() : "job-" + out.getPersistenceId(), MJob::getName);
        }
    }

    @Test
    void numbersOutliveNamesAndAreNotUsedAgain() {
        MConnection connection = client.connection("first", database);
        long xid = client.created(connection);
        MJob job = client.job("mine", xid, IMPORT, TABLE, "t", OUTPUT, "o");
        long jid = client.created(job);
        assertThat(client.createJob(client.job("mine", xid, IMPORT, TABLE, "u", OUTPUT, "p")))
                .isEqualTo(Status.UNACCEPTABLE);

        connection.setName("second");
        job.setName("ours");
        fill(forms(job), TABLE, "v");
        assertThat(client.updateConnection(connection)).isEqualTo(Status.FINE);
        assertThat(client.getJob(jid).getConnectionId()).isEqualTo(xid);
        assertThat(client.updateJob(job)).isEqualTo(Status.FINE);
        assertThat(values(forms(client.getJob(jid)))).containsEntry(TABLE, "v");
        assertThat(server.ladle().installation().jobs().names(""))
                .contains("ours")
                .doesNotContain("mine");

        assertRefused(() -> client.deleteConnection(xid), "saved jobs use it: ours");
        client.deleteJob(jid);
        client.deleteConnection(xid);
        assertRefused(() -> client.getJob(jid), "no job " + jid);
        assertRefused(() -> client.createJob(job), "no connection " + xid);
        assertThat(client.created(client.connection("second", database))).isGreaterThan(xid);
        assertThat(server.services().audit().of("job ours", 9))
                .extracting(AuditEntry::action)
                .containsExactly("delete", "update");
    }

    @Test
    void aJobThatIsDeletedElsewhereLosesItsNumber() {
        long old = client.created(client.job("gone", shop, IMPORT, TABLE, "t", OUTPUT, "o"));
        server.ladle().installation().jobs().delete(new SavedJobName("", "gone"));
        long fresh = client.created(client.job("gone", shop, IMPORT, TABLE, "t", OUTPUT, "o"));

        assertThat(client.getJobs())
                .extracting(MJob::getPersistenceId)
                .contains(fresh)
                .doesNotContain(old);
    }

    @Test
    void aRefusalReachesTheClientWithoutItsToken() {
        String token = server.services().tokens().create("viewer", TokenRole.READER);
        StockClient viewer = new StockClient(server.address(), token);

        assertThat(viewer.getConnection(shop).getName()).isEqualTo("shop");
        assertRefused(() -> viewer.deleteConnection(shop), "the token viewer is read-only");
        assertRefused(new StockClient(server.address(), token + "0")::getJobs, "/sqoop/TOKEN/");
        assertRefused(new SqoopClient(server.address() + "/sqoop/")::getJobs, "/sqoop/TOKEN/");
        assertRefused(new SqoopClient(server.address() + "/sqoop/" + token)::getJobs, "must end with a slash");
        assertRefused(new SqoopClient(server.address() + "/sqoop/" + token + "/v2/")::getJobs, "no such call");
    }

    @Test
    void safeModeRefusesChanges() {
        AuthenticatedCaller admin = new AuthenticatedCaller("admin", TokenRole.OPERATOR);
        server.services().control().setSafeMode(admin, true);
        try {
            assertRefused(() -> client.enableConnection(shop, false), "safe mode");
            assertThat(client.getConnection(shop).getEnabled()).isTrue();
        } finally {
            server.services().control().setSafeMode(admin, false);
        }
    }

    static void assertRefused(ThrowingCallable call, String message) {
        assertThatThrownBy(call)
                .isInstanceOf(SqoopException.class)
                .hasMessageNotContaining("ladle_")
                .cause()
                .hasMessageContaining(message)
                .hasMessageNotContaining("ladle_");
    }

    private static void assertUnacceptable(MConnection connection, String... places) {
        assertThat(client.createConnection(connection)).isEqualTo(Status.UNACCEPTABLE);
        assertThat(messages(forms(connection))).containsOnlyKeys(places);
        assertThat(connection.hasPersistenceId()).isFalse();
    }

    private static void assertLabelled(MFramework owner, ResourceBundle bundle) {
        List<MForm> forms = Stream.of(
                        owner.getConnectionForms().getForms(),
                        owner.getJobForms(IMPORT).getForms(),
                        owner.getJobForms(EXPORT).getForms())
                .flatMap(List::stream)
                .toList();
        assertThat(StockClient.elements(forms)).isNotEmpty().allSatisfy(element -> {
            assertThat(bundle.getString(element.getLabelKey())).isNotBlank();
            assertThat(bundle.getString(element.getHelpKey())).isNotBlank();
        });
    }

    private static ConnectionProfile stored(String name) {
        return server.ladle()
                .command(
                        Monitor.ofLines(line -> {}),
                        workplace ->
                                new NamedConnectionStore(workplace).get(name).access());
    }
}
