package dev.ladle.transfer.row;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Creates local temporary files for data that is too large for the heap. */
public final class TemporaryFiles {
    private TemporaryFiles() {}

    /** A new file that only its owner may read. It is unlinked at once, so even a crash leaves nothing behind. */
    public static FileChannel open() throws IOException {
        return FileChannel.open(
                Files.createTempFile("ladle-", ".tmp"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }
}
