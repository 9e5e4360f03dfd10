package dev.ladle.sqoop.migrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.sqoop.Shell;
import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.embedded.HsqldbDialect;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rows that Sqoop wrote into the HSQLDB 1.8 fixture, in the tables that its builds make in other databases. */
@Tag("servers")
class OtherMetastoresTest {
    private static final Path SCRIPT = Path.of("src/test/resources/metastore/metastore.db.script");

    @TempDir
    Path directory;

    private Shell shell;

    @BeforeEach
    void open() {
        shell = new Shell(directory);
    }

    @AfterEach
    void close() {
        shell.close();
    }

    @ParameterizedTest
    @CsvSource(quoteCharacter = '^', textBlock = """
            POSTGRESQL, ^^, sqoop.hsqldb.job.info.table
            POSTGRESQL, ",  sqoop.job.info.table
            MYSQL,      ^^, sqoop.hsqldb.job.info.table
            MYSQL,      `,  sqoop.job.info.table
            MARIADB,    `,  sqoop.job.info.table
            """)
    void jobsInAServerAreFoundUnderItsUrl(TestDatabase.Kind kind, String quote, String key) throws Exception {
        try (TestDatabase metastore = TestDatabase.create(kind)) {
            Files.writeString(directory.resolve("secret"), metastore.password() + "\n");
            SqoopMetastoreLogin login =
                    new SqoopMetastoreLogin(Optional.of(metastore.user()), Optional.empty(), Optional.of("secret"));
            assertThatThrownBy(() -> migrate(metastore.url(), login))
                    .hasMessageContainingAll("Cannot read Sqoop's jobs in", "SQOOP_ROOT");
            try (Connection connection = metastore.connect()) {
                fill(connection, quote, key);
            }

            assertMigrated(migrate(metastore.url(), login));

            assertThat(shell.sqoop(
                            "job --meta-connect",
                            metastore.url(),
                            "--meta-username u --meta-password Meta-1 --show orders"))
                    .contains("incremental.last.value = 3\n");
        }
    }

    @Test
    void theFilesOfHsqldb2AreReadAndLeftAlone() throws Exception {
        ConnectionOptions options = new ConnectionOptions(
                "jdbc:hsqldb:file:" + directory.resolve("store/sqoop"),
                Optional.empty(),
                Optional.empty(),
                Optional.of(HsqldbDialect.BUNDLED_DRIVER_2),
                Map.of(),
                Optional.empty(),
                OptionalInt.empty(),
                false);
        shell.with(workplace -> {
            try (Database database = Database.connect(options, TransferContext.of(workplace))) {
                assertThat(database.connection().getMetaData().getDatabaseMajorVersion())
                        .isEqualTo(2);
                fill(database.connection(), "", "sqoop.hsqldb.job.info.table");
                return true;
            } catch (SQLException | IOException e) {
                throw new AssertionError(e);
            }
        });
        String before = Files.readString(directory.resolve("store/sqoop.script"));

        assertMigrated(migrate("store", SqoopMetastoreLogin.FROM_SETTINGS));

        assertThat(directory.resolve("store/sqoop.script")).hasContent(before);
    }

    private List<SavedJobMigrationResult> migrate(String location, SqoopMetastoreLogin login) {
        return shell.with(workplace -> new SavedJobMigration(workplace).run(location, Optional.empty(), login));
    }

    private static void assertMigrated(List<SavedJobMigrationResult> jobs) {
        assertThat(jobs)
                .map(job ->
                        job.name() + " " + job.outcome() + " " + job.lastValue().orElse("-"))
                .containsExactly(
                        "by-query CREATED -",
                        "orders CREATED 3",
                        "stock CREATED 2021-06-01 04:44:56.107567",
                        "to-hive SKIPPED -",
                        "unrecorded CREATED -");
    }

    /** The jobs' table has the name that Sqoop gives it when the usual one is taken. */
    private static void fill(Connection connection, String quote, String key) throws SQLException, IOException {
        String root = quote + "SQOOP_ROOT" + quote;
        String jobs = quote + "SQOOP_SESSIONS_0" + quote;
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE " + root + " (version INT, propname VARCHAR(128), propval VARCHAR(256))");
            statement.execute("CREATE TABLE " + jobs
                    + " (job_name VARCHAR(64), propname VARCHAR(128), propval VARCHAR(1024), propclass VARCHAR(32))");
            statement.execute("INSERT INTO " + root + " VALUES (0, '" + key + "', 'SQOOP_SESSIONS_0')");
            for (String line : Files.readAllLines(SCRIPT)) {
                if (line.startsWith("INSERT INTO SQOOP_SESSIONS")) {
                    statement.execute(line.replace("SQOOP_SESSIONS", jobs));
                }
            }
        }
        connection.commit();
    }
}
