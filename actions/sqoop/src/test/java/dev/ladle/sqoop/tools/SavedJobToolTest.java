package dev.ladle.sqoop.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.connector.Argument;
import dev.ladle.engine.action.Origin;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.jobs.SavedJobName;
import dev.ladle.sqoop.DataFiles;
import dev.ladle.sqoop.Shell;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.sqoop.arguments.SqoopCommandParser;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestFiles;
import dev.ladle.transfer.sqlsource.IncrementalCursorOwner;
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
import org.junit.jupiter.params.provider.ValueSource;

@Tag("servers")
class SavedJobToolTest {
    private static final String INCREMENTAL = "--table t -m 1 --incremental append --check-column id --target-dir out";
    private static final String SHARED = "jdbc:hsqldb:hsql://meta:16000/sqoop";

    @TempDir
    Path directory;

    private final TestDatabase database = TestDatabase.postgresql()
            .execute("CREATE TABLE t (id int PRIMARY KEY)", "INSERT INTO t VALUES (1), (2), (3)");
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

    private void create(String flags) {
        shell.sqoop("job --create j -- import", Shell.login(database), flags);
    }

    private List<String> lines(String name) {
        return DataFiles.lines(directory.resolve(name));
    }

    @Test
    void anActionThatIsResumedDoesNotFailOverItsOwnChange() {
        String create = "job --create j -- version";
        inAction("maker", "1", create);
        inAction("maker", "1", create);
        assertThat(shell.jobs().names("")).containsExactly("j");
        assertThatThrownBy(() -> inAction("maker", "2", create)).hasMessageContaining("already a job");
        assertThatThrownBy(() -> inAction("maker", "2", create)).hasMessageContaining("already a job");

        inAction("remover", "1", "job --delete j");
        inAction("remover", "1", "job --delete j");
        assertThat(shell.jobs().names("")).isEmpty();
        assertThatThrownBy(() -> inAction("remover", "2", "job --delete j")).hasMessageContaining("no job j");
        assertThat(shell.jobs().commits().pendingCleanup()).isEmpty();
    }

    private void inAction(String node, String pass, String command) {
        shell.with(workplace -> ToolDispatcher.run(new ToolInvocation(
                SqoopCommandParser.parse(Argument.numbered(List.of(command.split(" "))), ConnectorRegistry.STANDARD),
                workplace,
                line -> {},
                Optional.of(new Origin("run", node, "run@" + node, pass)),
                () -> {},
                new IncrementalCursorOwner.Inline())));
    }

    @Test
    void keepsAHistoryOfExecutionsUntilTheJobIsDeleted() {
        SavedJobName name = new SavedJobName("", "j");
        create(INCREMENTAL);
        shell.sqoop("job --exec j");
        shell.sqoop("job --exec j");
        database.execute("DROP TABLE t");
        assertThatThrownBy(() -> shell.sqoop("job --exec j")).isInstanceOf(LadleException.class);

        assertThat(shell.jobs().executions().of(name, 9))
                .map(execution -> execution.succeeded() + " " + execution.rows().orElse(-1))
                .containsExactly("false -1", "true 0", "true 3");

        shell.sqoop("job --delete j");
        create(INCREMENTAL);
        assertThat(shell.jobs().executions().of(name, 9)).isEmpty();
    }

    @Test
    void recordsThePasswordAndShowsItNowhere() throws IOException {
        Files.writeString(directory.resolve("params"), "sslpassword=canary-param\nApplicationName=nightly\n");
        String url = database.url() + "?password=" + database.password();
        shell.sqoop(
                "job -Dfs.s3a.secret.key=canary-setting --create j -- import --verbose --connection-param-file params",
                List.of("--connect", url, "--username", database.user(), "--password", database.password()),
                INCREMENTAL);
        Files.delete(directory.resolve("params"));

        String out = shell.sqoop("job --exec j") + shell.sqoop("job --show j");
        shell.close();

        assertThat(lines("out")).containsExactly("1", "2", "3");
        assertThat(out).contains("db.password = ****\n", "db.connect.params.ApplicationName = nightly\n");
        assertThat(out + shell.log()).contains("--table t").doesNotContain(database.password(), "canary");
        assertThat(TestFiles.holding(database.password(), shell.home())).isEmpty();
        assertThat(TestFiles.holding("canary", shell.home())).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqoop.metastore.client.record.password", "record.password"})
    void anUnrecordedPasswordIsAskedForOrFailsAtOnce(String setting) {
        shell.set(setting, "false");
        create(INCREMENTAL);

        assertThat(shell.jobs().secrets().names()).isEmpty();
        assertThatThrownBy(() -> shell.sqoop("job --exec j"))
                .hasMessageContainingAll("was not recorded", "ladle secrets set job/j");
        shell.type(database.password()).sqoop("job --exec j");
        database.execute("INSERT INTO t VALUES (4)");
        shell.jobs().secrets().set("job/j", database.password());
        shell.sqoop("job --exec j");

        assertThat(lines("out")).containsExactly("1", "2", "3", "4");
    }

    @Test
    void aPromptedPasswordIsAskedForOnce() {
        shell.type(database.password())
                .sqoop("job --create j -- list-tables -P --connect", database.url(), "--username", database.user());

        assertThat(shell.sqoop("job --exec j")).isEqualTo("t\n");
    }

    @Test
    void keepsItsSchemaArgument() {
        database.execute("CREATE SCHEMA s", "CREATE TABLE s.t (id int)", "INSERT INTO s.t VALUES (9)");
        create(INCREMENTAL + " -- --schema s");

        shell.sqoop("job --exec j");
        shell.sqoop("job --exec j -- --target-dir other --last-value 0 -- --schema public");

        assertThat(lines("out")).containsExactly("9");
        assertThat(lines("other")).containsExactly("1", "2", "3");
    }

    @Test
    void aRunOverOtherRowsLeavesTheCursorAndStaysOutOfTheJobsDirectory() throws IOException {
        create(INCREMENTAL);
        shell.sqoop("job --exec j");
        database.execute("INSERT INTO t VALUES (4), (5)");
        Files.createSymbolicLink(directory.resolve("link"), directory.resolve("out"));

        for (String place : List.of("", " --target-dir ./out/", " --target-dir out/extra", " --target-dir link")) {
            assertThatThrownBy(() -> shell.sqoop("job --exec j -- --where id>4" + place))
                    .hasMessageContainingAll("overrides --where", "another --target-dir");
        }
        shell.sqoop("job --exec j -- --where id<>4 --target-dir out2");

        assertThat(lines("out2")).containsExactly("5");
        assertThat(shell.sqoop("job --show j")).contains("incremental.last.value = 3\n");
        shell.sqoop("job --exec j -- --table t");
        assertThat(lines("out")).containsExactly("1", "2", "3", "4", "5");
    }

    @Test
    void ownsItsCursorWhereverItWritesAndAnOverrideNeverLowersIt() {
        create(INCREMENTAL);
        shell.sqoop("job --exec j -- --warehouse-dir monday");
        database.execute("DELETE FROM t WHERE id = 3");

        shell.sqoop("job --exec j -- --last-value 1 --target-dir again");

        assertThat(lines("monday/t")).containsExactly("1", "2", "3");
        assertThat(lines("again")).containsExactly("2");
        assertThat(shell.sqoop("job --show j")).contains("incremental.last.value = 3\n");
    }

    @Test
    void aDeletedJobTakesItsCursorAndPasswordWithIt() {
        create(INCREMENTAL);
        shell.sqoop("job --exec j");

        shell.sqoop("job --delete j");
        assertThat(shell.jobs().secrets().names()).isEmpty();
        create(INCREMENTAL);
        shell.sqoop("job --exec j -- --target-dir fresh");

        assertThat(lines("fresh")).containsExactly("1", "2", "3");
    }

    @Test
    void aJobThatIsCreatedAgainStartsFromItsNewLastValue() {
        create(INCREMENTAL);
        shell.sqoop("job --exec j");
        database.execute("INSERT INTO t VALUES (4), (5)");

        shell.sqoop("job --delete j");
        create(INCREMENTAL + " --last-value 4");
        shell.sqoop("job --exec j");

        assertThat(lines("out")).containsExactly("1", "2", "3", "5");
    }

    @Test
    void eachMetastoreUrlIsAGroupAndAnErrorNamesTheOneSearched() {
        shell.sqoop("job --meta-connect jdbc:hsqldb:hsql://META:16000/sqoop;user=SA;password=x --create j -- version");

        assertThat(shell.sqoop("job --list")).isEqualTo("Available jobs:\n");
        assertThatThrownBy(() -> shell.sqoop("job --exec j"))
                .hasMessageContainingAll(
                        "no job j in the default group", shell.home().toString(), "one in the group " + SHARED);
        shell.set("sqoop.metastore.client.autoconnect.url", SHARED);
        assertThat(shell.sqoop("job --exec j")).startsWith("Sqoop 1.4.7");
        shell.set("sqoop.metastore.client.enable.autoconnect", "false");
        assertThatThrownBy(() -> shell.sqoop("job --list")).hasMessageContaining("--meta-connect");
        assertThat(shell.sqoop("job --list --meta-connect", SHARED)).isEqualTo("Available jobs:\n  j\n");
    }

    @Test
    void keepsItsSettingsUnlessARunGivesOthers() {
        shell.sqoop(
                "job -Dmapreduce.output.basename=a --create j -- import",
                Shell.login(database),
                "--table t -m 1 --append");

        shell.sqoop("job --exec j");
        shell.sqoop("job -Dmapreduce.output.basename=b --exec j");

        assertThat(DataFiles.names(directory.resolve("t")))
                .extracting(name -> name.charAt(0))
                .containsExactly('a', 'b');
    }

    @Test
    void savesNoCommandThatCouldNotRun() {
        assertThatThrownBy(() -> create("--tabel t")).hasMessageContaining("Did you mean --table?");
        assertThatThrownBy(() -> create("--table t --hbase-table h")).hasMessageContaining("--hbase-table");
        assertThatThrownBy(() -> shell.sqoop("job --create j -- list-tables --connect jdbc:h2:mem: --password-file x"))
                .hasMessageContaining("does not exist");

        assertThat(shell.jobs().all()).isEmpty();
    }
}
