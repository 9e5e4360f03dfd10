package dev.ladle.testing;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.Row;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** An empty Cassandra keyspace that belongs to one test, or one class of tests, and is dropped when it is closed. */
public final class TestKeyspace implements AutoCloseable {
    public static final String HOST = "127.0.0.1";

    private final String name = "t_" + UUID.randomUUID().toString().replace("-", "");
    private final CqlSession session;

    private TestKeyspace() {
        session = CqlSession.builder()
                .addContactPoint(new InetSocketAddress(InetAddress.getLoopbackAddress(), port()))
                .withLocalDatacenter("datacenter1")
                .withConfigLoader(DriverConfigLoader.programmaticBuilder()
                        .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, Duration.ofSeconds(60))
                        .withDuration(DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, Duration.ofSeconds(60))
                        .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, false)
                        .withBoolean(DefaultDriverOption.REQUEST_WARN_IF_SET_KEYSPACE, false)
                        .withBoolean(DefaultDriverOption.TIMESTAMP_GENERATOR_FORCE_JAVA_CLOCK, true)
                        .withString(DefaultDriverOption.METRICS_FACTORY_CLASS, "NoopMetricsFactory")
                        .withInt(DefaultDriverOption.SESSION_LEAK_THRESHOLD, 0)
                        .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                        .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                        .build())
                .build();
        execute(
                "CREATE KEYSPACE " + name + " WITH durable_writes = false"
                        + " AND replication = {'class': 'SimpleStrategy', 'replication_factor': 1}",
                "USE " + name);
    }

    public static TestKeyspace create() {
        return new TestKeyspace();
    }

    /** The port that asks for neither TLS nor a login. */
    public static int port() {
        return Integer.parseInt(Servers.variable("cassandra", "CASSANDRA_PORT"));
    }

    public String name() {
        return name;
    }

    /** Uses this keyspace. */
    public CqlSession session() {
        return session;
    }

    public void execute(String... statements) {
        for (String cql : statements) {
            session.execute(cql);
        }
    }

    /** Each row as its CQL literals, joined by {@code |}. Sorted, because Cassandra's order is that of its hashes. */
    public List<String> rows(String query) {
        return session.execute(query).all().stream()
                .map(TestKeyspace::literals)
                .sorted()
                .toList();
    }

    private static String literals(Row row) {
        return IntStream.range(0, row.size())
                .mapToObj(i -> row.isNull(i)
                        ? "NULL"
                        : row.codecRegistry().codecFor(row.getType(i)).format(row.getObject(i)))
                .collect(Collectors.joining("|"));
    }

    @Override
    public void close() {
        try (session) {
            execute("DROP KEYSPACE IF EXISTS " + name);
        }
    }
}
