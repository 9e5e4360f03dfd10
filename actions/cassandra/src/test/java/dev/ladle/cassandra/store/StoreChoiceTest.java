package dev.ladle.cassandra.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ladle.engine.error.LadleException;
import dev.ladle.engine.settings.SavedJobStoreFactory;
import dev.ladle.engine.settings.Settings;
import dev.ladle.metastore.H2Metastore;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.jobs.JobStore;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreChoiceTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ladle.format=text | metastore
            sqoop.cassandra.host= | metastore
            sqoop.job.storage.read.consistency.level=ONE | metastore
            sqoop.job.storage.implementations=metastore sqoop.cassandra.host=a | metastore
            sqoop.job.storage.implementations=com.cloudera.sqoop.metastore.hsqldb.AutoHsqldbStorage | metastore
            sqoop.cassandra.host=a,b sqoop.cassandra.keyspace=Jobs | keyspace jobs of Cassandra at a,b:9042
            sqoop.cassandra.port=9142 | keyspace ladle of Cassandra at 127.0.0.1:9142
            sqoop.job.storage.implementations=org.example.CassandraJobStorage | Cassandra at 127.0.0.1:9042
            """)
    void theSettingsChooseAStoreWithoutReachingIt(String settings, String location) {
        assertThat(open(settings).location()).endsWith(location);
        assertThat(home).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sqoop.job.storage.implementations=org.example.Mine | must be metastore or cassandra, not
            sqoop.cassandra.hosts=a | sqoop.cassandra.hosts is not a setting of the job store
            sqoop.cassandra.host=a:9042 | The port goes in sqoop.cassandra.port
            sqoop.cassandra.port=70000 | between 1 and 65535
            sqoop.cassandra.keyspace=a;b | letters, digits and underscores
            sqoop.cassandra.username=etl | set both
            sqoop.cassandra.truststore=absent.p12 | absent.p12 is not a file
            sqoop.cassandra.host=a sqoop.job.storage.read.consistency.level=LOCAL_SERIAL | must be one of ONE,
            sqoop.cassandra.host=a sqoop.job.storage.write.consistency.level=SERIAL | must be one of ANY,
            """)
    void aWrongSettingIsRefused(String settings, String message) {
        assertThatThrownBy(() -> open(settings))
                .isInstanceOf(LadleException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aCommandCannotAskForAnotherStore() {
        Settings local = parse("ladle.format=text");
        Settings shared = parse("sqoop.cassandra.host=a");

        assertThatThrownBy(() -> SavedJobStoreFactory.requireSame(local, shared))
                .hasMessageContaining("another job store");
        assertThatThrownBy(() -> SavedJobStoreFactory.requireSame(shared, parse("sqoop.cassandra.host=b")))
                .hasMessageContaining("another job store");
        assertThatCode(() ->
                        SavedJobStoreFactory.requireSame(shared, shared.with(Map.of("sqoop.cassandra.tls", "false"))))
                .doesNotThrowAnyException();
    }

    @Test
    void anUnreachableNodeIsAnErrorAndNothingIsKeptLocally() throws IOException {
        try (Socket deaf = new Socket()) {
            deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            JobStore store = open("sqoop.cassandra.port=" + deaf.getLocalPort());

            assertThatThrownBy(() -> store.cursors().set("cursor", "1"))
                    .isInstanceOf(MetastoreException.class)
                    .hasMessageContainingAll("job store", "127.0.0.1:" + deaf.getLocalPort(), "connection refused");
        }
        assertThat(home).isEmptyDirectory();
    }

    private JobStore open(String settings) {
        return SavedJobStoreFactory.open(
                home, parse(settings), Map.of(), new H2Metastore(home, Map.of()), Clock.systemUTC());
    }

    private static Settings parse(String pairs) {
        return new Settings(Arrays.stream(pairs.split(" "))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
    }
}
