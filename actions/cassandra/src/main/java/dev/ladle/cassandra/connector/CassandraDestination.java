package dev.ladle.cassandra.connector;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import dev.ladle.cassandra.table.CqlTableAddress;
import dev.ladle.cassandra.table.CqlTableSession;
import dev.ladle.cassandra.table.CqlToSqlColumnMapping;
import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.pipeline.Checkpoint;
import dev.ladle.transfer.pipeline.Committer;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.Load;
import dev.ladle.transfer.pipeline.RowFeed;
import dev.ladle.transfer.pipeline.WriterFactory;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * A Cassandra table as the destination of an import. Rows show as they are written, and a failure leaves those that were.
 * The cursor moves only once all are acknowledged, so the next run writes the same keys again, and no outcome is unknown.
 *
 * @param name holds the cluster's own name, so that all spellings of its hosts lead to one lease
 * @param generation the table's id
 * @param mapping empty to pair all of the source's columns by name
 * @param overwrites whether rows of the source may overwrite each other
 */
record CassandraDestination(
        CqlTableAddress address,
        String name,
        String generation,
        List<CqlToSqlColumnMapping> mapping,
        DefaultConsistencyLevel consistency,
        boolean overwrites)
        implements Destination, Committer {

    static CassandraDestination of(
            CqlTableAddress address,
            List<CqlToSqlColumnMapping> mapping,
            DefaultConsistencyLevel consistency,
            boolean overwrites) {
        return CqlTableSession.with(address, table -> {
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

    private static String generation(CqlTableSession table) {
        return table.definition().getId().map(UUID::toString).orElse("");
    }

    @Override
    public Traits traits() {
        return new Traits(name, Optional.of(generation), Optional.of(List.of()), Set.of());
    }

    @Override
    public Load begin(Request request) {
        Writers writers = new Writers(this, Instant.now());
        return new Load() {
            private long written;

            @Override
            public void write(RowFeed rows) throws IOException {
                if (!rows.isEmpty()) {
                    CqlInsertStatement insertion = CqlTableSession.with(
                            address,
                            table -> CqlInsertStatement.of(
                                    table, mapping, rows.table().schema()));
                    if (!overwrites) {
                        new CqlKeyCollisionGuard(insertion, rows).run();
                    }
                    written = rows.writeInParallel(writers).stream()
                            .mapToLong(WriterFactory.Fragment::rows)
                            .sum();
                }
            }

            @Override
            public Intent prepare(Optional<Checkpoint> next) {
                return Intent.of(written);
            }
        };
    }

    @Override
    public Committer committer() {
        return this;
    }

    @Override
    public Outcome commit(CommitRecord commit) {
        return Outcome.DONE;
    }

    @Override
    public boolean reaches(String destination) {
        return destination.startsWith("cassandra:");
    }

    private RowWriter writer(Schema schema, Instant begun) {
        return CqlTableSession.handedTo(address, table -> {
            if (!generation(table).equals(generation)) {
                throw new TransferException(table.name() + " was created anew during the import. Run it again.");
            }
            return new CqlRowWriter(
                    table,
                    CqlInsertStatement.of(table, mapping, schema),
                    consistency,
                    new CqlRowWriter.Timestamps(begun, Instant.now(), overwrites));
        });
    }

    /**
     * Opens the tasks' writers.
     *
     * @param begun a time after the import got its lease and before it read anything. A task may outlive that lease,
     *     and its rows must then not replace those of an import that began later
     */
    record Writers(CassandraDestination destination, Instant begun) implements WriterFactory {
        @Override
        public Output open(Schema table, TransferContext context) {
            return new Output(destination.writer(table, begun), () -> "");
        }
    }
}
