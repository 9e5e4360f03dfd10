package dev.ladle.basic.program;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.basic.Trial;
import dev.ladle.basic.TrialTest;
import dev.ladle.metastore.MasterKey;
import dev.ladle.testing.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ShellActionTest extends TrialTest {
    /** A plain child, an orphan, one in a process group of its own, and one that ignores TERM. */
    private static final String FAMILY = """
            #!/bin/bash
            trap 'echo cleaning up; exit' TERM
            sleep 600 & echo "pid $!"
            (sleep 600 & echo "pid $!")
            timeout 600 sh -c 'echo "pid $$"; touch grouped; exec sleep 600' &
            sh -c 'trap "" TERM; echo "pid $$"; touch stubborn; exec sleep 600' &
            until [ -e grouped ] && [ -e stubborn ]; do sleep 0.1; done
            echo ready
            wait
            """;

    @Test
    void passesArgumentsAndVariablesAsText() throws IOException {
        trial.file("show.sh", "#!/bin/sh\nprintf '[%s]\\n' \"$@\" \"$GREETING\" \"$EMPTY\"\necho warned >&2\n");

        Trial.Result result = trial.run(shell("""
                <exec>/on/hdfs/show.sh</exec>
                <argument>two words</argument><argument/><argument>it's "$(id)"; * \\ ü€</argument>
                <env-var>GREETING=a=b $HOME</env-var><env-var>EMPTY=</env-var>
                <file>show.sh</file>""")).succeeded();

        assertThat(result.log().stream().filter(line -> line.startsWith("[")))
                .containsExactly("[two words]", "[]", "[it's \"$(id)\"; * \\ ü€]", "[a=b $HOME]", "[]");
        assertThat(result.log()).contains("warned");
    }

    @Test
    void inheritsLadlesEnvironmentWithoutItsKeyAndFindsItsConfigurationAndSiblings() throws IOException {
        trial.variable("INHERITED", "yes")
                .variable(MasterKey.VARIABLE, Base64.getEncoder().encodeToString(new byte[32]))
                .file("lib/sibling.sh", "echo sibling ran")
                .file("main.sh", "env; cat \"$OOZIE_ACTION_CONF_XML\"; sibling.sh; read -r line || echo no input");

        Trial.Result result = trial.run(shell("""
                <launcher><env>A=x:y:B=z</env></launcher>
                <configuration><property><name>day</name><value>a &lt; b</value></property></configuration>
                <exec>main.sh</exec><file>main.sh</file>""")).succeeded();

        assertThat(result.log())
                .contains("INHERITED=yes", "A=x:y", "B=z", "sibling ran", "no input")
                .contains("<property><name>day</name><value>a &lt; b</value></property>")
                .anyMatch(line -> line.contains("oozie.action.id") && line.contains("-W@step"))
                .noneMatch(line -> line.startsWith(MasterKey.VARIABLE) || line.startsWith("PGPASSWORD"));
    }

    @Test
    void givesHadoopsCommandsTheActionsConfigurationOnRequest() throws IOException {
        Trial.Result result = trial.run(shell("""
                <configuration>
                  <property><name>oozie.action.shell.setup.hadoop.conf.dir</name><value>true</value></property>
                  <property><name>day</name><value>monday</value></property>
                </configuration>
                <exec>sh</exec><argument>-c</argument><argument>grep -c monday "$HADOOP_CONF_DIR/core-site.xml"</argument>"""));

        assertThat(result.succeeded().log()).contains("1");
    }

    @Test
    void thoseSiteFilesLackLadlesOwnKeysWhichAJobWouldPublish() throws IOException {
        Files.writeString(
                Files.createDirectories(trial.home()).resolve("ladle.properties"),
                "fs.s3a.secret.key=hidden\nfs.s3a.endpoint=http://127.0.0.1:1\n");

        Trial.Result result = trial.run(shell(Trial.configuration("oozie.action.shell.setup.hadoop.conf.dir", "true")
                + "<exec>sh</exec><argument>-c</argument>"
                + "<argument>grep -o 'fs.s3a[a-z.]*' \"$HADOOP_CONF_DIR/core-site.xml\"</argument>"));

        assertThat(result.succeeded().log()).contains("fs.s3a.endpoint").doesNotContain("fs.s3a.secret.key");
    }

    @Test
    void capturesPropertiesAndKeepsThemOutOfTheLog() throws IOException {
        trial.file("data.sh", "#!/bin/bash\nexec > >(sleep 0.2; cat)\necho 'login = s3cr3t-välue'; printf last=1");

        Trial.Result result = trial.run(shell("<exec>data.sh</exec><file>data.sh</file><capture-output/>"));

        assertThat(result.succeeded().data()).isEqualTo(Map.of("login", "s3cr3t-välue", "last", "1"));
        assertThat(TestFiles.holding("s3cr3t", trial.home())).isEmpty();
    }

    @Test
    void aCapturedNameThatIsAFromAsWellComesBackAsItWasWritten() throws IOException {
        Path remap = Files.writeString(Files.createDirectories(trial.home()).resolve("remap"), "/a /b\n/b /c\n/d /e\n");
        trial.property("ladle.remap", remap)
                .file("data.sh", "echo given=$1; echo below=$1/part,$1/2; echo beside=${1}2; echo plain=$2");

        Trial.Result result = trial.run(
                shell(
                        "<exec>data.sh</exec><argument>/a/x</argument><argument>/d</argument><file>data.sh</file><capture-output/>"));

        assertThat(result.succeeded().data())
                .isEqualTo(Map.of("given", "/a/x", "below", "/a/x/part,/a/x/2", "beside", "/b/x2", "plain", "/e"));
    }

    @Test
    void refusesMoreCapturedBytesThanTheLimit() throws IOException {
        String atLimit = "a=" + "é".repeat(1023);

        assertThat(trial.run(printing(atLimit)).succeeded().data()).containsEntry("a", "é".repeat(1023));
        assertThat(trial.run(printing(atLimit + "x")).failedWith("JA018")).contains("longer than 2048 bytes");
        assertThat(trial.run(printing("a=C:\\\\users")).failedWith("JA018")).contains("backslash");
        String raised = Trial.configuration("oozie.action.max.output.data", "4096") + "<exec>";
        assertThat(trial.run(printing(atLimit + "x").replace("<exec>", raised))
                        .succeeded()
                        .data())
                .containsKey("a");
    }

    @Test
    void aFailureHasOoziesCodeTheRealStatusAndTheLastWords() throws IOException {
        Trial.Result result =
                trial.run(script("echo half=done; echo 'disk is full' >&amp;2; exit 3", "<capture-output/>"));

        assertThat(result.failedWith("1")).isEqualTo("sh exited with status 3: disk is full");
        assertThat(result.log()).contains("half=done");
        assertThat(trial.run(shell("<exec>no-such-script.sh</exec>")).failedWith("1"))
                .contains("cannot run no-such-script.sh", "<file>");
    }

    @Test
    void runsPrepareFirstAndACommandWhosePathHoldsAnEqualsSign() throws IOException {
        Path script = Files.createDirectory(directory.resolve("dt=1")).resolve("list.sh");
        Files.writeString(script, "ls \"$1\"").toFile().setExecutable(true);
        Files.createDirectories(directory.resolve("out/old"));

        Trial.Result result = trial.run(shell("""
                <prepare><delete path="%1$s/out"/><mkdir path="%1$s/out/new"/></prepare>
                <exec>%2$s</exec><argument>%1$s/out</argument>""".formatted(directory, script)));

        assertThat(result.succeeded().log()).contains("new").doesNotContain("old");
    }

    @Test
    void killingTheRunEndsTheWholeProcessTreeAfterAskingIt() throws Exception {
        trial.file("family.sh", FAMILY);

        Trial.Result result = trial.killOnceItSays("ready", shell("<exec>family.sh</exec><file>family.sh</file>"));

        assertThat(result.step().status()).isEqualTo("KILLED");
        assertThat(result.log()).contains("cleaning up");
        assertEnded(4, result.log());
    }

    @Test
    void whatAFinishedScriptLeftRunningEndsWithIt() throws Exception {
        assertEnded(
                1,
                trial.run(script("sleep 600 &amp; echo pid $!", "")).succeeded().log());
    }

    @Test
    void losesNoneOfALongOutput() throws IOException {
        List<String> log = trial.run(script("seq 20000; head -c 200000 /dev/zero | tr '\\0' x", ""))
                .succeeded()
                .log();

        assertThat(log.stream().filter(line -> line.matches("\\d+")))
                .hasSize(20_000)
                .endsWith("20000");
        assertThat(log.stream()
                        .filter(line -> line.startsWith("xx"))
                        .mapToInt(String::length)
                        .sum())
                .isEqualTo(200_000);
    }

    @Test
    void checksAndDescribes() throws IOException {
        assertThat(trial.findings(shell("<exec>a</exec><env-var>NO_VALUE</env-var><env-var>${later}</env-var>")))
                .containsExactly("ERROR: a variable must be given as NAME=VALUE");
        assertThat(trial.plan(shell("<exec>a.sh</exec><argument>b c</argument><env-var>D=e</env-var>")))
                .contains("run D=e a.sh 'b c'");
    }

    private static String printing(String text) {
        return script("printf '" + text + "'", "<capture-output/>");
    }

    private static String script(String text, String rest) {
        return shell("<exec>sh</exec><argument>-c</argument><argument>" + text + "</argument>" + rest);
    }

    @Test
    void aClassInPlaceOfOoziesLauncherIsRefusedAndNotIgnored() throws IOException {
        String action =
                shell(Trial.configuration("oozie.launcher.action.main.class", "shop.Main") + "<exec>true</exec>");

        assertThat(trial.findings(action)).singleElement().asString().contains("action.main.class is not supported");
        assertThat(trial.run(action).failedWith("1")).contains("one of Oozie's own launchers");

        String usual = action.replace("shop.Main", "org.apache.oozie.action.hadoop.ShellMain");
        assertThat(trial.findings(usual)).isEmpty();
        assertThat(trial.run(usual).step().message()).isEmpty();
    }

    private static String shell(String content) {
        return "<shell xmlns=\"uri:oozie:shell-action:1.0\">" + content + "</shell>";
    }
}
