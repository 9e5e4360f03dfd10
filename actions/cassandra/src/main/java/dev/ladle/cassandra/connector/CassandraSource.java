package dev.ladle.cassandra.connector;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.driver.api.core.metadata.schema.ColumnMetadata;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.SetType;
import dev.ladle.cassandra.table.CqlTableAddress;
import dev.ladle.cassandra.table.CqlTableSession;
import dev.ladle.cassandra.table.CqlToSqlColumnMapping;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.Scan;
import dev.ladle.transfer.pipeline.Source;
import dev.ladle.transfer.pipeline.Split;
import dev.ladle.transfer.row.RowReader;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.work.TransferContext;
import java.util.List;
import java.util.Optional;

/**
 * A Cassandra table as the input of an export.
 *
 * @param mapping its SQL columns, in order, are those of a record
 */
record CassandraSource(CqlTableAddress address, List<CqlToSqlColumnMapping> mapping, ScanOptions scan)
        implements Source, Split {
    /** Checks the mapping and the condition against the table. An empty mapping pairs all columns by name. */
    static CassandraSource of(CqlTableAddress address, List<CqlToSqlColumnMapping> given, ScanOptions scan) {
        return CqlTableSession.with(address, table -> {
            List<CqlToSqlColumnMapping> mapping = given.isEmpty()
                    ? table.columns().stream().map(CassandraSource::byName).toList()
                    : List.copyOf(given);
            TokenRangeQueries.of(table, CqlExportColumns.of(table, mapping).columns(), scan);
            return new CassandraSource(address, mapping, scan);
        });
    }

    /** A row for each element would repeat the other columns, which nobody should get without asking. */
    private static CqlToSqlColumnMapping byName(ColumnMetadata column) {
        String name = CqlTableSession.name(column);
        if (column.getType() instanceof ListType || column.getType() instanceof SetType) {
            throw new TransferException("The Cassandra column " + name + " is a collection. In"
                    + " --cassandra-column-mapping, " + name + ":column gives a row for each element, and " + name
                    + ":[column,column] a column for each.");
        }
        return CqlToSqlColumnMapping.byName(name);
    }

    @Override
    public Identity identify(Destination.Traits destination) {
        return Identity.withoutCursor(address.table());
    }

    @Override
    public Scan plan(Request request) {
        return Scan.ofRecords(this, () -> {});
    }

    @Override
    public RowReader open(Schema columns, TransferContext context) {
        return CqlTableSession.handedTo(address, table -> {
            CqlExportColumns selection = CqlExportColumns.of(table, mapping);
            selection.requireFit(columns);
            CqlPagePrefetcher pages = new CqlPagePrefetcher(
                    table, TokenRangeQueries.of(table, selection.columns(), scan), scan.readers(), context);
            return new CqlRowReader(table, pages, selection, columns, context::info);
        });
    }

    /**
     * Which rows of a table to read, and how.
     *
     * @param where a condition in CQL
     * @param readers how many token ranges are read at once
     */
    record ScanOptions(Optional<String> where, DefaultConsistencyLevel consistency, int pageSize, int readers) {}
}
