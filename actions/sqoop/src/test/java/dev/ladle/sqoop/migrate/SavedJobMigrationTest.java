package dev.ladle.sqoop.migrate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.ladle.sqoop.DataFiles;
import dev.ladle.sqoop.Shell;
import dev.ladle.sqoop.migrate.SavedJobMigrationResult.Outcome;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Migrates a metastore that Apache Sqoop 1.4.7 wrote, pointed at this test's database. */
@Tag("servers")
class SavedJobMigrationTest {
    private static final Path FIXTURE = Path.of("src/test/resources/metastore");

    @TempDir
    Path directory;

    private final TestDatabase database = TestDatabase.postgresql()
            .execute(
                    "CREATE TABLE orders (id int PRIMARY KEY, item text)",
                    "INSERT INTO orders VALUES (1, 'pan'), (2, 'pot'), (3, 'lid')",
                    "CREATE SCHEMA depot",
                    "CREATE TABLE depot.stock (id int PRIMARY KEY, qty int, changed timestamp)",
                    "INSERT INTO depot.stock VALUES (1, 10, '2020-01-01'), (2, 20, '2020-02-01')");
    private Shell shell;
    private Path script;

    @BeforeEach
    void copyFixture() throws IOException {
        shell = new Shell(directory);
        script = write(
                ".sqoop/metastore.db.script",
                Files.readString(FIXTURE.resolve("metastore.db.script"))
                        .replace("jdbc:postgresql://127.0.0.1:5432/shop", database.url())
                        .replace("shop_reader", database.user())
                        .replace("fixture-Secret-7", database.password()));
        Files.copy(FIXTURE.resolve("metastore.db.properties"), script.resolveSibling("metastore.db.properties"));
    }

    @AfterEach
    void close() {
        shell.close();
        database.close();
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(directory.resolve(name).getParent());
        return Files.writeString(directory.resolve(name), text);
    }

    private void edit(String from, String to) throws IOException {
        Files.writeString(script, Files.readString(script).replace(from, to));
    }

    private List<SavedJobMigrationResult> migrate(String location) {
        return shell.with(workplace ->
                new SavedJobMigration(workplace).run(location, Optional.empty(), SqoopMetastoreLogin.FROM_SETTINGS));
    }

    private SavedJobMigrationResult migrated(String name) {
        return migrate(".sqoop").stream()
                .filter(job -> job.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void reportsEachJobAndLeavesTheFilesAlone() throws IOException {
        String before = Files.readString(script);

        List<SavedJobMigrationResult> jobs = migrate(".sqoop");
        shell.close();

        assertThat(jobs)
                .filteredOn(job -> job.outcome() != Outcome.CREATED)
                .singleElement()
                .extracting(SavedJobMigrationResult::notes)
                .isEqualTo(List.of("This command needs dev.ladle:ladle-hive on the class path"));
        assertThat(jobs)
                .extracting(
                        SavedJobMigrationResult::name,
                        job -> job.lastValue().orElse(""),
                        job -> job.notes().size())
                .containsExactly(
                        tuple("by-query", "", 0),
                        tuple("orders", "3", 0),
                        tuple("stock", "2021-06-01 04:44:56.107567", 0),
                        tuple("to-hive", "", 1),
                        tuple("unrecorded", "", 1));
        assertThat(jobs.get(4).notes().get(0)).contains("ladle secrets set job/unrecorded");
        assertThat(script).hasContent(before);
        assertThat(DataFiles.names(script.getParent())).hasSize(2);
        assertThat(TestFiles.holding(database.password(), shell.home())).isEmpty();
    }

    @Test
    void jobsContinueWhereSqoopStopped() throws IOException {
        write("landing/orders/part-m-00000", "1,pan\n2,pot\n3,lid\n");
        write("landing/stock/part-m-00000", "1\t10\t2020-01-01 00:00:00.0\n2\t20\t2020-02-01 00:00:00.0\n");
        database.execute(
                "INSERT INTO orders VALUES (4, 'wok')",
                "UPDATE depot.stock SET qty = NULL, changed = '2022-01-01' WHERE id = 2");

        migrate(".sqoop/metastore.db.script");
        shell.sqoop("job --exec orders");
        shell.sqoop("job --exec stock");

        assertThat(DataFiles.lines(directory.resolve("landing/orders")))
                .containsExactly("1,pan", "2,pot", "3,lid", "4,wok");
        assertThat(DataFiles.lines(directory.resolve("landing/stock")))
                .containsExactly("1\t10\t2020-01-01 00:00:00.0", "2\t\\N\t2022-01-01 00:00:00.0");
        assertThat(shell.log()).doesNotContain("Retrieved 2");
    }

    @Test
    void otherOptionsKeepTheirMeaning() throws IOException {
        write("secret", database.password());
        write("landing/orders/part-m-00000", "3|cover\n4|a,b\n5|crème\n");

        migrate("jdbc:hsqldb:file:.sqoop/metastore.db;shutdown=true");
        shell.sqoop("job --exec unrecorded -- --password-file secret");
        shell.sqoop("job --exec by-query");

        assertThat(DataFiles.lines(directory.resolve("landing/query")))
                .containsExactly("1,pan", "2,pot", "3,cover", "4,\"a,b\"");
        assertThat(DataFiles.names(directory.resolve("landing/query")))
                .containsExactly("part-m-00000.gz", "part-m-00001.gz");
        assertThat(shell.sqoop("job --show by-query"))
                .contains("mapreduce.job.queuename = etl\n", "db.connect.params.ApplicationName = nightly\n");
    }

    @Test
    void repeatingItOnlyEverRaisesACursor() throws IOException {
        database.execute("INSERT INTO orders VALUES (9, 'wok')");
        migrate(".sqoop");
        shell.sqoop("job --exec orders");

        assertThat(migrated("orders"))
                .isEqualTo(new SavedJobMigrationResult("orders", Outcome.UNCHANGED, Optional.of("9"), List.of()));

        edit("'incremental.last.value','3'", "'incremental.last.value','10'");
        assertThat(migrated("orders"))
                .isEqualTo(new SavedJobMigrationResult("orders", Outcome.ADVANCED, Optional.of("10"), List.of()));
    }

    @Test
    void seesWhatARunningServerHasOnlyLogged() throws IOException {
        write(
                ".sqoop/metastore.db.properties",
                Files.readString(FIXTURE.resolve("metastore.db.properties")).replace("modified=no", "modified=yes"));
        write(".sqoop/metastore.db.log", """
                /*C1*/SET SCHEMA PUBLIC
                CONNECT USER SA
                SET AUTOCOMMIT FALSE
                DELETE FROM SQOOP_SESSIONS WHERE JOB_NAME='orders' AND PROPNAME='incremental.last.value' AND PROPVAL='3' AND PROPCLASS='SqoopOptions'
                INSERT INTO SQOOP_SESSIONS VALUES('orders','incremental.last.value','70','SqoopOptions')
                COMMIT
                """);

        assertThat(migrated("orders").lastValue()).contains("70");
    }

    @Test
    void aDifferentJobOfTheSameNameIsLeftAlone() {
        shell.sqoop(
                "job --create orders -- import",
                Shell.login(database),
                "--table other --incremental append --check-column id");

        assertThat(migrated("orders").outcome()).isEqualTo(Outcome.SKIPPED);
        assertThat(shell.sqoop("job --show orders")).doesNotContain("incremental.last.value");
    }

    @Test
    void aJobThatWasCutShortIsSkipped() throws IOException {
        String whole = Files.readString(script);
        Files.writeString(
                script,
                whole.substring(0, whole.indexOf("INSERT INTO SQOOP_SESSIONS VALUES('orders','incremental.last")));

        assertThat(migrated("orders").outcome()).isEqualTo(Outcome.SKIPPED);
        assertThat(shell.jobs().all()).isEmpty();
    }

    @Test
    void refusesWhatIsNoReadableMetastore() throws IOException {
        assertThatThrownBy(() -> migrate("nowhere")).hasMessageContaining("There is no Sqoop metastore at");
        assertThatThrownBy(() -> migrate("jdbc:hsqldb:hsql://meta/sqoop")).hasMessageContaining("not its server");

        String whole = Files.readString(script);
        Files.writeString(
                script,
                whole.substring(
                        0,
                        whole.indexOf(database.password()) + database.password().length()));
        assertThatThrownBy(() -> migrate(".sqoop"))
                .hasMessageContaining("of its script is damaged")
                .hasMessageNotContaining(database.password());
        assertThat(shell.jobs().all()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "10,9,true",
        "9,10,false",
        "3.0,3,false",
        "2024-01-02 00:00:00.0,2024-01-02,false",
        "2024-1-10 0:0:0,2024-01-09 23:59:59.9,true",
        "2024-01-01 00:00:00.5,2024-01-01 00:00:00.25,true",
        "x,1,false"
    })
    void ordersLastValuesByMeaning(String candidate, String current, boolean after) {
        assertThat(SavedJobMigration.isAfter(candidate, current)).isEqualTo(after);
    }

    @Test
    void jobsOnMySqlGoOnWithSqoopsZeroDatesAndItsLastValue() throws IOException {
        try (TestDatabase mysql = TestDatabase.mysql()) {
            mysql.execute(
                    "SET sql_mode = '', time_zone = '+08:00'",
                    "CREATE TABLE orders (id timestamp PRIMARY KEY, shipped date)",
                    "INSERT INTO orders VALUES ('2024-01-05 09:00', 0), ('2024-01-05 12:00', 0)");
            edit(database.url(), mysql.url() + "?sessionVariables=time_zone=''+08:00''");
            edit("'" + database.user() + "'", "'" + mysql.user() + "'");
            edit(database.password(), mysql.password());
            edit("'incremental.last.value','3'", "'incremental.last.value','2024-01-05 10:00:00.0'");

            migrate(".sqoop");
            shell.sqoop("job --exec orders");

            assertThat(DataFiles.lines(directory.resolve("landing/orders")))
                    .containsExactly("2024-01-05 04:00:00.0,null");
        }
    }
}
