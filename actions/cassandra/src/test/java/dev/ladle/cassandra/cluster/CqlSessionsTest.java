package dev.ladle.cassandra.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.datastax.oss.driver.api.core.CqlSession;
import dev.ladle.cassandra.cluster.CassandraClusterAddress.Login;
import dev.ladle.testing.Servers;
import dev.ladle.testing.TestKeyspace;
import dev.ladle.transfer.error.TransferException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class CqlSessionsTest {
    private final Path truststore = Path.of(variable("TRUSTSTORE"));
    private final Login login = new Login(variable("USER"), variable("PASSWORD"));
    private final CassandraTlsSettings tls =
            CassandraTlsSettings.trusting(Optional.of(truststore), Optional.of(variable("TRUSTSTORE_PASSWORD")));

    @Test
    void knowsTheTablesOfItsKeyspace() {
        try (TestKeyspace keyspace = TestKeyspace.create()) {
            keyspace.execute("CREATE TABLE t (id int PRIMARY KEY)");
            try (CqlSession session = CqlSessions.open(
                    CassandraClusterAddress.at(TestKeyspace.HOST, TestKeyspace.port()), keyspace.name())) {
                assertThat(session.getMetadata().getKeyspace(keyspace.name()).flatMap(k -> k.getTable("t")))
                        .isPresent();
            }
        }
    }

    @Test
    void logsInOverTls() {
        try (CqlSession session = CqlSessions.open(guarded("127.0.0.1", login, tls))) {
            assertThat(session.execute("SELECT cluster_name FROM system.local"))
                    .extracting(row -> row.getString(0))
                    .containsExactly("ladle-test");
        }
    }

    @Test
    void explainsALoginThatIsWrongOrMissing() {
        refusal(guarded("127.0.0.1", new Login("ladle", "not-this-one"), tls))
                .hasMessageContaining("as ladle: it refused the login")
                .hasMessageNotContaining("not-this-one");
        refusal(guarded("127.0.0.1", null, tls)).hasMessageContaining("it wants a user name and a password");
    }

    @Test
    void refusesACertificateThatIsUntrustedOrForAnotherHost() {
        refusal(guarded("127.0.0.1", login, CassandraTlsSettings.trusting(Optional.empty(), Optional.empty())))
                .hasMessageContaining("TLS failed: unable to find valid certification path");
        refusal(guarded("127.0.0.2", login, tls)).hasMessageContainingAll("TLS failed", "127.0.0.2 found");
    }

    @Test
    void pointsAtTlsWhenTheNodeHangsUp() {
        refusal(guarded("127.0.0.1", login, null)).hasMessageContaining("whether the node uses TLS");
    }

    @Test
    void namesANodeThatIsNotThere() throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        refusal(CassandraClusterAddress.at("127.0.0.1", port))
                .hasMessageStartingWith("Cannot connect to Cassandra at 127.0.0.1:" + port + ": connection refused.");
    }

    @Test
    void explainsATruststoreThatCannotBeRead() {
        assertThatThrownBy(() -> CassandraTlsSettings.trusting(Optional.of(truststore), Optional.of("wrong")))
                .hasMessageContainingAll(truststore.toString(), "password was incorrect");
        assertThatThrownBy(() -> CassandraTlsSettings.trusting(Optional.of(truststore), Optional.empty()))
                .hasMessageContaining("Give its password");
    }

    private static AbstractThrowableAssert<?, ?> refusal(CassandraClusterAddress cluster) {
        return assertThatThrownBy(() -> CqlSessions.open(cluster).close()).isInstanceOf(TransferException.class);
    }

    private static CassandraClusterAddress guarded(String host, Login login, CassandraTlsSettings tls) {
        return new CassandraClusterAddress(
                List.of(host),
                Integer.parseInt(variable("TLS_PORT")),
                Optional.ofNullable(login),
                Optional.ofNullable(tls));
    }

    private static String variable(String name) {
        return Servers.variable("cassandra", "CASSANDRA_" + name);
    }
}
