package dev.ladle.transfer.directory;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.pipeline.Checkpoint;
import dev.ladle.transfer.pipeline.Destination;
import dev.ladle.transfer.pipeline.Load;
import dev.ladle.transfer.pipeline.RowFeed;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Stages a new directory whose files a caller writes. */
record CustomStagedDirectoryWrite(
        DirectoryDestination destination, Destination.Request request, DirectoryDestination.Filler filler)
        implements Load {

    @Override
    public void write(RowFeed rows) {}

    @Override
    public Intent prepare(Optional<Checkpoint> next) throws IOException {
        Storage storage = destination.storage();
        Location directory = destination.target().directory();
        if (storage.exists(directory)) {
            throw new TransferException(directory + " already exists. Name another directory.");
        }
        TargetDirectoryState state = TargetDirectoryState.inspect(destination, request);
        Location incoming = StagingDirectory.of(directory, request.commit(), StagedFilePublishPlan.Style.CREATE)
                .incoming();
        storage.createDirectories(incoming);
        DirectoryDestination.Filled filled = filler.fill(incoming);
        List<StagedFilePublishPlan.DataFile> files = storage.list(incoming).stream()
                .filter(entry -> !entry.directory())
                .map(StagedFilePublishPlan.DataFile::of)
                .toList();
        return new StagedFiles(StagedFilePublishPlan.Style.CREATE, files, List.of(), Optional.empty(), 0, Map.of())
                .writeManifest(destination, request, state, Optional.empty(), filled.rows(), filled.layout(), next);
    }
}
