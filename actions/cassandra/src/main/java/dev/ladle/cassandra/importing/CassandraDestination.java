package dev.ladle.cassandra.importing;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import dev.ladle.cassandra.table.ColumnPairing;
import dev.ladle.cassandra.table.TableAddress;
import dev.ladle.cassandra.table.TableSession;
import dev.ladle.transfer.cursor.RowSelection;
import dev.ladle.transfer.directory.Sink;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.source.SourceSession;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * A Cassandra table as the destination of an import.
 *
 * @param name holds the cluster's own name, so that all spellings of its hosts lead to one lease
 * @param generation the table's id
 * @param mapping empty to pair all of the source's columns by name
 * @param overwrites whether rows of the source may take each other's place
 */
public record CassandraDestination(
        TableAddress address,
        String name,
        String generation,
        List<ColumnPairing> mapping,
        DefaultConsistencyLevel consistency,
        boolean overwrites)
        implements Sink {
    static final String OVERWRITE_FLAG = "--cassandra-overwrite-duplicates";

    public static CassandraDestination of(
            TableAddress address,
            List<ColumnPairing> mapping,
            DefaultConsistencyLevel consistency,
            boolean overwrites) {
        return TableSession.with(address, table -> {
            String cluster = table.session().getMetadata().getClusterName().orElse("");
            return new CassandraDestination(
                    address,
                    "cassandra:" + cluster + " " + table.name(),
                    generation(table),
                    List.copyOf(mapping),
                    consistency,
                    overwrites);
        });
    }

    private static String generation(TableSession table) {
        return table.definition().getId().map(UUID::toString).orElse("");
    }

    @Override
    public void admit(SourceSession source, Optional<RowSelection> increment) throws IOException {
        InsertStatement insertion =
                TableSession.with(address, table -> InsertStatement.of(table, mapping, source.schema()));
        if (!overwrites) {
            new KeyCollisionCheck(insertion, source, increment).run();
        }
    }

    @Override
    public RowWriter open(Schema schema, Instant begun, TransferContext context) {
        return TableSession.handedTo(address, table -> {
            if (!generation(table).equals(generation)) {
                throw new TransferException(table.name() + " was created anew during the import. Run it again.");
            }
            return new CqlRowWriter(
                    table,
                    InsertStatement.of(table, mapping, schema),
                    consistency,
                    new WriteTimestamps(begun, Instant.now(), overwrites));
        });
    }
}
