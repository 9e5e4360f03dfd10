package dev.ladle.cassandra.store;

import dev.ladle.cassandra.cluster.CqlSessions;
import dev.ladle.engine.settings.JobStorageType;
import dev.ladle.engine.settings.Settings;
import dev.ladle.metastore.storage.JobStorage;

/** The way from the settings to a job store in Cassandra. */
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
