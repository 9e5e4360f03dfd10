package dev.ladle.app.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.app.CommandLineInProcess;
import dev.ladle.testing.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectionsCommandTest {

    @TempDir
    Path directory;

    @Test
    @Tag("servers")
    void aWorkflowFollowsItsConnectionsChanges() throws IOException {
        Path app = Files.writeString(directory.resolve("workflow.xml"), """
                <workflow-app xmlns="uri:oozie:workflow:1.0" name="named">
                  <start to="in"/>
                  <action name="in">
                    <sqoop xmlns="uri:oozie:sqoop-action:1.0">
                      <command>import --connection shop --table t --target-dir %s</command>
                    </sqoop>
                    <ok to="out"/><error to="failed"/>
                  </action>
                  <action name="out">
                    <sqoop xmlns="uri:oozie:sqoop-action:1.0">
                      <command>export --connection shop --table copy --export-dir %<s</command>
                    </sqoop>
                    <ok to="end"/><error to="failed"/>
                  </action>
                  <kill name="failed"><message>failed</message></kill>
                  <end name="end"/>
                </workflow-app>
                """.formatted(directory.resolve("files")));
        try (TestDatabase database = TestDatabase.postgresql().execute("CREATE TABLE t AS SELECT 7 AS id")) {
            typing("wrong", "connections set shop -P --username " + database.user() + " --connect " + database.url());
            assertThat(ladle(1, "run " + app)).contains("authentication failed");

            typing(database.password(), "connections set shop -P --no-enabled");
            assertThat(ladle(1, "rerun 1")).contains("The connection shop is disabled");

            ladle(0, "connections set shop --enabled");
            assertThat(ladle(1, "rerun 1")).contains("\"copy\" does not exist");
            database.execute("CREATE TABLE copy (id INT)");
            ladle(0, "rerun 1");

            assertThat(database.query("SELECT id FROM copy")).containsExactly("7");
            assertThat(ladle(0, "secrets")).isEqualToIgnoringNewLines("No password is recorded.");
        }
    }

    @Test
    @Tag("servers")
    void testsEveryEnabledLoginAndGoesOnPastOneThatFails() {
        try (TestDatabase database = TestDatabase.postgresql()) {
            String login = " -P --username " + database.user() + " --connect " + database.url();
            assertThat(ladle(1, "connections test")).contains("no enabled connection");
            typing("wrong-secret", "connections set bad" + login);
            typing(database.password(), "connections set good" + login);
            typing(database.password(), "connections set off --no-enabled" + login);

            assertThat(ladle(1, "connections test"))
                    .containsPattern("bad: FAILED: .*authentication failed")
                    .containsPattern("good: OK, PostgreSQL \\d+")
                    .doesNotContain("off:", "wrong-secret", database.password());
            assertThat(ladle(0, "connections test off good --json")).contains("\"name\" : \"off\"", "\"ok\" : true");
            assertThat(ladle(1, "connections test absent")).contains("no connection of that name");
        }
    }

    @Test
    void changesOnlyWhatIsGivenAndShowsNoPassword() {
        assertThat(ladle(1, "connections set a --username u")).contains("needs --connect");
        assertThat(ladle(1, "connections set a --connect h2:mem")).contains("starts with jdbc:");
        ladle(0, "connections set a --connect jdbc:h2:mem:a;PASSWORD=inside --username u --max-connections 3");
        ladle(0, "connections set a --param sslpassword=beside --param MODE=x --param gone=1");
        assertThat(ladle(1, "connections set a --max-connections -1")).contains("at least 1");
        assertThat(ladle(0, "connections"))
                .containsPattern(
                        "1 +a +jdbc:h2:mem:a;PASSWORD=\\*{4} +u +\\{MODE=x, gone=1, sslpassword=\\*{4}} +3\\R");

        ladle(0, "connections set a --username= --param gone= --max-connections 0 --no-enabled");
        assertThat(ladle(0, "connections list"))
                .containsPattern("=\\*{4} +\\{MODE=x, sslpassword=\\*{4}} +disabled\\R");

        ladle(0, "sqoop job --create j -- list-tables --connection a");
        assertThat(ladle(1, "connections delete a")).contains("saved jobs use it: j");
        ladle(0, "sqoop job --delete j");
        ladle(0, "connections delete a");
        assertThat(ladle(0, "connections")).contains("There is no connection");
    }

    @Test
    void aStoredPasswordGoesToAnotherServerOnlyOnRequest() {
        String set = "connections set a ";
        typing("stored", set + "-P --connect jdbc:postgresql://localhost:1/shop");
        ladle(0, set + "--connect jdbc:postgresql://LOCALHOST:1/mart?ssl=true --param connectTimeout=5");

        for (String change : List.of(
                "--connect jdbc:postgresql://localhost:2/mart",
                "--connect jdbc:postgresql://localhost:1/mart?port=2",
                "--param PGPORT=2")) {
            assertThat(ladle(1, set + change)).contains("another server", "--keep-password");
        }
        assertThat(ladle(0, "connections")).contains("LOCALHOST:1/mart?ssl=true");

        ladle(0, set + "--connect jdbc:postgresql://localhost:2/mart --keep-password");
        ladle(1, set + "--connect jdbc:postgresql://localhost:3/mart");
        typing("other", set + "--connect jdbc:postgresql://localhost:3/mart -P");
        ladle(0, set + "--connect jdbc:postgresql://localhost:4/mart --no-password --param password=beside");
        ladle(1, set + "--connect jdbc:postgresql://localhost:5/mart");
        ladle(0, set + "--connect jdbc:postgresql://localhost:5/mart --param password=");
    }

    private void typing(String password, String command) {
        InputStream real = System.in;
        System.setIn(new ByteArrayInputStream((password + "\r\n").getBytes(UTF_8)));
        try {
            ladle(0, command);
        } finally {
            System.setIn(real);
        }
    }

    private String ladle(int exitCode, String command) {
        return CommandLineInProcess.withHome(directory.resolve("home")).run(exitCode, command);
    }
}
