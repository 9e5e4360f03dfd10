package dev.ladle.transfer.directory;

import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.cursor.CheckValueRanges;
import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Stages a new directory whose files a caller writes. */
record DirectoryStager(Storage storage, Location directory, Importer.Filler filler) implements Committer.Stager {
    @Override
    public Committer.Staged stage(Commit commit) throws IOException {
        if (storage.find(directory).isPresent()) {
            throw new TransferException(directory + " already exists. Name another directory.");
        }
        Location incoming = StagingDirectory.of(directory, commit.id(), PublishPlan.Style.CREATE)
                .incoming();
        storage.createDirectories(incoming);
        Importer.Filled filled = filler.fill(incoming);
        List<PublishPlan.DataFile> files = storage.list(incoming).stream()
                .filter(entry -> !entry.directory())
                .map(entry -> new PublishPlan.DataFile(entry.location().name(), entry.length()))
                .toList();
        String name = new ManifestFiles(storage, directory).nextName(Optional.empty());
        DirectoryIntent receipt = new DirectoryIntent(
                DirectoryIntent.VERSION,
                new PublishPlan(PublishPlan.Style.CREATE, commit.id(), name, files, List.of(), Optional.empty()),
                false,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
        CommitManifest record = new CommitManifest(
                CommitManifest.VERSION,
                commit.id(),
                commit.author(),
                filled.rows(),
                receipt,
                Optional.empty(),
                "",
                Optional.empty(),
                CheckValueRanges.NONE,
                0,
                filled.layout(),
                Optional.of(FileInventory.EMPTY));
        TextFiles.write(storage, incoming.child(ImportStager.SUCCESS), "");
        ManifestFiles.write(storage, incoming, record);
        return new Committer.Staged(filled.rows(), receipt, Optional.empty());
    }
}
