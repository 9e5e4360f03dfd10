package dev.ladle.cassandra.store;

import static com.datastax.oss.driver.api.core.ConsistencyLevel.ALL;
import static com.datastax.oss.driver.api.core.ConsistencyLevel.ANY;
import static com.datastax.oss.driver.api.core.ConsistencyLevel.EACH_QUORUM;
import static com.datastax.oss.driver.api.core.ConsistencyLevel.LOCAL_ONE;
import static com.datastax.oss.driver.api.core.ConsistencyLevel.LOCAL_QUORUM;
import static com.datastax.oss.driver.api.core.ConsistencyLevel.ONE;
import static com.datastax.oss.driver.api.core.ConsistencyLevel.QUORUM;
import static com.datastax.oss.driver.api.core.ConsistencyLevel.SERIAL;
import static com.datastax.oss.driver.api.core.ConsistencyLevel.THREE;
import static com.datastax.oss.driver.api.core.ConsistencyLevel.TWO;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import dev.ladle.cassandra.cluster.CassandraClusterAddress;
import dev.ladle.cassandra.cluster.CassandraTlsSettings;
import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.settings.MetastoreFactory;
import dev.ladle.engine.settings.SavedJobStoreFactory;
import dev.ladle.engine.settings.Settings;
import dev.ladle.transfer.work.UserErrors;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Where the job store is, and how it is used.
 *
 * @param reads the level for reading namespaces that are not serial, outside a transaction
 * @param writes the level for a transaction that changes no serial namespace
 * @param patience how long to try while other writers get in the way or nodes do not answer
 */
record CassandraStoreSettings(
        CassandraClusterAddress cluster,
        String keyspace,
        ConsistencyLevel reads,
        ConsistencyLevel writes,
        Duration patience) {
    private static final String HOST = "sqoop.cassandra.host";
    private static final String PORT = "sqoop.cassandra.port";
    private static final String KEYSPACE = "sqoop.cassandra.keyspace";
    private static final String USER = "sqoop.cassandra.username";
    private static final String PASSWORD = "sqoop.cassandra.password";
    private static final String TLS = "sqoop.cassandra.tls";
    private static final String TRUSTSTORE = "sqoop.cassandra.truststore";
    private static final String TRUSTSTORE_PASSWORD = "sqoop.cassandra.truststore.password";
    private static final String READS = "sqoop.job.storage.read.consistency.level";
    private static final String WRITES = "sqoop.job.storage.write.consistency.level";
    private static final List<String> KNOWN = List.of(
            HOST,
            PORT,
            KEYSPACE,
            USER,
            PASSWORD,
            TLS,
            TRUSTSTORE,
            TRUSTSTORE_PASSWORD,
            READS,
            WRITES,
            SavedJobStoreFactory.IMPLEMENTATIONS);

    /** Not LOCAL_SERIAL: a read at that level could decide another writer's transaction in one data centre alone. */
    private static final List<ConsistencyLevel> READ_LEVELS =
            List.of(ONE, LOCAL_ONE, TWO, THREE, LOCAL_QUORUM, QUORUM, EACH_QUORUM, ALL, SERIAL);

    private static final List<ConsistencyLevel> WRITE_LEVELS =
            List.of(ANY, ONE, LOCAL_ONE, TWO, THREE, LOCAL_QUORUM, QUORUM, EACH_QUORUM, ALL);
    private static final int HIGHEST_PORT = 65_535;

    static CassandraStoreSettings of(Settings settings) {
        refuseUnknown(settings);
        return new CassandraStoreSettings(
                new CassandraClusterAddress(
                        hosts(settings),
                        settings.number(PORT, CassandraClusterAddress.DEFAULT_PORT, 1, HIGHEST_PORT),
                        login(settings),
                        tls(settings)),
                keyspace(settings),
                level(settings, READS, READ_LEVELS),
                level(settings, WRITES, WRITE_LEVELS),
                MetastoreFactory.patience(settings));
    }

    String location() {
        return "keyspace " + keyspace + " of Cassandra at " + cluster.address();
    }

    /** A misspelled name would mean another store, or a password sent without TLS. */
    private static void refuseUnknown(Settings settings) {
        for (String name : new TreeSet<>(settings.asMap().keySet())) {
            if (SavedJobStoreFactory.governs(name) && !KNOWN.contains(name)) {
                throw new LadleException(
                        name + " is not a setting of the job store. Those are " + String.join(", ", KNOWN));
            }
        }
    }

    private static List<String> hosts(Settings settings) {
        String given = settings.text(HOST).orElse(CassandraClusterAddress.DEFAULT_HOST);
        List<String> hosts = Arrays.stream(given.split("[,\\s]+"))
                .filter(host -> !host.isEmpty())
                .toList();
        if (hosts.isEmpty() || hosts.stream().anyMatch(host -> host.matches("[^:]+:\\d+"))) {
            throw new LadleException(
                    HOST + " must list hosts, separated by commas, not '" + given + "'. The port goes in " + PORT);
        }
        return hosts;
    }

    private static String keyspace(Settings settings) {
        String name = settings.text(KEYSPACE).orElse("ladle");
        if (!name.matches("\\w{1,48}")) {
            throw new LadleException(
                    KEYSPACE + " must be at most 48 letters, digits and underscores, not '" + name + "'");
        }
        return name.toLowerCase(Locale.ROOT);
    }

    private static Optional<CassandraClusterAddress.Login> login(Settings settings) {
        if (settings.text(USER).isPresent() != settings.text(PASSWORD).isPresent()) {
            throw new LadleException("set both " + USER + " and " + PASSWORD + ", or neither");
        }
        return settings.text(USER)
                .map(user -> new CassandraClusterAddress.Login(
                        user, settings.text(PASSWORD).orElseThrow()));
    }

    private static Optional<CassandraTlsSettings> tls(Settings settings) {
        Optional<Path> truststore = settings.text(TRUSTSTORE).map(Path::of);
        return settings.flag(TLS, truststore.isPresent())
                ? Optional.of(UserErrors.explained(
                        () -> CassandraTlsSettings.trusting(truststore, settings.text(TRUSTSTORE_PASSWORD))))
                : Optional.empty();
    }

    private static ConsistencyLevel level(Settings settings, String name, List<ConsistencyLevel> allowed) {
        String given = settings.text(name).orElse(QUORUM.name());
        return allowed.stream()
                .filter(level -> level.name().equalsIgnoreCase(given))
                .findFirst()
                .orElseThrow(() -> new LadleException(name + " must be one of "
                        + allowed.stream().map(ConsistencyLevel::name).collect(Collectors.joining(", "))
                        + ", not '" + given + "'"));
    }
}
