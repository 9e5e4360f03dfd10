package dev.ladle.engine.workplace;

import dev.ladle.engine.files.LocalRootPathMapper;
import dev.ladle.metastore.H2Metastore;
import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.jobs.JobStore;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;

/** The copies of saved jobs and cursors that sandbox runs keep below their local roots. */
public final class SandboxJobStoreCopies implements AutoCloseable {
    private final JobStore real;
    private final Clock clock;
    private final Map<String, String> environment;
    private final Map<String, Metastore> open = new HashMap<>();

    public SandboxJobStoreCopies(JobStore real, Map<String, String> environment, Clock clock) {
        this.real = real;
        this.clock = clock;
        this.environment = Map.copyOf(environment);
    }

    synchronized JobStore of(LocalRootPathMapper sandbox) {
        Metastore store = open.computeIfAbsent(sandbox.root(), root -> {
            Metastore copy = new H2Metastore(Path.of(root, ".ladle"), environment);
            try {
                real.copyTo(new JobStore(copy, clock));
            } catch (RuntimeException e) {
                copy.close();
                throw e;
            }
            return copy;
        });
        return new JobStore(store, clock);
    }

    @Override
    public synchronized void close() {
        open.values().forEach(Metastore::close);
    }
}
