package dev.ladle.sqoop.connections;

import dev.ladle.connector.Flag;
import dev.ladle.connector.HadoopGenericArguments;
import dev.ladle.connector.SqoopCommand;
import dev.ladle.connector.Tool;
import dev.ladle.engine.action.Workplace;
import dev.ladle.engine.error.LadleException;
import dev.ladle.metastore.access.AuditEntry;
import dev.ladle.metastore.jobs.JobStore;
import dev.ladle.metastore.jobs.SavedJobName;
import dev.ladle.sqoop.options.ConnectionFlags;
import dev.ladle.sqoop.options.StoredPasswordGuard;
import dev.ladle.sqoop.saved.SavedJobManager;
import dev.ladle.sqoop.saved.Sqoop2IdAndHistory;
import dev.ladle.transfer.database.Database;
import dev.ladle.transfer.work.Json;
import dev.ladle.transfer.work.TransferContext;
import dev.ladle.transfer.work.UserErrors;
import java.sql.DatabaseMetaData;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps each named connection as one secret of the job store, so that its address and password change together. */
public final class NamedConnectionStore {
    private static final String KIND = "connection";
    private static final String PREFIX = KIND + "/";
    private static final int VERSION = 1;
    private static final int JOBS_NAMED = 5;

    private final Workplace workplace;
    private final JobStore store;
    private final SavedJobManager jobs;

    public NamedConnectionStore(Workplace workplace) {
        this.workplace = workplace;
        this.store = workplace.jobs();
        this.jobs = new SavedJobManager(workplace);
    }

    /** Oldest first. */
    public List<NamedConnection> all() {
        return store.secrets().names().stream()
                .filter(key -> key.startsWith(PREFIX))
                .flatMap(key -> find(key.substring(PREFIX.length())).stream())
                .sorted(Comparator.comparingLong(NamedConnection::id))
                .toList();
    }

    public Optional<NamedConnection> find(String name) {
        return store.secrets()
                .find(PREFIX + name)
                .map(json -> Json.readStored(json, Stored.class, VERSION, "The connection " + name)
                        .connection());
    }

    /** Refuses a connection whose password a job's own remap file would send to another server. */
    public NamedConnection get(String name) {
        NamedConnection found = find(name)
                .orElseThrow(() -> new LadleException("There is no connection of that name. 'ladle connections' lists"
                        + " them; a JDBC URL is given with " + Flag.CONNECT));
        if (!found.access().options().secrets().isEmpty()) {
            StoredPasswordGuard.requireNotMoved(
                    "The connection " + name, found.access().url(), workplace);
        }
        return found;
    }

    /** Without a name, the connection is called after its number. */
    public NamedConnection create(Optional<String> name, ConnectionProfile access, Sqoop2IdAndHistory.Stamp now) {
        return store.atomically(() -> {
            Sqoop2IdAndHistory registration = Sqoop2IdAndHistory.next(store, KIND, now);
            NamedConnection created =
                    new NamedConnection(name.orElse(KIND + "-" + registration.id()), registration, access);
            requireFree(created.name());
            put(created);
            return created;
        });
    }

    /**
     * Fails if the connection has changed since it was read, so that a concurrent change of password is not lost. Saved
     * jobs follow a change of name. Commands that are running keep what they have read.
     */
    public void replace(NamedConnection read, NamedConnection changed) {
        String name = read.name();
        store.atomically(() -> {
            if (!get(name).equals(read)) {
                throw new LadleException("The connection " + name + " was changed meanwhile. Try again");
            }
            if (!changed.name().equals(name)) {
                requireFree(changed.name());
                for (SavedJobName job : jobsOf(name)) {
                    SqoopCommand command = jobs.get(job);
                    for (Flag flag : flagsNaming(name, command)) {
                        command = command.with(flag, changed.name());
                    }
                    jobs.replace(job, command, jobs.note(job));
                }
                store.secrets().delete(PREFIX + name);
            }
            put(changed);
            return changed;
        });
    }

    /** Makes a connection or changes it, for this process's user. The function gets the login that it had, if any. */
    public NamedConnection save(
            String name, Function<Optional<ConnectionProfile>, ConnectionProfile> login, Optional<Boolean> enabled) {
        Sqoop2IdAndHistory.requireValidName(name);
        Sqoop2IdAndHistory.Stamp now = new Sqoop2IdAndHistory.Stamp(
                AuditEntry.localCaller(), workplace.clock().instant());
        Optional<NamedConnection> before = find(name);
        ConnectionProfile access = login.apply(before.map(NamedConnection::access));
        NamedConnection stored = before.orElseGet(() -> create(Optional.of(name), access, now));
        Sqoop2IdAndHistory registration = stored.registration();
        NamedConnection after = new NamedConnection(
                name, registration.updated(now).enabled(enabled.orElse(registration.enabled())), access);
        replace(stored, after);
        return after;
    }

    /** Logs in, also with a connection that is disabled, and returns the database's product and version. */
    public String test(String name) {
        // Through the flags, so that the login is just the one that a command would make.
        SqoopCommand command = get(name)
                .access()
                .applyTo(new SqoopCommand(Tool.LIST_TABLES, HadoopGenericArguments.NONE, Map.of(), List.of()));
        return UserErrors.explained(() -> {
            try (Database database = Database.connect(
                    ConnectionFlags.of(command, workplace, line -> {}), TransferContext.of(workplace))) {
                return database.explained("ask for the server's version", () -> {
                    DatabaseMetaData server = database.connection().getMetaData();
                    return server.getDatabaseProductName() + " "
                            + server.getDatabaseProductVersion()
                                    .lines()
                                    .findFirst()
                                    .orElse("");
                });
            }
        });
    }

    public void delete(String name) {
        store.atomically(() -> {
            List<SavedJobName> users = jobsOf(get(name).name());
            if (!users.isEmpty()) {
                throw new LadleException("The connection " + name + " cannot be deleted while saved jobs use it: "
                        + users.stream()
                                .limit(JOBS_NAMED)
                                .map(SavedJobName::name)
                                .collect(Collectors.joining(", "))
                        + (users.size() > JOBS_NAMED ? " and " + (users.size() - JOBS_NAMED) + " more" : ""));
            }
            return store.secrets().delete(PREFIX + name);
        });
    }

    private List<SavedJobName> jobsOf(String name) {
        return store.all().stream()
                .filter(job -> !flagsNaming(name, jobs.get(job)).isEmpty())
                .toList();
    }

    private static List<Flag> flagsNaming(String name, SqoopCommand command) {
        return Stream.of(Flag.CONNECTION, Flag.TARGET_CONNECTION)
                .filter(flag -> command.text(flag).equals(Optional.of(name)))
                .toList();
    }

    private void requireFree(String name) {
        if (find(name).isPresent()) {
            throw new LadleException("There is already a connection " + name);
        }
    }

    private void put(NamedConnection connection) {
        if (!connection.access().options().secrets().isEmpty()
                && !SavedJobManager.recordsPasswords(workplace.settings())) {
            throw new LadleException(
                    SavedJobManager.RECORD_PASSWORD + " is false, so a connection cannot keep a password");
        }
        store.secrets().set(PREFIX + connection.name(), Json.write(new Stored(VERSION, connection)));
    }

    record Stored(int version, NamedConnection connection) {}
}
