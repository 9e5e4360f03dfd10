package dev.ladle.cassandra.store;

import dev.ladle.cassandra.cluster.CqlSessions;
import dev.ladle.engine.settings.JobStoreBackendProvider;
import dev.ladle.engine.settings.Settings;
import dev.ladle.metastore.jobs.KeyValueStorage;

/** Opens the job store's storage in Cassandra from the settings. */
public final class CassandraStorageProvider implements JobStoreBackendProvider {
    @Override
    public String name() {
        return "cassandra";
    }

    @Override
    public KeyValueStorage open(Settings settings) {
        CassandraStoreSettings chosen = CassandraStoreSettings.of(settings);
        return new CassandraKeyValueStorage(chosen, () -> CqlSessions.open(chosen.cluster()));
    }
}
