package dev.ladle.engine.settings;

import dev.ladle.metastore.jobs.KeyValueStorage;

/** A place for saved jobs other than the metastore. Implementations are services, and are loaded only when one is chosen. */
public interface JobStoreBackendProvider {
    /** In lower case, as {@code sqoop.job.storage.implementations} gives it. */
    String name();

    /** Checks the settings. It reaches no server until the storage is used. */
    KeyValueStorage open(Settings settings);
}
