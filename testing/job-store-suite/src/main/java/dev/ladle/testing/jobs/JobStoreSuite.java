package dev.ladle.testing.jobs;

import dev.ladle.metastore.H2Metastore;
import dev.ladle.metastore.SingleThreadMetastore;
import dev.ladle.metastore.jobs.KeyValueStorage;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Extend it once for each storage. */
@SuppressWarnings("NullAway.Init")
public abstract class JobStoreSuite
        implements StorageBehaviour, JobBehaviour, CommitBehaviour, PageBehaviour, LeaseBehaviour, SharingBehaviour {
    private final Map<String, SingleThreadMetastore> homes = new HashMap<>();
    private Path directory;
    private Backend backend;
    private KeyValueStorage storage;

    /** Makes an empty store, for a home in this directory. */
    protected abstract Backend create(Path home);

    @BeforeEach
    protected void open(@TempDir Path temporary) {
        directory = temporary;
        backend = create(directory.resolve("home"));
        storage = backend.connect();
    }

    @AfterEach
    protected void close() {
        homes.values().forEach(SingleThreadMetastore::close);
        backend.close();
    }

    @Override
    public Path directory() {
        return directory;
    }

    @Override
    public Backend backend() {
        return backend;
    }

    @Override
    public KeyValueStorage storage() {
        return storage;
    }

    @Override
    public SingleThreadMetastore metastoreOf(String home) {
        return homes.computeIfAbsent(home, name -> new H2Metastore(directory.resolve(name), Map.of()));
    }
}
