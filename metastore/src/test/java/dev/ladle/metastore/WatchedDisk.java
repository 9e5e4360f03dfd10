package dev.ladle.metastore;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.h2.mvstore.DataUtils;
import org.h2.store.fs.FileBaseDefault;
import org.h2.store.fs.FilePath;

/** Lies below {@link H2FsyncFileSystem}, and lets a test see or fail what is done to a real file. */
public final class WatchedDisk extends H2FsyncFileSystem {
    private static final Map<String, Watcher> WATCHERS = new ConcurrentHashMap<>();

    static {
        FilePath.register(new WatchedDisk());
    }

    /** Takes effect when the file is next opened. */
    static void watch(Path file, Watcher watcher) {
        WATCHERS.put(file.toString(), watcher);
    }

    @Override
    FileChannel openUnsynced(String mode) throws IOException {
        FileChannel file = super.openUnsynced(mode);
        Watcher watcher = WATCHERS.get(getBase().toString());
        return watcher == null ? file : new WatchedChannel(file, watcher);
    }

    interface Watcher {
        /** Comes before the write, which it may fail. */
        void writing(FileChannel file, ByteBuffer bytes, long position) throws IOException;

        default void synced() throws IOException {}
    }

    private static final class WatchedChannel extends FileBaseDefault {
        private final FileChannel file;
        private final Watcher watcher;

        WatchedChannel(FileChannel file, Watcher watcher) {
            this.file = file;
            this.watcher = watcher;
        }

        @Override
        public synchronized int write(ByteBuffer bytes, long position) throws IOException {
            int length = bytes.remaining();
            watcher.writing(file, bytes.slice(), position);
            DataUtils.writeFully(file, position, bytes);
            return length;
        }

        @Override
        public int read(ByteBuffer bytes, long position) throws IOException {
            return file.read(bytes, position);
        }

        @Override
        public long size() throws IOException {
            return file.size();
        }

        @Override
        public void force(boolean metadata) throws IOException {
            watcher.synced();
        }

        @Override
        public FileLock tryLock(long position, long size, boolean shared) throws IOException {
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
    }
}
