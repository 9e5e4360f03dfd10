package dev.ladle.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.ladle.app.terminal.CliInvocation;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With {@code --json}, standard output holds one JSON value and nothing else. A new command must be added here. */
class JsonOutputTest {
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private static final Set<String> WITHOUT_RESULT = Set.of(
            "backup",
            "restore",
            "tokens revoke",
            "connections set",
            "connections delete",
            "cursors set",
            "cursors reset",
            "secrets set",
            "secrets delete",
            "secrets rotate");

    /** These need a server, a live run or a receiver of alerts, so only their help is checked here. */
    private static final Set<String> NOT_RUN = Set.of("server", "submit", "kill", "suspend", "resume", "alerts test");

    @TempDir
    Path directory;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private final Set<String> checked = new HashSet<>();
    private CliInvocation invocation;

    @BeforeEach
    void open() {
        invocation = new CliInvocation(
                Map.of("LADLE_HOME", directory.resolve("home").toString()),
                new PrintWriter(out),
                new PrintWriter(err),
                false);
    }

    @AfterEach
    void close() {
        invocation.close();
    }

    @Test
    void everyCommandWithAResultPrintsItAsJson() throws IOException {
        List<String> commands = commandsBelow("");
        assertThat(commands)
                .allSatisfy(command -> assertThat(ladle(0, command + " --help")).containsPattern("(?m)^ +--json "));

        checkCommandsOnJobs();
        checkCommandsOnRuns();
        assertThat(json("tokens create", "ci").at("/token").asText()).startsWith("ladle_");
        assertThat(json("tokens list", "").at("/0/role").asText()).isEqualTo("read-only");
        assertThat(json("completion", "").at("/script").asText()).contains("complete -F");
        for (String command : List.of("tokens", "connections", "cursors", "secrets", "alerts", "resolve")) {
            assertThat(json(command, "").isArray()).isTrue();
        }
        json("alerts list", "");
        json("alerts send", "");

        checked.addAll(WITHOUT_RESULT);
        checked.addAll(NOT_RUN);
        assertThat(checked).containsExactlyInAnyOrderElementsOf(commands);
    }

    private void checkCommandsOnJobs() throws IOException {
        String url = "jdbc:h2:" + directory.resolve("db");
        String login = "--connect " + url + " --password canary";
        ladle(0, "sqoop eval " + login + " -e CREATE\tTABLE\tt(id\tINT\tPRIMARY\tKEY)\tAS\tSELECT\t7");
        ladle(
                0,
                "sqoop job --create j -- import " + login + " --table t --incremental append --check-column id"
                        + " --target-dir " + directory.resolve("t"));
        ladle(0, "sqoop job --exec j");
        ladle(0, "connections set shop --connect " + url + ";PASSWORD=canary --max-connections 3");

        JsonNode connection = json("connections list", "").get(0);
        assertThat(connection.at("/url").asText()).isEqualTo(url + ";PASSWORD=****");
        assertThat(connection.at("/maxConnections").asInt()).isEqualTo(3);
        assertThat(json("secrets list", "").at("/0/name").asText()).isEqualTo("job/j");
        json("connections test", "");
        json("cursors list", "");
        json("cursors history", "j");
        json("verify", "j");
        json("compact", "j");

        String metastore = "jdbc:h2:" + directory.resolve("sqoop");
        ladle(
                0,
                "sqoop eval --connect " + metastore + " -e "
                        + ("CREATE TABLE sqoop_root (version INT, propname TEXT, propval TEXT);"
                                        + " CREATE TABLE sqoop_sessions AS SELECT 'cut' job_name, 'schema' propclass,"
                                        + " 'sqoop.tool' propname, 'import' propval")
                                .replace(' ', '\t'));
        JsonNode job = json(1, "migrate", metastore).get(0);
        assertThat(job.at("/outcome").asText()).isEqualTo("SKIPPED");
        assertThat(job.at("/notes/0").asText()).contains("options are missing");
    }

    private void checkCommandsOnRuns() throws IOException {
        Path workflow = Files.writeString(directory.resolve("workflow.xml"), """
                <workflow-app xmlns="uri:oozie:workflow:1.0" name="w">
                  <start to="list"/>
                  <action name="list">
                    <sqoop xmlns="uri:oozie:sqoop-action:1.0"><command>list-tables --connection shop</command></sqoop>
                    <ok to="end"/><error to="end"/>
                  </action>
                  <end name="end"/>
                </workflow-app>
                """);
        Path coordinator = Files.writeString(directory.resolve("coordinator.xml"), """
                <coordinator-app xmlns="uri:oozie:coordinator:0.4" name="c" frequency="${coord:days(1)}"
                    start="2024-01-01T00:00Z" end="2024-01-03T00:00Z" timezone="UTC">
                  <action><workflow><app-path>%s</app-path><configuration>
                    <property><name>db.password</name><value>canary</value></property>
                  </configuration></workflow></action>
                </coordinator-app>
                """.formatted(workflow));

        JsonNode plan = json("plan", coordinator.toString());
        assertThat(plan.at("/instances/1/nominalTime").asText()).isEqualTo("2024-01-02T00:00:00Z");
        assertThat(plan.at("/children/0/nodes").findValuesAsText("type")).contains("sqoop");
        JsonNode backfill = json("backfill", coordinator + " --start 2023-05-01 --end 2023-05-04 --plan");
        assertThat(backfill.at("/instances")).hasSize(3);
        json("validate", workflow.toString());
        json("deploy", coordinator + " --dry-run");
        json("run", workflow.toString());
        json("rerun", "1 --all");
        json("runs", "");
        json("show", "1");
        json("acknowledge", "--all");

        JsonNode logs = json("logs", "1");
        assertThat(logs.findValuesAsText("attempt")).containsExactly("1", "2");
        assertThat(logs.at("/1/step").asText()).isEqualTo("list");
        assertThat(logs.at("/1/lines")).anyMatch(line -> line.asText().endsWith(" T"));
        assertThat(ladle(1, "logs 1 absent --json")).isEmpty();
        assertThat(json("purge", "--older-than 0").at("/deleted").asInt()).isOne();
    }

    /** Sqoop's tools are left out, since they print what Sqoop prints. */
    private List<String> commandsBelow(String parent) {
        String[] help = ladle(0, parent + " --help").split("(?m)^Commands:$|^Examples?:$", -1);
        List<String> commands = new ArrayList<>();
        if (help.length == 3) {
            Pattern.compile("(?m)^ {2}([a-z]+) ")
                    .matcher(help[1])
                    .results()
                    .map(name -> (parent + " " + name.group(1)).strip())
                    .filter(command -> !command.equals("sqoop"))
                    .forEach(command -> {
                        commands.add(command);
                        commands.addAll(parent.isEmpty() ? commandsBelow(command) : List.of());
                    });
        }
        return commands;
    }

    private JsonNode json(String command, String arguments) throws IOException {
        return json(0, command, arguments);
    }

    private JsonNode json(int exitCode, String command, String arguments) throws IOException {
        String printed = ladle(exitCode, command + " --json " + arguments);
        assertThat(printed).as(command).doesNotContain("canary");
        JsonNode result = JSON.readTree(printed);
        assertThat(result.isContainerNode()).as(command).isTrue();
        checked.add(command);
        return result;
    }

    private String ladle(int exitCode, String command) {
        out.getBuffer().setLength(0);
        err.getBuffer().setLength(0);
        assertThat(LadleRootCommand.execute(invocation, command.strip().split(" ")))
                .as("%s: %s", command, err)
                .isEqualTo(exitCode);
        return out.toString();
    }
}
