package dev.ladle.cassandra.store;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchStatementBuilder;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import dev.ladle.cassandra.store.OptimisticTransaction.PendingWrites.Change;
import dev.ladle.metastore.jobs.KeyValueNamespace;
import dev.ladle.metastore.jobs.KeyValueStorage.Entry;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The statements on the store's entries. All lie in one partition, because Cassandra makes a conditional batch atomic
 * only there. Each change raises the partition's revision, which is 0 before the first.
 */
final class KeyValueCqlStatements {
    private final CqlSession session;
    private final PreparedStatement revision;
    private final PreparedStatement get;
    private final PreparedStatement page;
    private final PreparedStatement raise;
    private final PreparedStatement put;
    private final PreparedStatement delete;
    private final PreparedStatement now;

    KeyValueCqlStatements(CqlSession session, String table) {
        this.session = session;
        revision = session.prepare("SELECT DISTINCT revision FROM " + table + " WHERE store = 0");
        get = session.prepare("SELECT content FROM " + table + " WHERE store = 0 AND shelf = ? AND name = ?");
        page = session.prepare(
                "SELECT name, content FROM " + table + " WHERE store = 0 AND shelf = ? AND name > ? LIMIT ?");
        raise = session.prepare("UPDATE " + table + " SET revision = ? WHERE store = 0 IF revision = ?");
        put = session.prepare("UPDATE " + table + " SET content = ? WHERE store = 0 AND shelf = ? AND name = ?");
        delete = session.prepare("DELETE FROM " + table + " WHERE store = 0 AND shelf = ? AND name = ?");
        now = session.prepare("SELECT toTimestamp(now()) FROM system.local WHERE key = 'local'");
    }

    /** A serial read. It finishes any change that is half made, so that a quorum then has all up to this revision. */
    long revision() {
        Row row = session.execute(revision.bind().setConsistencyLevel(ConsistencyLevel.SERIAL))
                .one();
        return row == null ? 0 : row.getLong(0);
    }

    Optional<String> get(KeyValueNamespace namespace, String key, ConsistencyLevel level) {
        return Optional.ofNullable(
                        session.execute(get.bind(namespace.name(), key).setConsistencyLevel(level))
                                .one())
                .map(row -> row.getString(0));
    }

    List<Entry> page(KeyValueNamespace namespace, String after, int limit, ConsistencyLevel level) {
        return session.execute(page.bind(namespace.name(), after, limit).setConsistencyLevel(level))
                .map(row ->
                        new Entry(Objects.requireNonNull(row.getString(0)), Objects.requireNonNull(row.getString(1))))
                .all();
    }

    /** The time on the node that answers. */
    Instant now() {
        Row row = session.execute(now.bind().setConsistencyLevel(ConsistencyLevel.LOCAL_ONE))
                .one();
        return Objects.requireNonNull(Objects.requireNonNull(row).getInstant(0));
    }

    /** Makes all changes if the revision is still the one given, and else none. The level is for the commit phase. */
    boolean change(long seen, List<Change> changes, ConsistencyLevel level) {
        BoundStatement condition = raise.bind(seen + 1);
        BatchStatementBuilder batch = BatchStatement.builder(BatchType.UNLOGGED)
                .setConsistencyLevel(level)
                .setSerialConsistencyLevel(ConsistencyLevel.SERIAL)
                .addStatement(seen == 0 ? condition.setToNull(1) : condition.setLong(1, seen));
        for (Change change : changes) {
            String namespace = change.namespace().name();
            batch.addStatement(change.content()
                    .map(content -> put.bind(content, namespace, change.key()))
                    .orElseGet(() -> delete.bind(namespace, change.key())));
        }
        return session.execute(batch.build()).wasApplied();
    }

    void close() {
        session.close();
    }
}
