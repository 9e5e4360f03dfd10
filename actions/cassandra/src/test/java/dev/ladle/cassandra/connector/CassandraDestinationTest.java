package dev.ladle.cassandra.connector;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import dev.ladle.cassandra.cluster.CassandraClusterAddress;
import dev.ladle.cassandra.table.CqlTableAddress;
import dev.ladle.testing.TestKeyspace;
import dev.ladle.testing.destinations.DestinationSuite;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.TransferEnvironment;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class CassandraDestinationTest extends DestinationSuite {
    private final TestKeyspace keyspace = TestKeyspace.create();

    @BeforeEach
    void createTheTable() {
        keyspace.execute("CREATE TABLE copied (id int PRIMARY KEY, v text)");
    }

    @AfterEach
    void dropTheKeyspace() {
        keyspace.close();
    }

    @Override
    protected Destination open(TransferEnvironment environment) {
        CassandraClusterAddress cluster = new CassandraClusterAddress(
                List.of(CassandraClusterAddress.DEFAULT_HOST), TestKeyspace.port(), Optional.empty(), Optional.empty());
        return CassandraDestination.of(
                new CqlTableAddress(cluster, keyspace.name(), "copied"),
                List.of(),
                DefaultConsistencyLevel.LOCAL_ONE,
                false);
    }

    @Override
    protected List<String> rows() {
        return keyspace.rows("SELECT id, v FROM copied").stream()
                .map(row -> row.replace("'", ""))
                .toList();
    }
}
