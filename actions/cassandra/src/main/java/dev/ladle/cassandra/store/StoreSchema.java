package dev.ladle.cassandra.store;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.type.codec.TypeCodecs;
import dev.ladle.metastore.MetastoreException;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Creates the store's keyspace and table where they are missing. A role needs no right to create what is there. */
final class StoreSchema {
    private static final String TABLE = "ladle_job_store";

    /** The fewest that leave a quorum when one is lost. */
    private static final long REPLICAS = 3;

    private StoreSchema() {}

    /** Returns the table's name as CQL spells it. */
    static String ensure(CqlSession session, String keyspace) {
        String quoted = CqlIdentifier.fromInternal(keyspace).asCql(false);
        String table = quoted + "." + TABLE;
        if (found(session, "tables WHERE keyspace_name = ? AND table_name = ?", keyspace, TABLE)) {
            return table;
        }
        if (!found(session, "keyspaces WHERE keyspace_name = ?", keyspace)) {
            List<String> centres = session.getMetadata().getNodes().values().stream()
                    .map(Node::getDatacenter)
                    .filter(Objects::nonNull)
                    .toList();
            create(session, "CREATE KEYSPACE IF NOT EXISTS " + quoted + " WITH replication = " + replication(centres));
        }
        create(
                session,
                "CREATE TABLE IF NOT EXISTS " + table
                        + " (store int, shelf text, name text, content text, revision bigint STATIC,"
                        + " PRIMARY KEY (store, shelf, name)) WITH compaction = {'class': 'LeveledCompactionStrategy'}");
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

    /** A session that knows no schema does not wait by itself until the other nodes have a change to it. */
    private static void create(CqlSession session, String statement) {
        session.execute(statement);
        if (!session.checkSchemaAgreement()) {
            throw new MetastoreException("Cassandra's nodes do not yet agree on the job store's new keyspace or table."
                    + " Try again; 'nodetool describecluster' shows which are behind");
        }
    }

    private static boolean found(CqlSession session, String rows, Object... values) {
        return session.execute("SELECT keyspace_name FROM system_schema." + rows, values)
                        .one()
                != null;
    }
}
