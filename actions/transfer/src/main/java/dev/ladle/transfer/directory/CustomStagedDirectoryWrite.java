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
record CustomStagedDirectoryWrite(
        DirectoryDestination destination, Destination.Request request, DirectoryDestination.Filler filler)
        implements Load {
    /** The source of such a load: one table without columns or rows. */
    record NoRows() implements Source, Scan {
        @Override
        public Identity identify(Destination.Traits destination) {
            return Identity.withoutCursor("files");
        }

        @Override
        public Scan plan(Request request) {
            return this;
        }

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
    }

    @Override
    public void write(RowFeed rows) {}

    @Override
    public Intent prepare(Optional<Checkpoint> next) throws IOException {
        Storage storage = destination.storage();
        Location directory = destination.target().directory();
        if (storage.find(directory).isPresent()) {
            throw new TransferException(directory + " already exists. Name another directory.");
        }
        TargetDirectoryState state = TargetDirectoryState.inspect(destination, request);
        Location incoming = StagingDirectory.of(directory, request.commit(), StagedFilePublishPlan.Style.CREATE)
                .incoming();
        storage.createDirectories(incoming);
        DirectoryDestination.Filled filled = filler.fill(incoming);
        List<StagedFilePublishPlan.DataFile> files = storage.list(incoming).stream()
                .filter(entry -> !entry.directory())
                .map(entry ->
                        new StagedFilePublishPlan.DataFile(entry.location().name(), entry.length()))
                .toList();
        return new StagedFiles(StagedFilePublishPlan.Style.CREATE, files, List.of(), Optional.empty(), 0)
                .writeManifest(destination, request, state, Optional.empty(), filled.rows(), filled.layout(), next);
    }
}
