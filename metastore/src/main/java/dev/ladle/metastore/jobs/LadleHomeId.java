package dev.ladle.metastore.jobs;

import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.ProcessId;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;

/**
 * Identifies the Ladle home that holds this process's runs. Each home numbers its own runs, so in a job store that
 * several share, an entry that names a run also names its home.
 */
final class LadleHomeId {
    static final String SEPARATOR = "@";

    private static final String KEY = "id";

    private final Metastore metastore;
    private final boolean shares;
    private final TypedKeyValueMap<Identity> local;
    private volatile String id = "";

    LadleHomeId(Metastore metastore, boolean shares) {
        this.metastore = metastore;
        this.shares = shares;
        this.local = TypedKeyValueMap.serial(new SqlKeyValueStorage(metastore), "home", Identity.class);
    }

    boolean shares() {
        return shares;
    }

    /**
     * The name of the first host to use the home, and a random number. It is empty if the job store is not shared, and
     * until the home first stores an entry, so that reading a store writes nothing.
     */
    String id() {
        if (shares && id.isEmpty()) {
            local.get(KEY).ifPresent(stored -> id = stored.id());
        }
        return id;
    }

    /** As {@link #id}, for an entry that is about to be stored: it creates the id if there is none yet. */
    String obtainId() {
        if (shares && id().isEmpty()) {
            String made = ProcessId.current().host() + "-"
                    + UUID.randomUUID().toString().substring(0, 8);
            local.storage().update(() -> {
                if (local.get(KEY).isEmpty()) {
                    local.put(KEY, new Identity(made));
                }
            });
        }
        return id();
    }

    /** Appends {@code @HOME} to the id of another home's run or step, so that it equals none of this home's. */
    String qualified(String text, String home) {
        return text.isEmpty() || home.equals(id()) ? text : text + SEPARATOR + home;
    }

    Set<String> runs() {
        return new HashSet<>(metastore.values(String.class, "SELECT id FROM run"));
    }

    private record Identity(String id) {}
}
