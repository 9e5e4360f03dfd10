package dev.ladle.transfer.directory;

import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * How a commit's staged files become visible. Names are relative to the destination.
 *
 * @param generation the id of the commit that created the directory. It tells its files from later ones of the same name
 * @param record the hidden record's name
 * @param retired the existing files that these replace
 * @param entry for a {@link CatalogTable}, what its catalog is told once the files are in place
 */
record StagedFilePublishPlan(
        Style style,
        String generation,
        String record,
        List<DataFile> files,
        List<String> retired,
        Optional<String> entry) {
    StagedFilePublishPlan {
        files = List.copyOf(files);
        retired = List.copyOf(retired);
    }

    List<String> names() {
        return files.stream().map(DataFile::name).toList();
    }

    enum Style {
        /** One rename makes the directory. */
        CREATE,
        /** One rename takes the old directory away and another brings the new. */
        SWAP,
        /** The record, then each file, is renamed into the directory. */
        ADD,
        /** As a swap, but the entries that were not joined move to the new directory. See {@link CompactionPublisher}. */
        COMPACT
    }

    record DataFile(String name, long length) {
        static DataFile of(Storage.Entry file) {
            return new DataFile(file.location().name(), file.length());
        }

        /** Whether a directory has a file of this name and length. */
        boolean isIn(Storage storage, Location directory) throws IOException {
            return storage.find(directory.child(name))
                    .filter(found -> found.length() == length)
                    .isPresent();
        }
    }
}
