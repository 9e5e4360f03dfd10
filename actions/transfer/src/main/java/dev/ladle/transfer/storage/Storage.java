package dev.ladle.transfer.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Files at any {@link Location}. Every failure is an exception, never a return value. */
public interface Storage {
    Optional<Entry> find(Location location) throws IOException;

    default boolean exists(Location location) throws IOException {
        return find(location).isPresent();
    }

    default boolean isDirectory(Location location) throws IOException {
        return find(location).filter(Entry::directory).isPresent();
    }

    /** The canonical form of a location, which need not exist: without links or dots, and with its host's usual name. */
    Location canonical(Location location) throws IOException;

    /** A directory's entries in order of name, hidden ones included. A missing directory has none. */
    List<Entry> list(Location directory) throws IOException;

    /** What a Hadoop glob matches, in order of name. */
    List<Entry> glob(Location pattern) throws IOException;

    SeekableByteChannel read(Location file) throws IOException;

    /** Makes a new file and its parents. The caller buffers. Once the stream is closed, the file survives a power cut. */
    OutputStream create(Location file) throws IOException;

    /**
     * Makes a small file that appears whole or not at all. Of several writers of one name, exactly one gets true.
     *
     * @throws IOException also if the file may have been made
     */
    default boolean createIfAbsent(Location file, byte[] content) throws IOException {
        Location draft = file.parent().child("." + UUID.randomUUID() + ".tmp");
        try (OutputStream out = create(draft)) {
            out.write(content);
        }
        try {
            rename(draft, file);
            return true;
        } catch (IOException e) {
            boolean taken = exists(draft) && exists(file);
            delete(draft);
            if (!taken) {
                throw e;
            }
            return false;
        }
    }

    /**
     * Makes an empty file, and its parents, that carries something in its attributes. Returns false, and makes no file,
     * if the file system cannot keep that much there.
     */
    default boolean attach(Location file, byte[] content) throws IOException {
        return false;
    }

    /** What was {@link #attach attached}. A copy of the file may have lost it. */
    default Optional<byte[]> attachment(Location file) throws IOException {
        return Optional.empty();
    }

    /** Present for a place in S3, where a commit completes uploads, since a {@link #rename} is not atomic there. */
    default Optional<Bucket> bucketOf(Location location) throws IOException {
        return Optional.empty();
    }

    /**
     * Refuses a place that neither has an atomic {@link #rename} nor lies in a {@link Bucket}. A commit needs one of them.
     *
     * @throws dev.ladle.transfer.error.TransferException that names the place
     */
    default void requireSafeCommit(Location destination) throws IOException {}

    /** Whether a directory is the root of an encryption zone, so that what is made beside it lies outside that zone. */
    default boolean startsEncryptionZone(Location directory) throws IOException {
        return false;
    }

    /** A text that is equal for two files if the same people may use them: their group, mode and, on HDFS, their ACL. */
    default String permissions(Location file) throws IOException {
        return "";
    }

    /**
     * Gives a file, or an empty directory, the permissions of another. It also gets that one's owner, if this user may give
     * files away. The group comes after the mode, which is therefore set even if the group is refused.
     */
    default void copyPermissions(Location from, Location to) throws IOException {}

    void createDirectories(Location directory) throws IOException;

    /**
     * Moves a file or directory durably and, outside a {@link Bucket}, atomically. Fails if the destination exists or its
     * parent does not.
     */
    void rename(Location from, Location to) throws IOException;

    /** Deletes a file or a tree, if it is there. */
    void delete(Location location) throws IOException;

    /** A file or directory. */
    record Entry(Location location, boolean directory, long length) {}

    /** Reads a small file. */
    default String readText(Location file) throws IOException {
        try (InputStream in = Channels.newInputStream(read(file))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    default void writeText(Location file, String text) throws IOException {
        try (OutputStream out = create(file)) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
    }
}
