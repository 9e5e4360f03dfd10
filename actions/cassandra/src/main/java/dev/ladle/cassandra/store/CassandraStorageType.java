package dev.ladle.cassandra.store;

import dev.ladle.cassandra.cluster.CqlSessions;
import dev.ladle.engine.settings.JobStorageType;
import dev.ladle.engine.settings.Settings;
import dev.ladle.metastore.jobs.JobStorage;

/** Opens the job store's storage in Cassandra from the settings. */
public final class CassandraStorageType implements JobStorageType {
    @Override
    public String name() {
        return "cassandra";
    }

    @Override
    public JobStorage open(Settings settings) {
        StoreSettings chosen = StoreSettings.of(settings);
        return new CassandraStorage(chosen, () -> CqlSessions.open(chosen.cluster()));
    }
}
