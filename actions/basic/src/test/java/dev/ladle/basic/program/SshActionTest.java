package dev.ladle.basic.program;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.basic.Trial;
import dev.ladle.basic.TrialTest;
import dev.ladle.testing.Eventually;
import dev.ladle.testing.Servers;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the system's client against a real server. */
@Tag("servers")
class SshActionTest extends TrialTest {
    private static final String SHOW = "<command>printf '[%s]\\n'</command>";

    private final Path config = Path.of(Servers.variable("ssh", "SSH_TEST_CONFIG"));

    @BeforeEach
    void useTestServer() {
        trial.property("ladle.ssh.config", config);
    }

    @Test
    void argsAreSplitAtEveryBlank() throws IOException {
        assertThat(shown(trial.run(ssh(SHOW + "<args>a  b</args><args>'c d'\n e\\;</args>"))))
                .containsExactly("[a]", "[b]", "[c]", "[d]", "[e;]");
    }

    @Test
    void eachArgIsOneArgumentAndNothingInItIsRun() throws IOException {
        Path planted = directory.resolve("planted");
        String hostile = "it's; touch " + planted + " $(touch " + planted + ")\nü";

        Trial.Result result =
                trial.run(ssh(SHOW + "<arg>a  b</arg><arg>\"c d\"</arg><arg/><arg>" + hostile + "</arg>"));

        assertThat(String.join("\n", result.succeeded().log())).contains("[a  b]\n[c d]\n[]\n[" + hostile + "]");
        assertThat(result.log()).anyMatch(line -> line.contains("<arg> is passed as text"));
        assertThat(planted).doesNotExist();
    }

    @Test
    void theCommandIsAShellLineWhoseOutputCanBeCaptured() throws IOException {
        Trial.Result result = trial.run(ssh("<command>echo a=1; echo b=$((1 + 1)) > /dev/stdout;\n echo note >&amp;2;"
                + " echo c=$SSH_CONNECTION</command><capture-output/>"));

        assertThat(result.succeeded().data()).containsEntry("a", "1").containsEntry("b", "2");
        assertThat(result.data().get("c")).startsWith("127.0.0.1 ");
        assertThat(result.log()).contains("note");
        assertThat(trial.run(ssh("<command>seq 2000</command><capture-output/>"))
                        .failedWith("ERR_OUTPUT_EXCEED_MAX_LEN"))
                .contains("2048");
    }

    @Test
    void aFailedCommandGivesItsStatusAndLastWords() throws IOException {
        assertThat(trial.run(ssh("<command>echo no space >&amp;2; exit 4</command>"))
                        .failedWith("E1111"))
                .isEqualTo("the command on ladle-test exited with status 4: no space");
    }

    @Test
    void killingTheRunEndsTheRemoteCommand() throws Exception {
        Trial.Result result = trial.killOnceItSays(
                "ready", ssh("<command>sleep 600 &amp; echo pid $!; echo pid $$; echo ready; wait</command>"));

        assertThat(result.step().status()).isEqualTo("KILLED");
        assertEnded(2, result.log());
    }

    @Test
    void aDaemonThatTheCommandStartsNeitherHoldsUpTheActionNorDies() throws Exception {
        Path go = directory.resolve("go");
        Path alive = directory.resolve("alive");

        trial.run(ssh(
                        "<command>(for i in $(seq 1200); do [ -e %s ] &amp;&amp; break; sleep 0.2; done; echo late; touch %s) &amp;</command>"
                                .formatted(go, alive)))
                .succeeded();

        assertThat(alive).doesNotExist();
        Files.createFile(go);
        Eventually.holds("the daemon has written", () -> Files.exists(alive));
    }

    @Test
    void saysWhyItCannotLogIn() throws IOException {
        int closed;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closed = socket.getLocalPort();
        }

        assertThat(runWith("Port \\d+", "Port " + closed).failedWith("COULD_NOT_CONNECT"))
                .contains("Connection refused");
        assertThat(runWith("client_key", "host_key").failedWith("AUTH_FAILED")).contains("must accept a key");
        assertThat(runWith("UserKnownHostsFile .*", "UserKnownHostsFile /dev/null")
                        .failedWith("AUTH_FAILED"))
                .contains("known_hosts");
    }

    @Test
    void aRehearsalRunsNothing() throws IOException {
        Path planted = directory.resolve("planted");

        assertThat(trial.rehearsedIn(directory.resolve("root"))
                        .run(ssh("<command>touch " + planted + "</command>"))
                        .failedWith("1"))
                .contains("--live");
        assertThat(planted).doesNotExist();
    }

    @Test
    void checksAndDescribes() throws IOException {
        assertThat(trial.findings(ssh("<command>a</command><args>it's</args>").replace("ladle-test", "-V")))
                .containsExactly(
                        "ERROR: <host> must be HOST or USER@HOST, not '-V'",
                        "ERROR: a ' is not closed. Put a backslash before one that is meant as text");
        assertThat(trial.plan(ssh("<command>load.sh</command><arg>a b</arg>")))
                .contains("run on ladle-test: load.sh 'a b'");
    }

    private Trial.Result runWith(String setting, String replacement) throws IOException {
        Path changed = Files.writeString(
                directory.resolve("ssh_config"), Files.readString(config).replaceAll(setting, replacement));
        return trial.property("ladle.ssh.config", changed).run(ssh("<command>true</command>"));
    }

    private static List<String> shown(Trial.Result result) {
        return result.succeeded().log().stream()
                .filter(line -> line.startsWith("["))
                .toList();
    }

    private static String ssh(String content) {
        return "<ssh xmlns=\"uri:oozie:ssh-action:0.2\"><host>ladle-test</host>" + content + "</ssh>";
    }
}
