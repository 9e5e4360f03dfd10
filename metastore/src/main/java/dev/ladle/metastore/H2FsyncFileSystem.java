package dev.ladle.metastore;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import org.h2.mvstore.DataUtils;
import org.h2.store.fs.FileBaseDefault;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FilePathWrapper;
import org.jspecify.annotations.Nullable;

/**
 * A file system for H2 in which a chunk is on the disk, whole, before the next is begun. H2 itself syncs only when asked,
 * yet writes over pages as soon as a newer chunk replaces them, so a power cut could leave no version whole.
 *
 * <p>It is public only because H2 makes its instances.
 */
public class H2FsyncFileSystem extends FilePathWrapper {
    private static final String SCHEME = "ladleSynced";

    static {
        FilePath.register(new H2FsyncFileSystem());
    }

    /** The name under which H2 opens a file in this way. */
    static String nameOf(Path file) {
        return SCHEME + ":" + file;
    }

    @Override
    public String getScheme() {
        return SCHEME;
    }

    @Override
    public FileChannel open(String mode) throws IOException {
        return new SyncedChannel(openUnsynced(mode));
    }

    /** Tests put a faulty disk in here. */
    FileChannel openUnsynced(String mode) throws IOException {
        return getBase().open(mode);
    }

    private static final class SyncedChannel extends FileBaseDefault {
        private final FileChannel file;
        private boolean markedAsInUse;

        SyncedChannel(FileChannel file) {
            this.file = file;
        }

        /** H2 writes the file's header, or one whole chunk, with each call. */
        @Override
        public synchronized int write(ByteBuffer bytes, long position) throws IOException {
            if (position < (long) MvStoreFormat.FIRST_CHUNK_BLOCK * MvStoreFormat.BLOCK_BYTES) {
                return file.write(bytes, position);
            }
            markAsInUse();
            // A chunk counts once it has its footer, so that goes last, and only after the rest is safe.
            int length = bytes.remaining();
            int body = length - MvStoreFormat.FOOTER_BYTES;
            writeAndSync(bytes.slice(bytes.position(), body), position);
            writeAndSync(bytes.position(bytes.position() + body), position + body);
            return length;
        }

        /** A read at a position needs no lock, and so need not wait for a sync. */
        @Override
        @SuppressWarnings("UnsynchronizedOverridesSynchronized")
        public int read(ByteBuffer bytes, long position) throws IOException {
            return file.read(bytes, position);
        }

        @Override
        public long size() throws IOException {
            return file.size();
        }

        @Override
        public void force(boolean metadata) throws IOException {
            file.force(metadata);
        }

        @Override
        public @Nullable FileLock tryLock(long position, long size, boolean shared) throws IOException {
            return file.tryLock(position, size, shared);
        }

        @Override
        protected void implTruncate(long size) throws IOException {
            file.truncate(size);
        }

        @Override
        protected void implCloseChannel() throws IOException {
            file.close();
        }

        /** H2 takes the clean mark off only after the first chunk, which a crash in between would hide. */
        private void markAsInUse() throws IOException {
            if (!markedAsInUse) {
                MvStoreFormat.readHeader(file)
                        .ifPresent(header -> MvStoreFormat.writeHeader(file, header.withoutCleanMark()));
                markedAsInUse = true;
            }
        }

        private void writeAndSync(ByteBuffer bytes, long position) throws IOException {
            DataUtils.writeFully(file, position, bytes);
            file.force(false);
        }
    }
}
