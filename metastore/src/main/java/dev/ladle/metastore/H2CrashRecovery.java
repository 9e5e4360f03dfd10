package dev.ladle.metastore;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.stream.Collectors.toMap;

import dev.ladle.metastore.MvStoreFormat.Chunk;
import dev.ladle.metastore.MvStoreFormat.Header;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;

/**
 * Makes sure that H2 opens a file at its newest commit or not at all.
 *
 * <p>H2 looks for the newest chunk at the end of the file, and along a chain that starts at the file's header, in which
 * each chunk predicts the place of the next. Where a prediction fails, H2 rewrites the header, but names the chunk
 * before the new one in it. So once chunks go into reused space, the newest are often out of reach. H2 then settles for
 * the first older version that is complete, as it does in a damaged file, and soon writes over the rest.
 *
 * <p>This class and {@link H2FsyncFileSystem} depend on H2's file format. Run {@code H2CrashRecoveryTest} and
 * {@code DiskFaultTest} first when you upgrade H2.
 */
final class H2CrashRecovery {
    /** By time first, since commits that Ladle 0.1 lost may still lie in the file, with higher versions than later ones. */
    private static final Comparator<Chunk> ORDER_OF_WRITING =
            Comparator.comparingLong(Chunk::time).thenComparingLong(Chunk::version);

    /** How many of the newest chunks H2 checks in a file with the clean mark. */
    private static final int CHUNKS_THAT_H2_CHECKS = 20;

    private final Path file;
    private final H2FileVersion acknowledged;

    private H2CrashRecovery(Path file, H2FileVersion acknowledged) {
        this.file = file;
        this.acknowledged = acknowledged;
    }

    /** Call it before each opening. It changes nothing in a sound file that was closed in good order. */
    static void prepare(Path file, H2FileVersion acknowledged) throws IOException {
        new H2CrashRecovery(file, acknowledged).prepare();
    }

    private void prepare() throws IOException {
        Header header;
        try (FileChannel channel = FileChannel.open(file)) {
            header = MvStoreFormat.readHeader(channel)
                    .orElseThrow(() -> new CorruptH2FileException("the file is empty, or has lost its header"));
        }
        if (!header.clean() || openAt(header.version()).isEmpty()) {
            recover(header);
        }
    }

    private void recover(Header header) throws IOException {
        List<Chunk> found;
        Chunk newest;
        try (FileChannel channel = FileChannel.open(file, READ, WRITE)) {
            found = MvStoreFormat.scanChunks(channel);
            newest = found.stream()
                    .max(ORDER_OF_WRITING)
                    .filter(chunk -> chunk.version() >= header.version())
                    .orElseThrow(CorruptH2FileException::partMissing);
            MvStoreFormat.writeHeader(channel, header.naming(newest));
        }
        // H2 would follow a chain into the commits that were lost before.
        erase(found, chunk -> chunk.version() > newest.version());
        List<Chunk> listed = openAt(newest.version()).orElseThrow(CorruptH2FileException::partMissing);

        Map<Long, Long> idByBlock = found.stream().collect(toMap(Chunk::block, Chunk::id));
        Map<Long, Long> blockById = listed.stream()
                .filter(chunk -> idByBlock.getOrDefault(chunk.block(), -1L) == chunk.id())
                .collect(toMap(Chunk::id, Chunk::block));
        // A compaction that was cut short leaves second copies. H2 would use one, and forget that when it closes.
        erase(found, chunk -> blockById.getOrDefault(chunk.id(), chunk.block()) != chunk.block());
        if (blockById.size() < listed.size()) {
            retireOverwrittenChunks();
        }
    }

    /**
     * Lets H2 read the file without changing it.
     *
     * @return the chunks that the version lists; nothing if H2 arrives at another version, or the file is cut short
     */
    private Optional<List<Chunk>> openAt(long version) throws IOException {
        try (MVStore store =
                new MVStore.Builder().fileName(file.toString()).readOnly().open()) {
            H2FileVersion reached = H2FileVersion.of(store);
            List<Chunk> listed = MvStoreFormat.listedChunks(store.getLayoutMap());
            long size = Files.size(file);
            if (reached.commit() != version
                    || listed.stream().anyMatch(chunk -> chunk.live() && chunk.endPosition() > size)) {
                return Optional.empty();
            }
            if (reached.isBefore(acknowledged)) {
                throw new OutdatedFileException();
            }
            return Optional.of(listed);
        } catch (MVStoreException e) {
            if (CorruptH2FileException.explains(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private void erase(List<Chunk> chunks, Predicate<Chunk> unwanted) throws IOException {
        try (FileChannel channel = FileChannel.open(file, WRITE)) {
            chunks.stream().filter(unwanted).forEach(chunk -> MvStoreFormat.erase(channel, chunk));
            channel.force(false);
        }
    }

    /**
     * A commit that was cut short may have written over an unused chunk that the newest version still lists. When H2's
     * recovery meets such a chunk, H2 frees no more space until it closes the file. It does drop the chunk from a file
     * that has the clean mark, unless the chunk is among those that it checks, so empty commits push it out of those.
     */
    private void retireOverwrittenChunks() {
        try (MVStore store = new MVStore.Builder()
                .fileName(H2FsyncFileSystem.nameOf(file))
                .autoCommitDisabled()
                .open()) {
            for (int commits = 0; commits <= CHUNKS_THAT_H2_CHECKS; commits++) {
                store.setStoreVersion(store.getStoreVersion());
                store.commit();
            }
        }
    }

    /** The file is sound in itself, but lacks commits that were acknowledged. */
    static final class OutdatedFileException extends IOException {}
}
