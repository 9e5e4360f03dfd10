package dev.ladle.app.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ladle.app.Bin;
import dev.ladle.testing.Servers;
import dev.ladle.testing.TestDatabase;
import dev.ladle.testing.TestFiles;
import dev.ladle.testing.TestHadoop;
import dev.ladle.testing.TestKeyspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example cassandra-sync, with its job and cursor kept in Cassandra: first on threads, then on YARN. */
class CassandraExampleIT {
    private static final Path EXAMPLE = Bin.PROJECT.resolve("examples/workflows/cassandra-sync");

    private final TestDatabase shop = TestDatabase.mariadb();
    private final TestKeyspace keyspace = TestKeyspace.create();

    @TempDir
    Path directory;

    @BeforeEach
    void createTablesAndChooseTheStore() throws IOException {
        shop.execute(Files.readString(EXAMPLE.resolve("schema.sql")).strip().split(";"));
        keyspace.execute(Files.readString(EXAMPLE.resolve("schema.cql")));
        Files.writeString(Files.createDirectory(new Bin(directory).home()).resolve("sqoop-site.xml"), """
                <configuration>
                  <property><name>sqoop.cassandra.host</name><value>%s</value></property>
                  <property><name>sqoop.cassandra.port</name><value>%s</value></property>
                  <property><name>sqoop.cassandra.keyspace</name><value>%s</value></property>
                </configuration>""".formatted(
                        TestKeyspace.HOST, TestKeyspace.port(), keyspace.name()));
    }

    @AfterEach
    void drop() {
        try (shop) {
            keyspace.close();
        }
    }

    @Test
    void aSecondRunImportsOnlyTheNewRowsAndTheExportReturnsThemAll() throws IOException {
        // In this zone one of the example's times never happened.
        Bin threads = new Bin(directory).with("TZ", "Europe/Berlin");
        Bin yarn = threads.with("HADOOP_CONF_DIR", TestHadoop.siteFiles());
        threads.sqoop(
                        List.of("job", "--create", "customers", "--"),
                        List.of("--options-file", EXAMPLE.resolve("import.options"), "-m", "2"),
                        List.of("--connect", shop.url(), "--username", shop.user(), "--password", shop.password()),
                        List.of("--cassandra-keyspace", keyspace.name(), "--cassandra-port", variable("TLS_PORT")),
                        List.of("--cassandra-username", variable("USER"), "--cassandra-password", variable("PASSWORD")),
                        List.of("--cassandra-truststore-location", variable("TRUSTSTORE")),
                        List.of("--cassandra-truststore-password", variable("TRUSTSTORE_PASSWORD")))
                .succeeded();
        List<Object> run = List.of(
                "run",
                EXAMPLE,
                "--json",
                "-DjdbcUrl=" + shop.url(),
                "-DdbUser=" + shop.user(),
                "-DdbPassword=" + shop.password(),
                "-DcassandraPort=" + TestKeyspace.port(),
                "-Dkeyspace=" + keyspace.name());

        Bin.Result first = threads.ladle(run).succeeded();
        shop.execute("INSERT INTO customers (name, credit, work_phone) SELECT seq, seq / 4, seq FROM seq_1_to_500");
        Bin.Result second = yarn.ladle(run).succeeded();

        assertThat(first.step("import").get("rows").asLong()).isEqualTo(3);
        assertThat(second.step("import").get("rows").asLong()).isEqualTo(500);
        assertThat(second.step("export").get("rows").asLong()).isEqualTo(503);
        for (String step : List.of("import", "export")) {
            assertThat(second.step(step).get("externalId").asText()).startsWith("application_");
        }
        assertThat(keyspace.rows("SELECT name, toJson(joined), phones FROM customers WHERE id = 2"))
                .containsExactly(
                        "'The Cook''s Corner'|'\"2024-03-31 02:30:00.000Z\"'|{'home':'555-0101','work':'555-0102'}");
        assertThat(shop.query("SELECT * FROM customer_report ORDER BY customer_id"))
                .isEqualTo(shop.query("SELECT * FROM customers ORDER BY customer_id"));

        // Without the settings that lead to Cassandra, this home knows of no job.
        assertThat(threads.sqoop("job", "--show", "customers").succeeded().out())
                .contains("last.value = 503");
        Files.delete(threads.home().resolve("sqoop-site.xml"));
        assertThat(threads.sqoop("job", "--list").succeeded().out()).doesNotContain("customers");

        for (String secret : List.of(variable("PASSWORD"), variable("TRUSTSTORE_PASSWORD"))) {
            assertThat(threads.transcript()).doesNotContain(secret);
            assertThat(TestFiles.holding(secret, threads.home())).isEmpty();
        }
        assertThat(TestHadoop.filesHolding(variable("PASSWORD"))).isEmpty();
    }

    private static String variable(String name) {
        return Servers.variable("cassandra", "CASSANDRA_" + name);
    }
}
