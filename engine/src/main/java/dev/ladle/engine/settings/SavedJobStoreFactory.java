package dev.ladle.engine.settings;

import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.MasterKey;
import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.jobs.JobStore;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;

/** Opens the job store that the settings name. */
public final class SavedJobStoreFactory {
    public static final String IMPLEMENTATIONS = "sqoop.job.storage.implementations";

    private static final String STORAGE = "sqoop.job.storage.";
    private static final String CASSANDRA = "cassandra";
    private static final String CASSANDRA_SETTINGS = "sqoop.cassandra.";
    private static final List<String> ADDRESS =
            List.of(CASSANDRA_SETTINGS + "host", CASSANDRA_SETTINGS + "port", CASSANDRA_SETTINGS + "keyspace");

    /** The names that choose the metastore: Ladle's own, and those of Sqoop's storage classes. */
    private static final String METASTORE = "metastore|.*\\.(hsqldbjobstorage|autohsqldbstorage|genericjobstorage)";

    private SavedJobStoreFactory() {}

    public static JobStore open(
            Path home, Settings settings, Map<String, String> environment, Metastore metastore, Clock clock) {
        if (!inCassandra(settings)) {
            return new JobStore(metastore, clock);
        }
        JobStoreBackendProvider type =
                ServiceLoader.load(JobStoreBackendProvider.class, JobStoreBackendProvider.class.getClassLoader())
                        .stream()
                        .map(ServiceLoader.Provider::get)
                        .filter(found -> found.name().equals(CASSANDRA))
                        .findFirst()
                        .orElseThrow(() -> new LadleException("the settings keep saved jobs in Cassandra, but"
                                + " ladle-cassandra is not on the class path. Add it, or set " + IMPLEMENTATIONS
                                + " to metastore"));
        return JobStore.shared(type.open(settings), metastore, MasterKey.ofJobStore(home, environment), clock);
    }

    /** Whether a setting chooses or tunes the job store, and so belongs to the installation alone. */
    public static boolean governs(String setting) {
        return setting.startsWith(STORAGE) || setting.startsWith(CASSANDRA_SETTINGS);
    }

    /** Refuses a command's or action's settings if they ask for another store than the installation's. */
    public static void requireSame(Settings installed, Settings asked) {
        if (!address(installed).equals(address(asked))) {
            throw new LadleException("this command's settings name another job store than the installation's. Put "
                    + STORAGE + "* and " + CASSANDRA_SETTINGS + "* in $LADLE_HOME/sqoop-site.xml, not in -D, a job's"
                    + " properties or an action's configuration");
        }
    }

    private static List<Optional<String>> address(Settings settings) {
        return inCassandra(settings) ? ADDRESS.stream().map(settings::text).toList() : List.of();
    }

    /** The settings that DataStax documents name no implementation, so any of those for Cassandra chooses it. */
    private static boolean inCassandra(Settings settings) {
        Optional<String> listed = settings.text(IMPLEMENTATIONS);
        if (listed.isEmpty()) {
            return settings.asMap().keySet().stream()
                    .anyMatch(name -> name.startsWith(CASSANDRA_SETTINGS)
                            && settings.text(name).isPresent());
        }
        String names = listed.get().toLowerCase(Locale.ROOT);
        if (names.contains(CASSANDRA) || names.contains("com.datastax.")) {
            return true;
        }
        if (!Arrays.stream(names.split("\\s*,\\s*")).allMatch(name -> name.matches(METASTORE))) {
            throw new LadleException(IMPLEMENTATIONS + " must be metastore or cassandra, not '" + listed.get() + "'");
        }
        return false;
    }
}
