package dev.ladle.metastore;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h2.mvstore.MVStore;

/**
 * The version of an H2 file. A small file beside the database keeps the last version that was acknowledged, because
 * an older copy of the database, or one that lost its newest chunks, looks sound by itself.
 *
 * @param generation rises with each restore, which thereby counts as a step forward
 * @param commit H2's number for the newest chunk
 */
record H2FileVersion(int generation, long commit) {
    static final H2FileVersion NONE = new H2FileVersion(0, 0);

    private static final Pattern STORED = Pattern.compile("(\\d{1,9}) (\\d{1,18}) *\n");
    private static final int STORED_WIDTH = 31;

    static H2FileVersion of(MVStore store) {
        return new H2FileVersion(store.getStoreVersion(), store.getFileStore().lastChunkVersion());
    }

    /** A store from Ladle 0.1 has no such file, and a full disk or a power cut may leave a new one blank. */
    static H2FileVersion read(Path file) throws IOException {
        Matcher stored = STORED.matcher(Files.exists(file) ? Files.readString(file, ISO_8859_1) : "");
        return stored.lookingAt()
                ? new H2FileVersion(Integer.parseInt(stored.group(1)), Long.parseLong(stored.group(2)))
                : NONE;
    }

    /**
     * Writes in place and at one length, which takes no room on a full disk. It does not sync: the chunk is on the disk
     * already, and a version that lags after a power cut only makes the check less strict.
     */
    void write(Path file) throws IOException {
        String text = generation + " " + commit;
        Files.writeString(file, text + " ".repeat(STORED_WIDTH - text.length()) + "\n", CREATE, WRITE);
    }

    boolean isBefore(H2FileVersion other) {
        return generation != other.generation ? generation < other.generation : commit < other.commit;
    }
}
