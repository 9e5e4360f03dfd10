package dev.ladle.metastore;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The heartbeats of the processes that share an H2 metastore, for containers that cannot see each other's processes.
 * Each is the time at which a file was last changed, so it needs no lock.
 */
final class HeartbeatFiles {
    private final Path directory;
    private @Nullable Path own;

    HeartbeatFiles(Path directory) {
        this.directory = directory;
    }

    /** Also deletes the heartbeats that have expired. */
    void store(ProcessId self) throws IOException {
        OwnerOnlyFiles.createDirectories(directory);
        own = Files.writeString(fileOf(self), self.stored());
        try (Stream<Path> all = Files.list(directory)) {
            for (Path file : all.filter(HeartbeatFiles::expired).toList()) {
                Files.deleteIfExists(file);
            }
        }
    }

    /** Repeats the heartbeat that was last stored here, if there is one. */
    void renew() {
        if (own != null) {
            own.toFile().setLastModified(System.currentTimeMillis());
        }
    }

    boolean expired(ProcessId process) {
        return expired(fileOf(process));
    }

    private static boolean expired(Path file) {
        return System.currentTimeMillis() - file.toFile().lastModified()
                > SingleThreadMetastore.HEARTBEAT_TIMEOUT.toMillis();
    }

    private Path fileOf(ProcessId process) {
        return directory.resolve(
                UUID.nameUUIDFromBytes(process.stored().getBytes(UTF_8)).toString());
    }
}
