package dev.ladle.transfer.database.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.testing.OnDatabases;
import dev.ladle.testing.TestDatabase;
import dev.ladle.transfer.database.ConnectionOptions;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.database.Fixtures;
import dev.ladle.transfer.source.TableReadOptions;
import dev.ladle.transfer.work.TestSite;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mockito.AdditionalAnswers;
import org.mockito.Mockito;

/** Logins to MySQL, and the sessions that they make. */
@Tag("servers")
class MySqlSessionTest {
    @TempDir
    Path directory;

    private TestDatabase database;

    @BeforeEach
    void start() {
        database = TestDatabase.mysql();
    }

    @AfterEach
    void stop() {
        database.close();
    }

    private ConnectionOptions options(String url) {
        return ConnectionOptions.of(url, database.user(), database.password());
    }

    private List<String> read(String options, String expression) {
        return Fixtures.rows(
                options(database.url() + options),
                TableReadOptions.ofQuery("SELECT " + expression + " AS v"),
                new TestSite(directory));
    }

    @Test
    @Tag("each-mysql-driver")
    void theDriverIsConnectorJIfThatIsThere() throws SQLException {
        try (Database session = Database.connect(options(database.url()), new TestSite(directory))) {
            assertThat(session.connection().getMetaData().getDriverName())
                    .startsWith(OnDatabases.Source.CONNECTOR_J ? "MySQL" : "MariaDB");
        }
    }

    @Test
    @Tag("each-mysql-driver")
    void theServerWaitsAtLeastAnHourForAReader() {
        assertThat(read("", "@@net_write_timeout")).containsExactly("3600");
        assertThat(read("?sessionVariables=net_write_timeout=7200", "@@net_write_timeout"))
                .containsExactly("7200");
    }

    @Test
    @Tag("each-mysql-driver")
    void thePlusOfAnOffsetStaysAPlus() {
        for (String offset : List.of("'+05:30'", "'%2B05:30'", "%27+05%3A30%27")) {
            assertThat(read("?sessionVariables=time_zone=" + offset, "@@time_zone"))
                    .containsExactly("+05:30");
        }
    }

    @Test
    @Tag("each-mysql-driver")
    void theSessionsZoneChangesOnlyOnRequest() {
        assertThat(read("?connectionTimeZone=+05:30", "@@time_zone")).containsExactly("SYSTEM");
        assertThat(read("?serverTimezone=+05:30&forceConnectionTimeZoneToSession=true", "@@time_zone"))
                .containsExactly("+05:30");
    }

    @Test
    @Tag("each-mysql-driver")
    void aLoginThatFailsOverTlsNamesTheRemedy() {
        assertThatThrownBy(() -> read("?useSSL=false", "1")).hasMessageContaining("allowPublicKeyRetrieval=true");
        assertThatThrownBy(() -> read("?sslMode=VERIFY_IDENTITY", "1")).hasMessageContaining("give sslMode=REQUIRED");
        assertThatThrownBy(
                        () -> read("?tlsVersions=TLSv1.2&tlsCiphersuites=TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256", "1"))
                .hasMessageContaining("sslMode=DISABLED");
        assertThat(read("?useSSL=false&allowPublicKeyRetrieval=true", "1")).containsExactly("1");
    }

    @Test
    void theAuroraModeIsRefusedByName() {
        ConnectionOptions aurora = options(database.url().replace("mysql:", "mysql:aurora:"));
        assertThatThrownBy(() -> Database.connect(aurora, new TestSite(directory)))
                .hasMessageContaining("Leave 'aurora:' out");
    }

    @Test
    void packetsAreReadOnlyWithADriverThatWasTested() throws SQLException {
        try (Database session = Database.connect(options(database.url()), new TestSite(directory))) {
            assertThat(MySqlPacketRowCursor.isAvailable(session)).isTrue();

            DatabaseMetaData newer = Mockito.mock(DatabaseMetaData.class);
            Mockito.when(newer.getDriverVersion()).thenReturn("3.6.0");
            Connection connection = Mockito.mock(Connection.class, AdditionalAnswers.delegatesTo(session.connection()));
            Mockito.doReturn(newer).when(connection).getMetaData();
            Database embedded = Mockito.mock(Database.class);
            Mockito.when(embedded.connection()).thenReturn(connection);
            assertThat(MySqlPacketRowCursor.isAvailable(embedded)).isFalse();
        }
    }
}
