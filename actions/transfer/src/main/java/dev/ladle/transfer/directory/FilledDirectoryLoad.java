package dev.ladle.transfer.directory;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.pipeline.Checkpoint;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.Load;
import dev.ladle.transfer.pipeline.RowFeed;
import dev.ladle.transfer.pipeline.Scan;
import dev.ladle.transfer.pipeline.Source;
import dev.ladle.transfer.pipeline.SourceTable;
import dev.ladle.transfer.pipeline.Split;
import dev.ladle.transfer.row.Schema;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Stages a new directory whose files a caller writes. */
record FilledDirectoryLoad(
        DirectoryDestination destination, Destination.Request request, DirectoryDestination.Filler filler)
        implements Load {
    static final Source NO_SOURCE = new Source() {
        @Override
        public Identity identify(Destination.Traits destination) {
            return Identity.withoutCursor("files");
        }

        @Override
        public Scan plan(Request request) {
            return new Scan() {
                @Override
                public List<SourceTable> tables() {
                    return List.of(new SourceTable(new Schema(Optional.empty(), List.of()), List.of()));
                }

                @Override
                public List<Split> splits() {
                    return List.of();
                }

                @Override
                public void close() {}
            };
        }
    };

    @Override
    public void write(RowFeed rows) {}

    @Override
    public Intent prepare(Optional<Checkpoint> next) throws IOException {
        Storage storage = destination.environment.storage();
        Location directory = destination.target.directory();
        if (storage.find(directory).isPresent()) {
            throw new TransferException(directory + " already exists. Name another directory.");
        }
        Location incoming = StagingDirectory.of(directory, request.commit(), PublishPlan.Style.CREATE)
                .incoming();
        storage.createDirectories(incoming);
        DirectoryDestination.Filled filled = filler.fill(incoming);
        List<PublishPlan.DataFile> files = storage.list(incoming).stream()
                .filter(entry -> !entry.directory())
                .map(entry -> new PublishPlan.DataFile(entry.location().name(), entry.length()))
                .toList();
        String name = new ManifestFiles(storage, directory).nextName(Optional.empty());
        PublishPlan plan =
                new PublishPlan(PublishPlan.Style.CREATE, request.commit(), name, files, List.of(), Optional.empty());
        DirectoryIntent intent = DirectoryIntent.of(plan, false, Optional.empty(), request, next);
        storage.writeText(incoming.child(DirectoryLoad.SUCCESS), "");
        ManifestFiles.write(
                storage,
                incoming,
                CommitManifest.of(
                        request,
                        destination.environment.log().origin(),
                        filled.rows(),
                        intent,
                        next,
                        0,
                        filled.layout(),
                        Optional.of(FileInventory.EMPTY)));
        return intent.toStore(filled.rows());
    }
}
