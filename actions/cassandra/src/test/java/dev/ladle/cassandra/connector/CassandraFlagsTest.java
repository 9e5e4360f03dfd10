package dev.ladle.cassandra.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.connector.Argument;
import dev.ladle.connector.Flag;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.engine.Engine;
import dev.ladle.engine.Ladle;
import dev.ladle.engine.task.Monitor;
import dev.ladle.sqoop.Sqoop;
import dev.ladle.sqoop.arguments.ConnectorRegistry;
import dev.ladle.sqoop.arguments.SqoopCommandParser;
import dev.ladle.sqoop.arguments.SqoopFlagRules;
import dev.ladle.sqoop.saved.SavedJobFlagOverrides;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CassandraFlagsTest {
    private static final ConnectorRegistry CONNECTORS = ConnectorRegistry.builtIn();

    private static SqoopCommand parse(String line) {
        String words = line.replace("@", "--connect jdbc:h2:mem: --cassandra-keyspace k --cassandra-table t");
        return SqoopCommandParser.parse(Argument.numbered(List.of(words.split(" "))), CONNECTORS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    cql-import --connect jdbc:h2:mem: --table t | cql-import needs --cassandra-keyspace
                    cql-export @                                | cql-export needs --table
                    cql-import @ -e $CONDITIONS                 | needs --split-by to run in parallel
                    cql-import @ --table t --target-dir d       | cql-import does not take --target-dir
                    cql-import --cassandra-passwordcanary       | cql-import has no such flag
                    cql-import @ --cassandra-enable-kerberos    | neither reads nor writes Cassandra with Kerberos
                    cql-import @ --cassandra-password canary --cassandra-password-file f | cannot be used together
                    """)
    void refusesWhatCannotRun(String line, String message) {
        assertThatThrownBy(() -> SqoopFlagRules.check(parse(line), CONNECTORS))
                .hasMessageContaining(message)
                .hasMessageNotContaining("canary");
    }

    @Test
    void overwritingDuplicatesImpliesOneReader() {
        assertThat(SqoopFlagRules.check(
                        parse("cql-import @ -e $CONDITIONS --cassandra-overwrite-duplicates"), CONNECTORS))
                .isEmpty();
    }

    @Test
    void anOverrideFindsItsToolAndReplacesItsAlternative() {
        SqoopCommand overrides = SqoopCommandParser.parseNested(
                        parse("job --exec j -- --cassandra-password-file f --where 1=1"), CONNECTORS)
                .orElseThrow();

        assertThat(overrides.tool()).isEqualTo(CassandraFlags.CQL_IMPORT);
        assertThat(SavedJobFlagOverrides.apply(parse("cql-import --cassandra-password old"), overrides, CONNECTORS)
                        .flags())
                .containsOnlyKeys(CassandraFlags.CASSANDRA_PASSWORD_FILE, Flag.WHERE);
    }

    @Test
    void aTruststoresPasswordImpliesTlsAndTooManyReadersAreReported(@TempDir Path home) throws Exception {
        List<String> log = new CopyOnWriteArrayList<>();
        try (ServerSocket node = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
                Ladle ladle = Ladle.builder(home).environment(Map.of()).open()) {
            String line = "cql-export --connect jdbc:h2:mem: --table t -m 65 --cassandra-keyspace k --cassandra-table t"
                    + " --cassandra-truststore-password canary --cassandra-port " + node.getLocalPort();
            FutureTask<Integer> firstByte = new FutureTask<>(() -> {
                try (node;
                        Socket client = node.accept()) {
                    return client.getInputStream().read();
                }
            });
            new Thread(firstByte).start();

            assertThatThrownBy(() -> Engine.of(ladle).command(Monitor.ofLines(log::add), workplace -> {
                        new Sqoop(workplace, log::add).run(List.of(line.split(" ")));
                        return true;
                    }))
                    .hasMessageContaining("Cannot connect to Cassandra");

            assertThat(firstByte.get())
                    .as("the type of a TLS handshake's record")
                    .isEqualTo(0x16);
            assertThat(log).anyMatch(message -> message.contains("at most 64 token ranges at once, not the 65"));
        }
    }
}
