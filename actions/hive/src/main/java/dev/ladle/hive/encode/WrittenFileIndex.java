package dev.ladle.hive.encode;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.Json;
import java.io.IOException;
import java.util.List;

/** The files that one task has written into its directory. */
public record WrittenFileIndex(List<File> files) {
    private static final String NAME = "index.json";

    /** A file, with the values of its rows' partition keys. */
    public record File(String name, List<String> partition, long rows) {}

    public static WrittenFileIndex read(Storage storage, Location directory) throws IOException {
        if (storage.find(directory.child(NAME)).isEmpty()) {
            throw new TransferException("The files that a task wrote in " + directory
                    + " are not there. The tasks, Ladle and Hive must share the table's file system.");
        }
        return Json.read(storage.readText(directory.child(NAME)), WrittenFileIndex.class);
    }

    void write(Storage storage, Location directory) throws IOException {
        storage.writeText(directory.child(NAME), Json.write(this));
    }
}
