package dev.ladle.transfer.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.work.TestSite;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTest {
    @TempDir
    Path directory;

    @OnDatabases(h2 = true)
    void aWrongPasswordIsNamedAsTheCauseAndNotShown(TestDatabase.Kind kind) {
        try (TestDatabase database = TestDatabase.create(kind)) {
            String url = database.url()
                    + (kind == TestDatabase.Kind.H2 ? ";USER=sa;PASSWORD=" : "?user=" + database.user() + "&password=")
                    + "canary77";
            assertThatThrownBy(() -> connect(ConnectionOptions.of(url)))
                    .hasMessageStartingWith("Cannot connect to jdbc:")
                    .hasMessageEndingWith("Check the user name and the password.")
                    .hasMessageNotContaining("canary77")
                    .hasNoCause();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:postgresql://%s/db", "jdbc:mysql://%s/db", "jdbc:sqlserver://%s;databaseName=db"})
    void aServerThatNeverAnswersIsGivenUpOn(String form) throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            ConnectionOptions options = new ConnectionOptions(
                    form.formatted("127.0.0.1:" + silent.getLocalPort()),
                    Optional.of("u"),
                    Optional.of("canary77"),
                    Optional.empty(),
                    Map.of("ladle.connect.seconds", "1"),
                    Optional.empty(),
                    OptionalInt.empty(),
                    false);
            assertThatThrownBy(() -> connect(options)).hasMessageContaining("as u: no answer within 1 seconds");
        }
    }

    @Test
    void aMissingDriverSaysWhereItsJarGoes() {
        assertThatThrownBy(() -> connect(ConnectionOptions.of("jdbc:oracle:thin:u/canary77@localhost:1/x")))
                .hasMessageStartingWith(
                        "No JDBC driver takes jdbc:oracle:thin:@localhost:1/x. Put the driver's jar in");
        assertThatThrownBy(() -> connect(Fixtures.withDriver(ConnectionOptions.of("jdbc:x:y"), "com.example.Absent")))
                .hasMessageContaining("com.example.Absent was not found");
        assertThatThrownBy(() -> connect(ConnectionOptions.of("postgresql://localhost/db")))
                .hasMessageContaining("is not a JDBC URL");
        ClassLoader loader = getClass().getClassLoader();
        assertThat(Drivers.missing("jdbc:mysql://localhost/db", Optional.of("com.mysql.jdbc.Driver"), loader))
                .isEmpty();
        assertThat(Drivers.missing("jdbc:hsqldb:file:x", Optional.empty(), loader))
                .isEmpty();
        assertThat(Drivers.missing("jdbc:teradata://localhost", Optional.empty(), loader))
                .isPresent();
    }

    @Test
    void aLoginBeforeTheHostIsRefusedBeforeADriverCanLogIt() {
        assertThatThrownBy(() -> connect(ConnectionOptions.of("jdbc:postgresql://u:canary77@localhost/db")))
                .hasMessageContaining("--username")
                .hasMessageNotContaining("canary77");
    }

    @Test
    @Tag("servers")
    void aDemandForTlsIsNotDropped() {
        try (TestDatabase database = TestDatabase.mariadb()) {
            assertThat(database.query("SELECT @@have_ssl"))
                    .as("the test server has no TLS")
                    .containsExactly("DISABLED");
            String url = database.url().replace("jdbc:mariadb:", "jdbc:mysql:");
            for (String demand :
                    List.of(url + "?requireSSL=true", url + "?sslMode=REQUIRED", database.url() + "?requireSSL=true")) {
                assertThatThrownBy(() -> connect(ConnectionOptions.of(demand, database.user(), database.password())))
                        .hasMessageContaining("ssl not enabled in the server");
            }
            connect(ConnectionOptions.of(url + "?sslMode=PREFERRED", database.user(), database.password()));
        }
    }

    @Test
    void aUsersJarAddsADriverAndADialect() throws IOException {
        Path services = Files.createDirectories(directory.resolve("jar/META-INF/services"));
        Files.writeString(services.resolve(Dialect.class.getName()), Homemade.class.getName());
        Files.writeString(services.resolve("java.sql.Driver"), DisguisedH2.class.getName());
        ConnectionOptions options = new ConnectionOptions(
                "jdbc:homemade:db",
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Map.of("h2", "jdbc:h2:mem:"),
                Optional.empty(),
                OptionalInt.empty(),
                false);
        try (URLClassLoader loader = new URLClassLoader(
                        new URL[] {directory.resolve("jar").toUri().toURL()},
                        getClass().getClassLoader());
                Database database = Database.connect(options, new SteeredSite(directory, loader))) {
            assertThat(database.dialectName()).isEqualTo("homemade");
            assertThat(database.tables()).isEmpty();
        }
    }

    private void connect(ConnectionOptions options) {
        Database.connect(options, new TestSite(directory)).close();
    }

    public static final class Homemade implements Dialect {
        @Override
        public String name() {
            return "homemade";
        }

        @Override
        public boolean serves(String url) {
            return url.startsWith("jdbc:homemade:");
        }
    }
}
