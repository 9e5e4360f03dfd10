package dev.ladle.transfer.work;

import dev.ladle.engine.task.Cancellation;
import dev.ladle.engine.task.Monitor;
import dev.ladle.transfer.storage.LocalStorage;
import dev.ladle.transfer.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A site on local files that keeps its messages, and runs parts one after another on the calling thread. */
public final class TestSite implements TransferContext, Workers {
    private final Path directory;
    private final List<String> messages = new CopyOnWriteArrayList<>();

    public TestSite(Path directory) {
        this.directory = directory;
    }

    public List<String> messages() {
        return messages;
    }

    @Override
    public Storage storage() {
        return new LocalStorage();
    }

    @Override
    public ClassLoader classLoader() {
        return getClass().getClassLoader();
    }

    @Override
    public Path workingDirectory() {
        return directory;
    }

    @Override
    public Monitor monitor() {
        return new Monitor() {
            @Override
            public void info(String message) {
                messages.add(message);
            }

            @Override
            public void warn(String message) {
                messages.add(message);
            }

            @Override
            public void rows(long added) {}
        };
    }

    @Override
    public Cancellation cancellation() {
        return new Cancellation();
    }

    @Override
    public List<String> run(Class<? extends Work> work, List<String> inputs, int parallelism, boolean repeatable) {
        List<String> results = new ArrayList<>();
        try {
            for (String input : inputs) {
                results.add(work.getConstructor().newInstance().run(input, this));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(e);
        }
        return results;
    }

    @Override
    public boolean remote() {
        return false;
    }
}
