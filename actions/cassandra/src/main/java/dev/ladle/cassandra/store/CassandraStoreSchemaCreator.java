package dev.ladle.cassandra.store;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.loadbalancing.NodeDistance;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Creates the store's keyspace and table where they are missing. A role needs no right to create what is there. */
final class CassandraStoreSchemaCreator {
    private static final String TABLE = "ladle_job_store";

    /** The fewest that leave a quorum when one is lost. */
    private static final long REPLICAS = 3;

    private CassandraStoreSchemaCreator() {}

    /** Returns the table's name as CQL spells it. */
    static String ensure(CqlSession session, String keyspace, RetryBudget retries) {
        String quoted = CqlIdentifier.fromInternal(keyspace).asCql(false);
        String table = quoted + "." + TABLE;
        if (schema(session, "tables WHERE keyspace_name = ? AND table_name = ?", keyspace, TABLE)
                        .one()
                != null) {
            return table;
        }
        ResultSet known = schema(session, "keyspaces WHERE keyspace_name = ?", keyspace);
        // Both statements go to one node, since the others learn of the keyspace only later.
        Node maker = Objects.requireNonNull(known.getExecutionInfo().getCoordinator());
        Consumer<String> create =
                cql -> session.execute(SimpleStatement.newInstance(cql).setNode(maker));
        if (known.one() == null) {
            List<String> centres = session.getMetadata().getNodes().values().stream()
                    .map(Node::getDatacenter)
                    .filter(Objects::nonNull)
                    .toList();
            create.accept("CREATE KEYSPACE IF NOT EXISTS " + quoted + " WITH replication = " + replication(centres));
        }
        create.accept("CREATE TABLE IF NOT EXISTS " + table
                + " (store int, shelf text, name text, content text, revision bigint STATIC,"
                + " PRIMARY KEY (store, shelf, name)) WITH compaction = {'class': 'LeveledCompactionStrategy'}");
        session.getMetadata().getNodes().values().stream()
                .filter(node -> node.getOpenConnections() > 0 && node.getDistance() != NodeDistance.IGNORED)
                .forEach(node -> awaitTable(session, node, table, retries));
        return table;
    }

    /** Three replicas in each data centre, or one on each node of a smaller one. Nodes that are down count. */
    static String replication(List<String> dataCentreOfEachNode) {
        return dataCentreOfEachNode.stream()
                .collect(Collectors.groupingBy(centre -> centre, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map(centre ->
                        ", " + TypeCodecs.TEXT.format(centre.getKey()) + ": " + Math.min(REPLICAS, centre.getValue()))
                .collect(Collectors.joining("", "{'class': 'NetworkTopologyStrategy'", "}"));
    }

    /** The driver's check for agreement is not enough: it asks one node, which may not have heard of the change yet. */
    private static void awaitTable(CqlSession session, Node node, String table, RetryBudget retries) {
        SimpleStatement probe = SimpleStatement.newInstance("SELECT store FROM " + table + " LIMIT 1");
        while (true) {
            try {
                retries.retry(() -> session.execute(probe.setNode(node)));
                return;
            } catch (InvalidQueryException unknownTable) {
                if (!retries.pause()) {
                    throw unknownTable;
                }
            }
        }
    }

    private static ResultSet schema(CqlSession session, String rows, Object... values) {
        return session.execute("SELECT keyspace_name FROM system_schema." + rows, values);
    }
}
