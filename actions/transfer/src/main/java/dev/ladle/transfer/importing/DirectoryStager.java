package dev.ladle.transfer.importing;

import dev.ladle.transfer.commit.Commit;
import dev.ladle.transfer.cursor.Ranges;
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
        Location incoming =
                Staging.of(directory, commit.id(), Publication.Style.CREATE).incoming();
        storage.createDirectories(incoming);
        Importer.Filled filled = filler.fill(incoming);
        List<Publication.DataFile> files = storage.list(incoming).stream()
                .filter(entry -> !entry.directory())
                .map(entry -> new Publication.DataFile(entry.location().name(), entry.length()))
                .toList();
        String name = new HiddenRecords(storage, directory).nextName(Optional.empty());
        Receipt receipt = new Receipt(
                Receipt.VERSION,
                new Publication(Publication.Style.CREATE, commit.id(), name, files, List.of(), Optional.empty()),
                false,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty());
        HiddenRecord record = new HiddenRecord(
                HiddenRecord.VERSION,
                commit.id(),
                commit.author(),
                filled.rows(),
                receipt,
                Optional.empty(),
                "",
                Optional.empty(),
                Ranges.NONE,
                0,
                filled.layout(),
                Optional.of(Manifest.EMPTY));
        TextFiles.write(storage, incoming.child(ImportStager.SUCCESS), "");
        HiddenRecords.write(storage, incoming, record);
        return new Committer.Staged(filled.rows(), receipt, Optional.empty());
    }
}
