package dev.ladle.transfer.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;

/** Reads and writes the small files that go with a commit. */
final class TextFiles {
    private TextFiles() {}

    static String read(Storage storage, Location file) throws IOException {
        try (InputStream in = Channels.newInputStream(storage.read(file))) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    static void write(Storage storage, Location file, String text) throws IOException {
        try (OutputStream out = storage.create(file)) {
            out.write(text.getBytes(UTF_8));
        }
    }
}
