package dev.ladle.hive.encode;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.error.TransferException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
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
        try (InputStream in = Channels.newInputStream(storage.read(directory.child(NAME)))) {
            return Json.read(new String(in.readAllBytes(), UTF_8), WrittenFileIndex.class);
        }
    }

    void write(Storage storage, Location directory) throws IOException {
        try (OutputStream out = storage.create(directory.child(NAME))) {
            out.write(Json.write(this).getBytes(UTF_8));
        }
    }
}
