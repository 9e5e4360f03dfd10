package dev.ladle.sqoop.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.metastore.jobs.SavedJobName;
import dev.ladle.sqoop.DataFiles;
import dev.ladle.sqoop.Shell;
import dev.ladle.sqoop.connections.ConnectionProfile;
import dev.ladle.sqoop.connections.NamedConnectionStore;
import dev.ladle.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

@Tag("servers")
class SavedJobUpdateTest {
    private static final String INCREMENTAL = "--table t -m 1 --incremental append --check-column id";

    @TempDir
    Path directory;

    private final TestDatabase database = TestDatabase.postgresql()
            .execute(
                    "CREATE TABLE t (id int PRIMARY KEY, kind text)",
                    "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'a')");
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

    private void create(String name, String flags) {
        shell.sqoop(
                "job --create " + name + " -- import",
                Shell.login(database),
                INCREMENTAL,
                "--target-dir " + name,
                flags);
    }

    private void connection(String name) {
        shell.with(workplace -> new NamedConnectionStore(workplace)
                .save(
                        name,
                        old -> new ConnectionProfile(
                                database.url(),
                                Optional.empty(),
                                Optional.of(database.user()),
                                Optional.of(database.password()),
                                Map.of(),
                                OptionalInt.empty()),
                        Optional.empty()));
    }

    private List<String> lines(String name) {
        return DataFiles.lines(directory.resolve(name));
    }

    @Test
    void goesOnFromItsCursorWithItsPasswordAndHistory() {
        create("j", "");
        shell.sqoop("job --exec j");

        assertThat(shell.sqoop("job --update j -- --warehouse-dir lake"))
                .isEqualTo("Updated job j.\n-  --target-dir j\n+  --warehouse-dir lake\n");
        assertThat(shell.sqoop("job --update j -- --warehouse-dir lake")).isEqualTo("Job j needs no change.\n");
        database.execute("INSERT INTO t VALUES (4, 'a')");
        shell.sqoop("job --exec j");

        assertThat(lines("j")).containsExactly("1,a", "2,b", "3,a");
        assertThat(lines("lake/t")).containsExactly("4,a");
        assertThat(shell.jobs().executions().of(new SavedJobName("", "j"), 9)).hasSize(2);
    }

    @Test
    void aWiderConditionBringsOnlyTheRowsThatWereLeftOut() {
        create("j", "--where kind='a'");
        shell.sqoop("job --exec j");

        shell.sqoop("job --update j --unset where");
        database.execute("INSERT INTO t VALUES (4, 'b')");
        shell.sqoop("job --exec j");

        assertThat(lines("j")).containsExactlyInAnyOrder("1,a", "2,b", "3,a", "4,b");
    }

    @Test
    void aRecordedPasswordGoesToNoOtherServer() {
        create("j", "");
        String elsewhere = " -- --connect " + database.url().replace("127.0.0.1", "localhost");

        for (String command : List.of("job --exec j", "job --update j", "job --update *")) {
            assertThatThrownBy(() -> shell.sqoop(command + elsewhere))
                    .hasMessageContaining("stored --password is not sent to another server");
        }
        shell.sqoop("job --exec j -- --connect", database.url() + "?ApplicationName=same-server");
        shell.sqoop("job --exec j" + elsewhere, "--password", database.password());
        shell.type(database.password()).sqoop("job --update j" + elsewhere, "-P");
        database.execute("INSERT INTO t VALUES (4, 'a')");
        shell.sqoop("job --exec j");

        assertThat(lines("j")).containsExactly("1,a", "2,b", "3,a", "4,a");
    }

    @Test
    void aRunsOwnRemapFileCannotMoveARecordedPassword() throws IOException {
        create("j", "");
        Path remap = Files.writeString(
                directory.resolve("moved"),
                database.url() + " " + database.url().replace("127.0.0.1", "localhost"));

        assertThatThrownBy(() -> shell.sqoop("job -D ladle.remap=" + remap + " --exec j"))
                .hasMessageContaining("The saved job j holds a password");
    }

    @Test
    void aConnectionsPasswordStaysBehindWhenARunNamesAUrl() {
        connection("shop");
        shell.sqoop("job --create j -- list-tables --connection shop");

        assertThatThrownBy(
                        () -> shell.sqoop("job --exec j -- --username", database.user(), "--connect", database.url()))
                .hasMessageContaining("no password");
    }

    @Test
    void followsARenamedTable() {
        create("j", "");
        shell.sqoop("job --exec j");
        database.execute("ALTER TABLE t RENAME TO u", "INSERT INTO u VALUES (4, 'a')");

        shell.sqoop("job --update j -- --table u");
        shell.sqoop("job --exec j");

        assertThat(lines("j")).containsExactly("1,a", "2,b", "3,a", "4,a");
    }

    @Test
    void aGlobMovesOnlyTheJobsOfThatLoginToAConnection() {
        create("shop-a", "");
        create("shop-b", "");
        create("other", "");
        shell.sqoop("job --create shop-elsewhere -- list-tables --connect jdbc:h2:mem:x --password kept");
        shell.sqoop("job --create shop-user -- list-tables --username someone --connect", database.url());
        shell.sqoop("job --exec shop-a");
        connection("shop");

        String out = shell.sqoop("job --update shop-* -- --connection shop");
        database.execute("INSERT INTO t VALUES (4, 'a')");
        shell.sqoop("job --exec shop-a");

        assertThat(out)
                .contains("Updated job shop-a.", "Updated job shop-b.", "+  --connection shop", "-  --password ****")
                .contains("Left job shop-elsewhere as it is: its URL is not that of the connection shop.")
                .contains("Left job shop-user as it is: its user is not")
                .doesNotContain("other", database.password());
        assertThat(lines("shop-a")).containsExactly("1,a", "2,b", "3,a", "4,a");
        assertThat(shell.jobs().secrets().names().stream().filter(name -> name.startsWith("job/")))
                .containsExactly("job/other", "job/shop-elsewhere");
    }

    @Test
    void aGlobDeletesNoPasswordThatTheConnectionLacks() {
        create("j", "");
        ConnectionProfile withoutPassword = new ConnectionProfile(
                database.url(),
                Optional.empty(),
                Optional.of(database.user()),
                Optional.empty(),
                Map.of(),
                OptionalInt.empty());
        shell.with(workplace ->
                new NamedConnectionStore(workplace).save("shop", old -> withoutPassword, Optional.empty()));

        assertThatThrownBy(() -> shell.sqoop("job --update * -- --connection shop"))
                .hasMessageContaining("no job to change");

        assertThat(shell.jobs().secrets().find("job/j")).contains(database.password());
    }

    @Test
    void oneJobThatCannotTakeTheFlagsLeavesAllAsTheyWere() {
        create("a", "");
        shell.sqoop("job --create b -- version");

        assertThatThrownBy(() -> shell.sqoop("job --update * -- -m 2"))
                .hasMessageStartingWith("No job was changed. Job b: ");
        assertThatThrownBy(() -> shell.sqoop("job --update x* -- -m 2"))
                .hasMessageContaining("no job to change that matches x*");

        assertThat(shell.sqoop("job --update a -- -m 1")).contains("needs no change");
    }

    @Test
    void asksOnceForANewPassword() {
        create("a", "");
        create("b", "");

        assertThat(shell.type("new-secret").sqoop("job --update ? -- -P"))
                .contains("Updated job b")
                .doesNotContain("new-secret");

        assertThat(shell.jobs().secrets().find("job/a")).contains("new-secret");
        assertThat(shell.jobs().secrets().find("job/b")).contains("new-secret");
    }

    @Test
    void anUnrecordedPasswordReplacesTheRecordedOneAndOtherChangesKeepIt() {
        create("j", "");
        shell.set("record.password", "false");

        shell.sqoop("job --update j -- -m 2");
        assertThat(shell.jobs().secrets().find("job/j")).contains(database.password());
        shell.sqoop("job --update j -- --password other");

        assertThat(shell.jobs().secrets().find("job/j")).isEmpty();
        assertThatThrownBy(() -> shell.sqoop("job --exec j")).hasMessageContaining("was not recorded");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            j -- --check-column kind        | holds only for its --check-column
            j -- --incremental lastmodified | holds only for its --incremental
            j --unset incremental,check-column | holds only for its --incremental
            j -- --last-value 1             | ladle cursors set
            j --unset columns               | no such flag or setting
            j -- --help                     | would only print its help
            j --unset table                 | --table
            j -- --connection absent        | no connection of that name
            j -- --password-file absent     | absent
            j                               | needs the flags to change
            absent -- -m 2                  | There is no job absent
            """)
    void refusesAChangeThatWouldNotWork(String arguments, String message) {
        create("j", "");
        shell.sqoop("job --exec j");
        String before = shell.sqoop("job --show j");

        assertThatThrownBy(() -> shell.sqoop("job --update " + arguments)).hasMessageContaining(message);

        assertThat(shell.sqoop("job --show j")).isEqualTo(before);
    }
}
