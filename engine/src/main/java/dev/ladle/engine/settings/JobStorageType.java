package dev.ladle.engine.settings;

import dev.ladle.metastore.jobs.JobStorage;

/** A place for saved jobs other than the metastore. Implementations are services, and are loaded only when one is chosen. */
public interface JobStorageType {
    /** In lower case, as {@code sqoop.job.storage.implementations} gives it. */
    String name();

    /** Checks the settings. It reaches no server until the storage is used. */
    JobStorage open(Settings settings);
}
