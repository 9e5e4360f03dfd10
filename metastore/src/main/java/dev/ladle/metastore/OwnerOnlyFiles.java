package dev.ladle.metastore;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Files that only their owner may read, written so that a crash leaves the old content or the new. */
public final class OwnerOnlyFiles {
    private OwnerOnlyFiles() {}

    public static Path createDirectories(Path directory) throws IOException {
        return Files.isDirectory(directory)
                ? directory
                : Files.createDirectories(
                        directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    public static void write(Path file, byte[] content) throws IOException {
        Path draft = draftOf(file);
        try (FileChannel channel = create(draft)) {
            channel.write(ByteBuffer.wrap(content));
        }
        publish(draft, file);
    }

    static void copy(Path from, Path to) throws IOException {
        Path draft = draftOf(to);
        try (FileChannel source = FileChannel.open(from);
                FileChannel target = create(draft)) {
            for (long copied = 0; copied < source.size(); ) {
                copied += source.transferTo(copied, source.size() - copied, target);
            }
        } catch (IOException e) {
            // A copy that has filled the disk must not keep it full.
            Files.deleteIfExists(draft);
            throw e;
        }
        publish(draft, to);
    }

    /** Puts a finished file in the place of another. */
    static void publish(Path finished, Path file) throws IOException {
        Files.setPosixFilePermissions(finished, PosixFilePermissions.fromString("rw-------"));
        force(finished);
        Files.move(finished, file, StandardCopyOption.ATOMIC_MOVE);
        force(file.toAbsolutePath().resolveSibling("."));
    }

    private static Path draftOf(Path file) {
        return file.resolveSibling(file.getFileName() + ".draft");
    }

    private static FileChannel create(Path file) throws IOException {
        Files.deleteIfExists(file);
        return FileChannel.open(
                file,
                Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    private static void force(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
