package dev.ladle.app.toy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.metastore.jobs.CommitRecord;
import dev.ladle.transfer.pipeline.Checkpoint;
import dev.ladle.transfer.pipeline.Committer;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.Load;
import dev.ladle.transfer.pipeline.RowFeed;
import dev.ladle.transfer.pipeline.WriterFactory;
import dev.ladle.transfer.row.Row;
import dev.ladle.transfer.row.RowWriter;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.Json;
import dev.ladle.transfer.work.TransferContext;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/**
 * A directory with one file for each commit, and in it a line such as {@code orders|UPDATE|1|pan} for each row. A load
 * writes the file in a hidden directory, and the commit renames it into sight.
 */
record ToyDestination(Storage storage, Location directory) implements Destination, Committer {
    @Override
    public Traits traits() {
        return new Traits(
                directory.text(),
                Optional.empty(),
                Optional.empty(),
                Set.of(Capability.ATOMIC, Capability.CHANGES, Capability.SEVERAL_TABLES));
    }

    @Override
    public Load begin(Request request) throws IOException {
        Location staging = staging(request.commit());
        storage.createDirectories(staging.child("scratch"));
        return new Load() {
            private long written;

            @Override
            public Optional<Location> scratch() {
                return Optional.of(staging.child("scratch"));
            }

            @Override
            public void write(RowFeed rows) throws IOException {
                StringBuilder batch = new StringBuilder();
                for (WriterFactory.Fragment part : rows.writeInParallel(new Writers(staging))) {
                    batch.append(storage.readText(staging.child(part.description())));
                    written += part.rows();
                }
                storage.writeText(staging.child("batch"), batch.toString());
            }

            @Override
            public Intent prepare(Optional<Checkpoint> next) throws IOException {
                String file = "%05d-%s".formatted(storage.list(directory).size(), request.commit());
                return new Intent(written, new Batch(file), Map.of());
            }
        };
    }

    @Override
    public Committer committer() {
        return this;
    }

    @Override
    public Outcome commit(CommitRecord commit) throws IOException {
        Location file = directory.child(Json.read(commit.detail(), Batch.class).file());
        if (storage.find(file).isEmpty()) {
            storage.rename(staging(commit.id()).child("batch"), file);
        }
        return Outcome.DONE;
    }

    @Override
    public void cleanUp(CommitRecord found, boolean done) throws IOException {
        storage.delete(staging(found.id()));
    }

    private Location staging(String commit) {
        return directory.child("_" + commit);
    }

    record Batch(String file) {}

    record Writers(Location staging) implements WriterFactory {
        @Override
        public Output open(Schema table, TransferContext context) throws IOException {
            String name = UUID.randomUUID().toString();
            Writer out = new OutputStreamWriter(context.storage().create(staging.child(name)), UTF_8);
            RowWriter lines = new RowWriter() {
                @Override
                public void write(Row row) throws IOException {
                    out.write(table.table().orElse("query") + "|" + row.operation());
                    for (int column = 0; column < row.size(); column++) {
                        out.write("|" + (row.isNull(column) ? "" : row.text(column)));
                    }
                    out.write('\n');
                }

                @Override
                public void close() throws IOException {
                    out.close();
                }
            };
            return new Output(lines, () -> name);
        }
    }
}
