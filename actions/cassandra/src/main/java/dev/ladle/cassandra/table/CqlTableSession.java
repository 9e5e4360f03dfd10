package dev.ladle.cassandra.table;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.KeyspaceMetadata;
import com.datastax.oss.driver.api.core.metadata.schema.TableMetadata;
import dev.ladle.cassandra.cluster.CqlFailureMessages;
import dev.ladle.cassandra.cluster.CqlSessions;
import dev.ladle.transfer.database.ColumnNameMatcher;
import dev.ladle.transfer.error.TransferException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A session, and a table as the cluster defined it when the session began. */
public record CqlTableSession(CqlSession session, TableMetadata definition) implements AutoCloseable {
    public static CqlTableSession at(CqlTableAddress address) {
        CqlSession session = CqlSessions.open(address.cluster(), address.keyspace());
        try {
            KeyspaceMetadata keyspace = named(session.getMetadata().getKeyspaces(), address.keyspace())
                    .orElseThrow(() -> new TransferException("Cassandra at "
                            + address.cluster().address() + " has no keyspace " + address.keyspace() + "."));
            return new CqlTableSession(
                    session,
                    named(keyspace.getTables(), address.table()).orElseThrow(() -> missing(keyspace, address.table())));
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    /** Returns the result of work that needs the table, and closes it again. */
    public static <T> T with(CqlTableAddress address, Function<CqlTableSession, T> work) {
        try (CqlTableSession table = at(address)) {
            return work.apply(table);
        }
    }

    /** Opens the table for a new owner that will close it. It is closed here only if creating the owner fails. */
    public static <T extends AutoCloseable> T handedTo(CqlTableAddress address, Function<CqlTableSession, T> owner) {
        CqlTableSession table = at(address);
        try {
            return owner.apply(table);
        } catch (RuntimeException e) {
            table.close();
            throw e;
        }
    }

    /** CQL folds a name to lower case unless it was quoted when it was created. */
    private static <T> Optional<T> named(Map<CqlIdentifier, T> known, String typed) {
        return Optional.ofNullable(known.get(CqlIdentifier.fromInternal(typed)))
                .or(() -> Optional.ofNullable(known.get(CqlIdentifier.fromInternal(typed.toLowerCase(Locale.ROOT)))));
    }

    private static TransferException missing(KeyspaceMetadata keyspace, String table) {
        String others = keyspace.getTables().keySet().stream()
                .map(CqlIdentifier::asInternal)
                .sorted()
                .collect(Collectors.joining(", "));
        return new TransferException("There is no table " + table + " in the keyspace "
                + keyspace.getName().asInternal() + ". It has" + (others.isEmpty() ? " none." : ": " + others + "."));
    }

    /** The keyspace and the table, for messages. */
    public String name() {
        return definition.getKeyspace().asInternal() + "."
                + definition.getName().asInternal();
    }

    /** The name as statements need it. */
    public String cql() {
        return definition.getKeyspace().asCql(false) + "."
                + definition.getName().asCql(false);
    }

    public static String cql(List<ColumnMetadata> columns) {
        return columns.stream().map(column -> column.getName().asCql(false)).collect(Collectors.joining(", "));
    }

    public static String name(ColumnMetadata column) {
        return column.getName().asInternal();
    }

    public List<ColumnMetadata> columns() {
        return List.copyOf(definition.getColumns().values());
    }

    public ColumnNameMatcher columnNames() {
        return new ColumnNameMatcher(
                "the Cassandra table " + name(),
                columns().stream().map(CqlTableSession::name).toList());
    }

    public ColumnMetadata column(String typed) {
        return columns().get(columnNames().indexOf(typed));
    }

    public PreparedStatement prepare(String statement) {
        try {
            return session.prepare(statement);
        } catch (DriverException e) {
            throw new TransferException(
                    "Cassandra did not accept " + statement.replace('\n', ' ') + ": " + CqlFailureMessages.of(e), e);
        }
    }

    @Override
    public void close() {
        session.close();
    }
}
