package dev.ladle.cassandra.connector;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.metadata.token.Token;
import com.datastax.oss.driver.api.core.metadata.token.TokenRange;
import dev.ladle.cassandra.table.CqlTableSession;
import dev.ladle.transfer.error.TransferException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Divides a scan into queries that together read each row once. */
final class TokenRangeQueries {
    private static final Pattern ENDING = Pattern.compile("(?i)(\\sALLOW\\s++FILTERING\\s*+)?;?\\s*+$");

    private final CqlTableSession table;
    private final String select;
    private final Optional<String> condition;

    private TokenRangeQueries(CqlTableSession table, List<ColumnMetadata> columns, CassandraSource.ScanOptions scan) {
        this.table = table;
        select = "SELECT " + CqlTableSession.cql(columns) + " FROM " + table.cql();
        // The line end closes a comment, which would otherwise swallow the token range.
        condition = scan.where().map(where -> ENDING.matcher(where).replaceFirst("") + "\n");
    }

    static List<BoundStatement> of(
            CqlTableSession table, List<ColumnMetadata> columns, CassandraSource.ScanOptions scan) {
        TokenRangeQueries queries = new TokenRangeQueries(table, columns, scan);
        Optional<TokenMap> ring = table.session().getMetadata().getTokenMap();
        List<BoundStatement> all = ring.isEmpty() || queries.namesPartitions()
                ? List.of(queries.whole())
                : queries.byRange(ring.get().getTokenRanges(), scan.readers());
        return all.stream()
                .map(query -> query.setConsistencyLevel(scan.consistency())
                        .setPageSize(scan.pageSize())
                        .setIdempotent(true))
                .toList();
    }

    /** Whether the condition names a partition key. Cassandra cannot always combine such a condition with a token range. */
    private boolean namesPartitions() {
        return condition.stream()
                .anyMatch(where -> table.definition().getPartitionKey().stream()
                        .map(column -> "(?i)(?<!\\w)" + Pattern.quote(CqlTableSession.name(column)) + "(?!\\w)")
                        .anyMatch(name -> Pattern.compile(name).matcher(where).find()));
    }

    private BoundStatement whole() {
        return prepare(select + condition.map(where -> " WHERE " + where).orElse(""), 0)
                .bind();
    }

    private List<BoundStatement> byRange(Collection<TokenRange> ring, int readers) {
        String token = "token(" + CqlTableSession.cql(table.definition().getPartitionKey()) + ")";
        // The user's condition comes first, so that a LIMIT in it is refused and not applied to each range.
        String above =
                select + " WHERE " + condition.map(where -> where + "AND ").orElse("") + token + " > ?";
        PreparedStatement last = prepare(above, 1);
        PreparedStatement between = prepare(above + " AND " + token + " <= ?", 2);
        return TokenSlice.of(ring, readers).stream()
                .map(slice -> slice.upTo()
                        .map(end -> between.bind().setToken(1, end).setRoutingToken(end))
                        .orElseGet(last::bind)
                        .setToken(0, slice.above()))
                .toList();
    }

    private PreparedStatement prepare(String query, int markers) {
        PreparedStatement prepared = table.prepare(query + (condition.isPresent() ? " ALLOW FILTERING" : ""));
        if (prepared.getVariableDefinitions().size() != markers) {
            throw new TransferException("--cassandra-where-clause has a bind marker. Write the value in its place.");
        }
        return prepared;
    }

    /**
     * The tokens above one and up to another, which all lie on the same nodes.
     *
     * @param upTo absent at the end of the ring
     */
    record TokenSlice(Token above, Optional<Token> upTo) {
        /** Slices for so many readers, which together hold each token of the ring once. */
        static List<TokenSlice> of(Collection<TokenRange> ring, int readers) {
            int pieces = (readers + ring.size() - 1) / ring.size();
            return ring.stream()
                    .flatMap(range -> range.splitEvenly(pieces).stream())
                    .flatMap(range -> range.unwrap().stream())
                    .filter(range -> !range.isEmpty())
                    .map(range -> new TokenSlice(
                            range.getStart(),
                            // The driver ends the last range with the lowest token.
                            Optional.of(range.getEnd()).filter(end -> end.compareTo(range.getStart()) > 0)))
                    .toList();
        }
    }
}
