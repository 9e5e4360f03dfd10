package dev.ladle.cassandra.connector;

import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.type.DataTypes;
import dev.ladle.cassandra.table.CqlColumnType;
import dev.ladle.cassandra.table.CqlTableSession;
import dev.ladle.cassandra.table.CqlToSqlColumnMapping;
import dev.ladle.cassandra.table.CqlValueFormatter;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.row.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The statement that writes one row whole, so that writing it again changes nothing.
 *
 * @param bindings the columns of the primary key come first
 */
record CqlInsertStatement(String table, String statement, List<CqlColumnValueBuilder> bindings, int keyColumns) {
    static CqlInsertStatement of(CqlTableSession table, List<CqlToSqlColumnMapping> mapping, Schema source) {
        if (table.columns().stream().anyMatch(column -> column.getType().equals(DataTypes.COUNTER))) {
            throw new TransferException(table.name() + " is a table of counters. Cassandra can only add to them, so"
                    + " a retry would count twice. Import into a table with bigint columns.");
        }
        List<ColumnMetadata> key = table.definition().getPrimaryKey();
        List<ColumnMetadata> columns = new ArrayList<>();
        List<CqlColumnValueBuilder> bindings = new ArrayList<>();
        for (CqlToSqlColumnMapping pairing : mapping.isEmpty() ? byName(table, source) : mapping) {
            ColumnMetadata column = table.column(pairing.cql());
            if (columns.contains(column)) {
                throw new TransferException("Two source columns go to the Cassandra column "
                        + CqlTableSession.name(column) + ". Name it once in the column mapping.");
            }
            int at = key.contains(column)
                    ? (int) columns.stream().filter(key::contains).count()
                    : columns.size();
            columns.add(at, column);
            bindings.add(
                    at,
                    CqlColumnValueBuilder.of(CqlColumnType.of(column, pairing), pairing, source, key.contains(column)));
        }
        for (ColumnMetadata column : key) {
            if (!columns.contains(column)) {
                throw new TransferException("No source column goes to " + CqlTableSession.name(column)
                        + ", which is in the primary key of " + table.name() + ". Add " + CqlTableSession.name(column)
                        + ":COLUMN to --cassandra-column-mapping.");
            }
        }
        String statement = "INSERT INTO " + table.cql() + " (" + CqlTableSession.cql(columns) + ") VALUES ("
                + String.join(", ", Collections.nCopies(columns.size(), "?")) + ")";
        return new CqlInsertStatement(table.name(), statement, List.copyOf(bindings), key.size());
    }

    private static List<CqlToSqlColumnMapping> byName(CqlTableSession table, Schema source) {
        for (String name : source.names()) {
            if (table.columnNames().find(name).isEmpty()) {
                throw new TransferException(table.columnNames().missing(name).getMessage()
                        + " Pair the columns with --cassandra-column-mapping, or choose some with --columns.");
            }
        }
        return source.names().stream().map(CqlToSqlColumnMapping::byName).toList();
    }

    List<CqlColumnValueBuilder> key() {
        return bindings.subList(0, keyColumns);
    }

    /** The key among a row's values, for a message. */
    String shownKey(List<@Nullable Object> values) {
        return IntStream.range(0, keyColumns)
                .mapToObj(index -> bindings.get(index).name() + " = " + CqlValueFormatter.shown(values.get(index)))
                .collect(Collectors.joining(", "));
    }
}
