package dev.ladle.metastore.jobs;

import dev.ladle.metastore.MasterKey;
import dev.ladle.metastore.Metastore;
import dev.ladle.metastore.MetastoreException;
import dev.ladle.metastore.storage.JobStorage;
import dev.ladle.metastore.storage.SqlStorage;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Saved jobs, and the way to the stores of what they own. It touches its storage only when it is used. */
public final class JobStore {
    private final Documents documents;
    private final HomeIdentity home;
    private final Optional<SharedKeys> ownKeys;
    private final SavedJobEntries definitions;
    private final SecretStore secrets;
    private final CommitEntries commitEntries;
    private final LeaseStore leases;
    private final CursorStore cursors;
    private final CommitStore commits;
    private final ExecutionStore executions;

    /** The store in the metastore, beside the runs and under the same key. */
    public JobStore(Metastore metastore, Clock clock) {
        this(new SqlStorage(metastore), metastore, Optional.empty(), clock);
    }

    private JobStore(JobStorage storage, Metastore metastore, Optional<MasterKey> ownKey, Clock clock) {
        documents = new Documents(storage);
        home = new HomeIdentity(metastore, ownKey.isPresent());
        ownKeys = ownKey.map(key -> new SharedKeys(documents, key, metastore));
        FieldEncryptor sealer = ownKeys.map(SharedKeys::sealer).orElseGet(() -> FieldEncryptor.of(metastore));
        definitions = new SavedJobEntries(documents, sealer);
        secrets = new SecretStore(documents, sealer);
        commitEntries = new CommitEntries(documents, home);
        leases = new LeaseStore(documents, commitEntries);
        cursors = new CursorStore(documents, leases, home, clock);
        commits = new CommitStore(documents, commitEntries, leases, cursors);
        executions = new ExecutionStore(documents, definitions, home);
    }

    /** A store that several homes may share, with a key of its own. This home's runs are in the given metastore. */
    public static JobStore shared(JobStorage storage, Metastore runs, MasterKey key, Clock clock) {
        return new JobStore(storage, runs, Optional.of(key), clock);
    }

    /** Whether it lies outside the metastore, whose backups and key then do not cover it. */
    public boolean isShared() {
        return home.shares();
    }

    /** Whether a run that a commit, move or execution names belongs to another home. It then reads {@code ID@HOME}. */
    public static boolean ofAnotherHome(String run) {
        return run.contains(HomeIdentity.SEPARATOR);
    }

    /** Where the store is, for messages. */
    public String location() {
        return documents.storage().location();
    }

    public SecretStore secrets() {
        return secrets;
    }

    public CursorStore cursors() {
        return cursors;
    }

    public CommitStore commits() {
        return commits;
    }

    public ExecutionStore executions() {
        return executions;
    }

    public LeaseStore leases() {
        return leases;
    }

    /** Makes one durable transaction of the calls that work makes on these stores; see {@link JobStorage#atomically}. */
    public <T> T atomically(Supplier<T> work) {
        return documents.durably(work);
    }

    /** Saves a job with its password, if that is to be recorded. Returns false if the name is taken. */
    public boolean create(SavedJob job, Optional<String> password) {
        return documents.durably(() -> {
            if (definitions.taken(job.name())) {
                return false;
            }
            definitions.put(job);
            password.ifPresent(value -> secrets.put(job.name().key(), value));
            return true;
        });
    }

    /** Gives a job other arguments and settings, and leaves it all that it owns. Returns false if there is none. */
    public boolean replace(SavedJob job) {
        return documents.durably(() -> {
            boolean found = definitions.exists(job.name());
            if (found) {
                definitions.put(job);
            }
            return found;
        });
    }

    public Optional<SavedJob> find(JobName name) {
        return definitions.find(name);
    }

    /** The names in one group, in order. */
    public List<String> names(String group) {
        return all().stream()
                .filter(name -> name.group().equals(group))
                .map(JobName::name)
                .toList();
    }

    /** The jobs of all groups, in order. */
    public List<JobName> all() {
        return definitions.all();
    }

    /** Deletes a job with its password, cursor and history. Returns false if there is none. */
    public boolean delete(JobName name) {
        if (!documents.atomically(() -> deletable(name))) {
            return false;
        }
        cursors.forgetHistory(name.key());
        boolean deleted = documents.durably(() -> {
            if (!deletable(name)) {
                return false;
            }
            boolean found = definitions.exists(name);
            secrets.delete(name.key());
            cursors.delete(name.key());
            executions.delete(name);
            definitions.delete(name);
            return found;
        });
        cursors.pages().release(name.key());
        return deleted;
    }

    /** Forgets the cursors' moves before a time, and the commits that no stored run can need. Cursors stay. */
    public void purge(Instant before) {
        new JobStorePurge(documents, commitEntries, cursors, home).run(before);
    }

    /** Replaces the master key of a shared store. */
    public void rotateKey() {
        ownKeys.orElseThrow(() ->
                        new MetastoreException("the saved jobs are in the metastore, and have no key of their own"))
                .rotate();
    }

    /**
     * Gives a rehearsal's store this one's jobs and secrets as they now are, and each job's cursor unless the rehearsal
     * has its own. Call it outside any transaction.
     */
    public void copyTo(JobStore rehearsal) {
        for (JobName name : all()) {
            Optional<StoredCursor> cursor = cursors.find(name.key());
            if (cursor.isPresent() && rehearsal.cursors.find(name.key()).isEmpty()) {
                cursors.pages().copyTo(rehearsal.cursors.pages(), name.key());
            }
            find(name).ifPresent(job -> rehearsal.receive(job, cursor));
        }
        for (String name : secrets.names()) {
            secrets.find(name).ifPresent(value -> rehearsal.secrets.put(name, value));
        }
    }

    /** Lets go of a shared store's storage. The metastore stays open. */
    public void close() {
        documents.storage().close();
    }

    /** A cursor may be there without its job, if that was deleted just as a run began. */
    private boolean deletable(JobName name) {
        leases.requireIdle(name.key());
        return definitions.exists(name) || !definitions.taken(name);
    }

    private void receive(SavedJob job, Optional<StoredCursor> cursor) {
        documents.update(() -> {
            definitions.put(job);
            if (cursors.find(job.name().key()).isEmpty()) {
                cursor.ifPresent(found -> cursors.place(found.name(), found.value()));
            }
        });
    }
}
