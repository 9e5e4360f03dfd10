package dev.ladle.hive.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ladle.engine.error.LadleException;
import dev.ladle.transfer.storage.Location;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.util.List;
import java.util.Optional;

/**
 * The columns of a table's files, noted in a hidden file beside them. An external table's files outlive its definition,
 * and Hive reads text and ORC by position, so a table that is made over them again must begin with the same columns.
 *
 * <p>Like an import's record, the note is attached to an empty file where that is possible, so that {@code hadoop fs
 * -cat} does not print it.
 */
record ColumnListFile(Storage storage, Location directory) {
    /** A new table would show the values of earlier files in the wrong columns. */
    static final class Mismatch extends LadleException {
        Mismatch(WritableHiveTable target, List<String> inFiles, List<String> inTable) {
            super(target.directory() + " holds files with the columns " + String.join(", ", inFiles)
                    + ", which Hive reads by position, and the new table " + target.name() + " has "
                    + String.join(", ", inTable) + ". Import into another directory, or delete those files. To keep"
                    + " them, define the table yourself with their columns first and any new ones last");
        }
    }

    Optional<List<String>> read() throws IOException {
        if (storage.find(file()).isEmpty()) {
            return Optional.empty();
        }
        try (InputStream content = Channels.newInputStream(storage.read(file()))) {
            byte[] names = storage.attachment(file()).orElse(content.readAllBytes());
            return Optional.of(HiveImportColumnHistory.parse(new String(names, UTF_8)))
                    .filter(list -> !list.isEmpty());
        }
    }

    /** Can be repeated from any point. */
    void write(List<String> columns) throws IOException {
        if (read().equals(Optional.of(columns))) {
            return;
        }
        byte[] names = HiveImportColumnHistory.format(columns).getBytes(UTF_8);
        storage.delete(file());
        if (!storage.attach(file(), names)) {
            try (OutputStream out = storage.create(file())) {
                out.write(names);
            }
        }
    }

    private Location file() {
        return directory.child(".ladle-columns.crc");
    }
}
