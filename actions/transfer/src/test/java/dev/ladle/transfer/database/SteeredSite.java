package dev.ladle.transfer.database;

import dev.ladle.engine.task.Cancellation;
import dev.ladle.engine.task.Monitor;
import dev.ladle.transfer.storage.LocalFileStorage;
import dev.ladle.transfer.storage.Storage;
import dev.ladle.transfer.work.TransferContext;
import java.nio.file.Path;

/** A site with its own class loader, whose work a test can cancel. */
public final class SteeredSite implements TransferContext {
    private final Path directory;
    private final ClassLoader loader;
    private final Cancellation cancellation = new Cancellation();

    public SteeredSite(Path directory, ClassLoader loader) {
        this.directory = directory;
        this.loader = loader;
    }

    public void cancel() {
        cancellation.request();
    }

    @Override
    public Storage storage() {
        return new LocalFileStorage();
    }

    @Override
    public ClassLoader classLoader() {
        return loader;
    }

    @Override
    public Path workingDirectory() {
        return directory;
    }

    @Override
    public Monitor monitor() {
        return Monitor.ofLines(line -> {});
    }

    @Override
    public Cancellation cancellation() {
        return cancellation;
    }
}
