package dev.ladle.cassandra.cluster;

import com.datastax.dse.driver.api.core.config.DseDriverOption;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.config.ProgrammaticDriverConfigLoaderBuilder;
import dev.ladle.transfer.error.TransferException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** Opens sessions that close at once and keep no JVM alive. A cluster that cannot be reached is an error. */
public final class CqlSessions {
    /** Longer than a node's own limits, so that the node's more exact report arrives first. */
    private static final Duration REQUEST = Duration.ofSeconds(30);

    private static final Duration CONNECT = Duration.ofSeconds(10);

    private CqlSessions() {}

    /** A session that knows no schema, which makes it quick to open and to create tables with. */
    public static CqlSession open(CassandraClusterAddress cluster) {
        return open(cluster, settings().withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, false));
    }

    /**
     * A session that knows the tables of one keyspace, named as given or in lower case, and sends each request to a node
     * that has the data.
     */
    public static CqlSession open(CassandraClusterAddress cluster, String keyspace) {
        return open(
                cluster,
                settings()
                        .withStringList(
                                DefaultDriverOption.METADATA_SCHEMA_REFRESHED_KEYSPACES,
                                List.of(keyspace, keyspace.toLowerCase(Locale.ROOT))));
    }

    private static CqlSession open(CassandraClusterAddress cluster, ProgrammaticDriverConfigLoaderBuilder settings) {
        String failed = "Cannot connect to Cassandra at " + cluster.address()
                + cluster.login().map(login -> " as " + login.user()).orElse("") + ": ";
        List<InetSocketAddress> nodes = cluster.hosts().stream()
                .map(host -> new InetSocketAddress(host, cluster.port()))
                .filter(node -> !node.isUnresolved())
                .toList();
        if (nodes.isEmpty()) {
            throw new TransferException(failed + "unknown host.");
        }
        CqlSessionBuilder builder = CqlSession.builder()
                .withClassLoader(CqlSessions.class.getClassLoader())
                .withConfigLoader(settings.build())
                .withApplicationName("Ladle")
                .addContactPoints(nodes);
        cluster.login().ifPresent(login -> builder.withAuthCredentials(login.user(), login.password()));
        cluster.tls().ifPresent(tls -> builder.withSslEngineFactory(tls.engines()));
        try {
            return builder.build();
        } catch (DriverException | IllegalStateException e) {
            throw new TransferException(failed + CqlFailureMessages.ofConnecting(e, cluster), e);
        }
    }

    private static ProgrammaticDriverConfigLoaderBuilder settings() {
        return DriverConfigLoader.programmaticBuilder(CqlSessions.class.getClassLoader())
                .withString(DefaultDriverOption.LOAD_BALANCING_POLICY_CLASS, "DcInferringLoadBalancingPolicy")
                .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, REQUEST)
                .withDuration(DefaultDriverOption.METADATA_SCHEMA_REQUEST_TIMEOUT, REQUEST)
                .withDuration(DefaultDriverOption.CONTROL_CONNECTION_TIMEOUT, REQUEST)
                .withDuration(DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, CONNECT)
                .withDuration(DefaultDriverOption.CONFIG_RELOAD_INTERVAL, Duration.ZERO)
                .withBoolean(DefaultDriverOption.CONNECTION_WARN_INIT_ERROR, false)
                .withBoolean(DefaultDriverOption.TIMESTAMP_GENERATOR_FORCE_JAVA_CLOCK, true)
                .withBoolean(DseDriverOption.MONITOR_REPORTING_ENABLED, false)
                .withString(DefaultDriverOption.METRICS_FACTORY_CLASS, "NoopMetricsFactory")
                .withInt(DefaultDriverOption.SESSION_LEAK_THRESHOLD, 0)
                .withBoolean(DefaultDriverOption.NETTY_DAEMON, true)
                .withInt(DefaultDriverOption.NETTY_IO_SIZE, 2)
                .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0);
    }
}
